"""Plays a recorded hand through our rules. An illegal action is refused, never repaired."""

import re

from rakeless.errors import IllegalMove
from rakeless_table.holdem.betting import Action, Betting
from rakeless_table.holdem.cards import CARDS_BY_NAME, NAMES, Card
from rakeless_table.holdem.pots import cut_pots, finishing_stacks, share_out
from rakeless_table.holdem.ranking import strength
from rakeless_table.phh.reading import BadHistory, History

_WHOLE_CHIPS = re.compile(r"(\d{1,18})(?:\.0*)?", re.ASCII)


def replay(history: History) -> list[int]:
    """The finishing stacks, by our own count."""
    hand = _Replay(history)
    for number, action in enumerate(history.actions, start=1):
        try:
            hand.play(action.partition("#")[0].split())
        except (BadHistory, IllegalMove) as error:
            raise BadHistory(f"action {number}, {action!r}: {error}") from None
    return hand.finish()


class _Replay:
    def __init__(self, history: History) -> None:
        self._betting = Betting.begin(history.stacks, history.blinds)
        self._positions = {f"p{index + 1}": index for index in range(len(history.stacks))}
        self._cards_dealt = [0] * len(history.stacks)
        self._hole_cards: list[set[Card]] = [set() for _ in history.stacks]
        """The known ones."""
        self._board: list[Card] = []
        self._seen: set[Card] = set()
        self._shown: set[int] = set()
        self._mucked: list[int] = []

    def play(self, words: list[str]) -> None:
        match words:
            case []:
                pass
            case ["d", "dh", player, cards]:
                self._deal_hole_cards(self._position(player), cards)
            case ["d", "db", cards]:
                self._deal_board(cards)
            case [player, "f"]:
                self._check_turn(player)
                self._betting.act(Action.FOLD)
            case [player, "cc"]:
                self._check_turn(player)
                is_free = self._betting.options().can_check
                self._betting.act(Action.CHECK if is_free else Action.CALL)
            case [player, "cbr", amount]:
                self._check_turn(player)
                self._raise_to(amount)
            case [player, "sm", *cards] if len(cards) <= 1:
                self._show_or_muck(self._position(player), "".join(cards))
            case _:
                raise BadHistory("this is not an action of no-limit Texas hold'em")

    def finish(self) -> list[int]:
        betting = self._betting
        self._check_dealt_in()
        if betting.actor is not None:
            raise BadHistory(f"the actions end with p{betting.actor + 1} still to act")
        # A player who mucks gives up every pot that someone still holding cards contests.
        strengths = {
            position: order - len(self._positions) for order, position in enumerate(self._mucked)
        }
        holders = [position for position in betting.live_positions() if position not in strengths]
        for position in holders:
            strengths[position] = self._strength(position) if len(holders) > 1 else 0
        awards = [share_out(pot, strengths) for pot in cut_pots(betting.players)]
        return finishing_stacks(betting.players, awards)

    def _deal_hole_cards(self, position: int, text: str) -> None:
        cards = _read_cards(text)
        self._cards_dealt[position] += len(text) // 2
        if self._cards_dealt[position] > 2:
            raise BadHistory(f"p{position + 1} would have more than two cards")
        self._hole_cards[position].update(self._take(cards))

    def _deal_board(self, text: str) -> None:
        self._check_dealt_in()
        cards = _read_cards(text)
        if len(cards) * 2 != len(text):
            raise BadHistory("the board cannot have unknown cards")
        due = min(self._board_due(), max(3 - len(self._board), 1))
        if due == 0 and self._betting.actor is not None:
            raise BadHistory(f"p{self._betting.actor + 1} is still to act")
        if len(cards) > due:
            raise BadHistory(f"the board is due {due} more cards here, not {len(cards)}")
        self._board += self._take(cards)

    def _raise_to(self, text: str) -> None:
        if not (whole := _WHOLE_CHIPS.fullmatch(text)):
            raise BadHistory("the amount must be in whole chips")
        amount = int(whole[1])
        if amount <= self._betting.price:
            raise BadHistory(f"a raise must be to more than the bet of {self._betting.price}")
        is_all_in = amount == self._betting.options().all_in_to
        self._betting.act(Action.ALL_IN if is_all_in else Action.RAISE, amount)

    def _show_or_muck(self, position: int, text: str) -> None:
        self._check_dealt_in()
        if self._betting.actor is not None:
            raise BadHistory(f"p{self._betting.actor + 1} is still to act")
        if position in self._mucked or self._betting.players[position].has_folded:
            raise BadHistory(f"p{position + 1} has no cards left")
        if not text:
            if position in self._shown:
                raise BadHistory(f"p{position + 1} has shown their cards, and so cannot muck them")
            self._mucked.append(position)
            return
        self._shown.add(position)
        if text != "-":
            held, shown = self._hole_cards[position], _read_cards(text)
            if len(text) != 4 or len(held | set(shown)) > 2 or len(set(shown)) < len(shown):
                raise BadHistory(f"these are not the cards that p{position + 1} was dealt")
            held.update(self._take([card for card in shown if card not in held]))

    def _strength(self, position: int) -> int:
        if self._board_due():
            raise BadHistory("the actions end before the board is complete")
        if len(self._hole_cards[position]) < 2:
            raise BadHistory(f"p{position + 1} reaches the showdown with unknown cards")
        return strength([*self._hole_cards[position], *self._board])

    def _check_turn(self, player: str) -> None:
        position, actor = self._position(player), self._betting.actor
        self._check_dealt_in()
        if actor is None:
            raise BadHistory("the betting is over")
        if self._board_due():
            raise BadHistory(f"the {self._betting.street.name.lower()} has not been dealt")
        if position != actor:
            raise BadHistory(f"it is p{actor + 1}'s turn")

    def _check_dealt_in(self) -> None:
        if (fewest := min(self._cards_dealt)) < 2:
            raise BadHistory(f"p{self._cards_dealt.index(fewest) + 1} has not been dealt two cards")

    def _board_due(self) -> int:
        return self._betting.street.board_size - len(self._board)

    def _position(self, player: str) -> int:
        if player not in self._positions:
            raise BadHistory(f"there is no player {player!r}")
        return self._positions[player]

    def _take(self, cards: list[Card]) -> list[Card]:
        for card in cards:
            if card in self._seen:
                raise BadHistory(f"{NAMES[card]} is dealt twice")
            self._seen.add(card)
        return cards


def _read_cards(text: str) -> list[Card]:
    """The known ones only: PHH writes an unknown card as ??."""
    names = [text[start : start + 2] for start in range(0, len(text), 2)]
    for name in names:
        if name != "??" and name not in CARDS_BY_NAME:
            raise BadHistory(f"{name!r} is not a card")
    return [CARDS_BY_NAME[name] for name in names if name != "??"]
