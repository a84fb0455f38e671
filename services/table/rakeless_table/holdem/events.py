"""A hand's log, as the events that everyone at the table sees."""

from rakeless.holdem.v1 import holdem_pb2
from rakeless.holdem.v1.holdem_pb2 import Event
from rakeless_table.holdem.betting import Logged, LogLine, Street
from rakeless_table.holdem.cards import names_of
from rakeless_table.holdem.hand import Hand
from rakeless_table.holdem.ranking import best_five, category
from rakeless_table.holdem.table import Table

_ACTIONS = {
    Logged.FOLD: holdem_pb2.ACTION_FOLD,
    Logged.CHECK: holdem_pb2.ACTION_CHECK,
    Logged.CALL: holdem_pb2.ACTION_CALL,
    Logged.RAISE: holdem_pb2.ACTION_RAISE,
}
STREETS = {street: holdem_pb2.Street.Value(f"STREET_{street.name}") for street in Street}


def hand_started(table: Table) -> Event:
    seats = table.hand_seats
    started = holdem_pb2.HandStarted(number=table.hand_number, button=seats[-1], seats=seats)
    return Event(hand_started=started)


def since(table: Table, hand: Hand, first_line: int) -> list[Event]:
    """The log from this line on, and the result if the hand is over."""
    return [
        *(_event(table, hand, line) for line in hand.betting.log[first_line:]),
        *(_hand_shown(table, hand, position) for position in hand.shown_positions()),
        *(Event(pot_awarded=award) for award in pots_awarded(table, hand)),
    ]


def pots_awarded(table: Table, hand: Hand) -> list[holdem_pb2.PotAwarded]:
    return [
        holdem_pb2.PotAwarded(
            pot=pot,
            shares=[
                holdem_pb2.Share(seat=table.hand_seats[position], amount=chips)
                for position, chips in award.items()
            ],
        )
        for pot, award in enumerate(hand.awards())
    ]


def _event(table: Table, hand: Hand, line: LogLine) -> Event:
    seat, amount = table.hand_seats[line.position], line.amount
    match line.what:
        case Logged.SMALL_BLIND | Logged.BIG_BLIND:
            is_big = line.what is Logged.BIG_BLIND
            return Event(
                blind_posted=holdem_pb2.BlindPosted(seat=seat, amount=amount, is_big=is_big)
            )
        case Logged.BET_RETURNED:
            return Event(bet_returned=holdem_pb2.BetReturned(seat=seat, amount=amount))
        case Logged.NEXT_STREET:
            street = Street(amount)
            cards = names_of(hand.board()[Street(street - 1).board_size : street.board_size])
            return Event(board_dealt=holdem_pb2.BoardDealt(street=STREETS[street], cards=cards))
        case _:
            acted = holdem_pb2.Acted(
                seat=seat, action=_ACTIONS[line.what], amount=amount, is_all_in=line.is_all_in
            )
            return Event(acted=acted)


def _hand_shown(table: Table, hand: Hand, position: int) -> Event:
    hole_cards = hand.hole_cards(position)
    seven = hole_cards + hand.board()
    shown = holdem_pb2.HandShown(
        seat=table.hand_seats[position],
        cards=names_of(hole_cards),
        hand_name=category(seven).label,
        best_five=names_of(best_five(seven)),
    )
    return Event(hand_shown=shown)
