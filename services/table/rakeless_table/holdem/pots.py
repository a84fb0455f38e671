"""Cutting the chips into pots, and sharing each one out."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

from rakeless_table.holdem.betting import Player

Award: TypeAlias = dict[int, int]
"""One pot: the chips that each winning position takes from it."""


class Pot(NamedTuple):
    chips: int
    contenders: list[int]


def cut_pots(players: Sequence[Player]) -> list[Pot]:
    """Pots are cut only at the totals of players still in, never at a folded player's."""
    live = {position: p.in_pot for position, p in enumerate(players) if not p.has_folded}
    pots, taken = [], 0
    for total in sorted(set(live.values()) - {0}):
        covered = sum(min(player.in_pot, total) for player in players)
        pots.append(
            Pot(covered - taken, [position for position in live if live[position] >= total])
        )
        taken = covered
    return pots


def share_out(pot: Pot, strengths: Mapping[int, int]) -> Award:
    """Odd chips go one each to the winners, clockwise from the button."""
    best = max(strengths[position] for position in pot.contenders)
    winners = [position for position in pot.contenders if strengths[position] == best]
    share, odd_chips = divmod(pot.chips, len(winners))
    return {position: share + (order < odd_chips) for order, position in enumerate(winners)}


def finishing_stacks(players: Sequence[Player], awards: Sequence[Award]) -> list[int]:
    return [
        player.stack + sum(award.get(position, 0) for award in awards)
        for position, player in enumerate(players)
    ]
