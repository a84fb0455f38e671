"""A cash table on the real Room and the real rules of money, with no I/O and a clock to turn."""

from itertools import count
from random import Random

from rakeless.envelope import pack
from rakeless.holdem.v1 import holdem_pb2
from rakeless.room.v1.room_pb2 import Ending, Leave, SendCommandRequest, WatchRoomResponse
from rakeless_runtime.rooms.game import Join
from rakeless_runtime.rooms.record import Phase, Record
from rakeless_runtime.rooms.room import Room, Surroundings
from rakeless_runtime.settings import Settings
from rakeless_table.holdem.cash import CashGame
from rakeless_table.service import house_rules
from rakeless_wallet.books import BANKROLL, MINT, Account, Books, Grants
from rakeless_wallet.operations import apply
from tests.support.hands import ACTIONS, DRY_BOARD, stacked_deck

SECOND, MINUTE = 1000, 60_000


def empty_books(welcome=10_000):
    accounts = {name: Account(name, name) for name in (MINT, BANKROLL)}
    return Books(Grants(welcome, daily_bonus=1_000, top_up=10_000), accounts)


def command(action, turn=0, request_id="request", room_id="room"):
    return SendCommandRequest(
        room_id=room_id, request_id=request_id, turn=turn, command=pack(action)
    )


class CashTable:
    """Players are known by name, which is also their id. There are no bots unless asked for."""

    def __init__(self, *names, buy_in=1_000, welcome=10_000, seed=0, **settings):
        self.now = 0
        self.books = empty_books(welcome)
        self.wallet_is_up = True
        self.absent_since = {}
        self.endings = {}
        self.updates = []
        self._left_at = {}
        self._ids = count()
        self.game = CashGame(house_rules(Settings(**{"bots_fill_to": 0} | settings)))
        world = Surroundings(lambda: self.now, Random(seed), self._absent_for)
        self.room = Room("room", self.game, Record(), world)
        self.room.open(buy_in)
        for name in names:
            self.sit(name)

    def sit(self, name):
        self.endings.pop(name, None)
        self.room.join(Join(f"sitting{next(self._ids)}", name, name, self._left_at.get(name)), b"")
        self.catch_up()

    def send(self, name, action, turn=None):
        turn = self.state.turn if turn is None else turn
        try:
            self.room.command(name, command(action, turn, f"request{next(self._ids)}"))
        finally:
            self.catch_up()

    def leave(self, name):
        self.send(name, Leave())

    def play(self, *moves):
        for move in moves:
            name, verb, *amount = move.split()
            raise_to = int(amount[0]) if amount else 0
            self.send(name, holdem_pb2.Act(action=int(ACTIONS[verb]), raise_to=raise_to))

    def wait(self, milliseconds):
        until = self.now + milliseconds
        while self.room.deadline is not None and self.room.deadline <= until:
            self.next_deadline()
        self.now = until

    def next_deadline(self):
        self.now = max(self.now, self.room.deadline)
        self.room.tick()
        self.catch_up()

    def deal(self):
        """Finishes the hand in play, with everyone folding, and deals the next."""
        self.fold_out()
        number = self.state.hand_number
        while self.state.hand_number == number:
            self.next_deadline()

    def fold_out(self):
        while actor := self.state.actor:
            if actor.is_bot:
                self.next_deadline()
            else:
                self.play(f"{actor.name} folds")

    def bust(self, loser, to):
        """In the hand in play, `loser` goes all-in, `to` calls and wins, and the others fold."""
        players = sorted(self.dealt_in_sitters, key=lambda sitter: sitter.position)
        hole_cards = ["AcAd" if sitter.name == to else "4c5d" for sitter in players]
        self.state.hand.cards = stacked_deck(hole_cards, DRY_BOARD)
        while actor := self.state.actor:
            may_shove = self.state.hand.betting.options().all_in_to
            verb = "all-in" if may_shove else "calls"
            self.play(f"{actor.name} {verb if actor.name in (loser, to) else 'folds'}")

    def catch_up(self):
        while self.wallet_is_up and self.room.record.outbox:
            operation = self.room.record.unanswered()[0]
            self.room.hear_from_wallet(operation, apply(self.books, operation))
        assert self.room.record.phase is not Phase.DISSOLVING
        self.updates += self.room.take_updates()
        for sitting in self.room.take_write().sittings:
            if sitting.ending:
                self.endings[sitting.player_id] = Ending.FromString(sitting.ending)
                if sitting.is_admitted:
                    self._left_at[sitting.player_id] = sitting.ended_at_ms

    @property
    def state(self):
        return self.room._state

    @property
    def view(self):
        return self.game.view(self.state)

    def private_view(self, name):
        update = WatchRoomResponse.FromString(self.room.snapshot(name).private_parts[name]).update
        return holdem_pb2.PlayerView.FromString(update.private_view.value)

    def seat(self, name):
        return next(seat for seat in self.view.seats if seat.name == name)

    def status(self, name):
        return holdem_pb2.SeatStatus.Name(self.seat(name).status).removeprefix("SEAT_STATUS_")

    def balance(self, name):
        return self.books.player(name).balance

    @property
    def dealt_in_sitters(self):
        return [sitter for sitter in self.state.sitters if sitter.position is not None]

    @property
    def dealt_in(self):
        return {sitter.name for sitter in self.dealt_in_sitters}

    @property
    def to_act(self):
        return self.state.actor and self.state.actor.name

    @property
    def positions(self):
        """Who has the button, the small blind and the big blind."""
        names, hand = {seat.seat: seat.name for seat in self.view.seats}, self.view.hand
        return " ".join(names[s] for s in (hand.button, hand.small_blind_seat, hand.big_blind_seat))

    @property
    def big_blind(self):
        return self.positions.split()[-1]

    def _absent_for(self, name):
        return self.now - self.absent_since.get(name, self.now)
