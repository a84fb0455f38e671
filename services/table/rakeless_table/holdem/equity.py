"""How good a hand is, by rules of thumb that cost microseconds and no simulation.

Each figure is roughly the chance of beating one unknown hand at showdown.
"""

from collections import Counter
from collections.abc import Sequence

from rakeless_table.holdem.cards import ACE, Card, rank_of, suit_of
from rakeless_table.holdem.ranking import Category, category

_CHANCE_PER_OUT = 0.02
_MADE_HANDS = {
    Category.TWO_PAIR: 0.88,
    Category.THREE_OF_A_KIND: 0.92,
    Category.STRAIGHT: 0.94,
    Category.FLUSH: 0.95,
}
_MONSTER = 0.98


def before_the_flop(cards: Sequence[Card]) -> float:
    low, high = sorted(map(rank_of, cards))
    if low == high:
        return 0.50 + 0.029 * high
    is_suited = suit_of(cards[0]) == suit_of(cards[1])
    return 0.29 + 0.02 * high + 0.01 * low + 0.03 * is_suited + 0.01 * (high - low == 1)


def made_hand(cards: Sequence[Card], board: Sequence[Card]) -> float:
    """Only what the hole cards add counts, since everyone shares the board."""
    ours, shared = category([*cards, *board]), category(board)
    if ours == shared:
        return 0.5 if shared >= Category.STRAIGHT else 0.15 + 0.025 * max(map(rank_of, cards))
    if ours is Category.ONE_PAIR or (ours, shared) == (Category.TWO_PAIR, Category.ONE_PAIR):
        value = _pair(cards, board)
    else:
        value = _MADE_HANDS.get(ours, _MONSTER)
    most_of_a_suit = max(Counter(map(suit_of, board)).values())
    if ours < Category.FLUSH and most_of_a_suit >= 3:
        value -= 0.05 if most_of_a_suit == 3 else 0.3
    return value


def draw(cards: Sequence[Card], board: Sequence[Card]) -> float:
    """The chance that the next card makes a flush or a straight."""
    if len(board) == 5:
        return 0
    suits = Counter(map(suit_of, [*cards, *board]))
    flush_outs = 9 if any(suits[suit_of(card)] == 4 for card in cards) else 0
    straight_ranks = _completing_ranks([*cards, *board]) - _completing_ranks(board)
    return _CHANCE_PER_OUT * min(15, flush_outs + 4 * len(straight_ranks))


def _pair(cards: Sequence[Card], board: Sequence[Card]) -> float:
    held, showing = [rank_of(card) for card in cards], {rank_of(card) for card in board}
    paired = max(rank for rank in held if rank in showing or held[0] == held[1])
    overcards = sum(rank > paired for rank in showing)
    kicker = 0.04 * (sum(held) - paired) / ACE
    return max(0.5, 0.79 - 0.09 * overcards) + kicker


def _completing_ranks(cards: Sequence[Card]) -> set[int]:
    ranks = {rank_of(card) for card in cards}
    straights = ({(low + step) % 13 for step in range(5)} for low in range(-1, 9))
    return {missing.pop() for straight in straights if len(missing := straight - ranks) == 1}
