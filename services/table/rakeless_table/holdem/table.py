"""A table's stored state. These structs are stored as arrays: add fields only at the end."""

from dataclasses import dataclass

import msgspec

from rakeless_runtime.rooms.game import Millis
from rakeless_table.holdem.hand import Hand

TIMEOUTS_UNTIL_AWAY = 2


@dataclass(frozen=True)
class HouseRules:
    """What an operator can set."""

    turn_ms: Millis
    time_bank_ms: Millis
    away_ms: Millis
    rejoin_ms: Millis
    pace: float
    bots_fill_to: int
    bots_max_buy_in: int


class Bust(msgspec.Struct, array_like=True):
    outcome: bytes | None = None
    """The wallet's last word, encoded: its offer, and its refusal if there was one."""
    has_asked: bool = False
    """A rebuy or a top-up is on its way to the wallet."""

    @property
    def is_waiting_for_wallet(self) -> bool:
        return self.outcome is None or self.has_asked


class Sitter(msgspec.Struct, array_like=True):
    sitting_id: str
    player_id: str
    """Empty for a house bot."""
    name: str
    time_bank_ms: Millis = 0
    waits_for_big_blind: bool = False
    presence_check_at: Millis = 0
    """When to see next whether they are still connected."""
    has_bought_in: bool = False
    seat: int | None = None
    """None until they have bought in and a seat is free."""
    stack: int = 0
    """As of the last settlement. A hand in play counts its own chips."""
    position: int | None = None
    """In the table's hand, if they were dealt in to it."""
    hands_played: int = 0
    timeouts: int = 0
    away_since: Millis | None = None
    is_leaving: bool = False
    bust: Bust | None = None

    @property
    def is_bot(self) -> bool:
        return not self.player_id

    @property
    def has_timed_out(self) -> bool:
        return self.timeouts >= TIMEOUTS_UNTIL_AWAY

    @property
    def is_active(self) -> bool:
        """Wants cards, and has chips or is about to."""
        return self.bust is None and self.away_since is None and not self.is_leaving


class Table(msgspec.Struct, array_like=True):
    buy_in: int
    sitters: list[Sitter] = []
    hand: Hand | None = None
    """Kept through the pause after it ends, so that its result stays on show."""
    departed: list[Sitter] = []
    """Those who have cashed out but are part of that result. Their seats stay theirs till then."""
    hand_number: int = 0
    hand_seats: list[int] = []
    """By position."""
    big_blind_seat: int = -1
    big_blind_player_id: str = ""
    turn: int = 0
    turn_began_at: Millis = 0
    turn_ends_at: Millis = 0
    pause_until: Millis = 0
    is_waiting_for_wallet: bool = False
    empty_since: Millis | None = None

    @property
    def people(self) -> list[Sitter]:
        return [sitter for sitter in self.sitters if not sitter.is_bot]

    @property
    def bots(self) -> list[Sitter]:
        return [sitter for sitter in self.sitters if sitter.is_bot]

    @property
    def by_seat(self) -> dict[int, Sitter]:
        return {s.seat: s for s in (*self.sitters, *self.departed) if s.seat is not None}

    @property
    def live_hand(self) -> Hand | None:
        return None if self.hand is None or self.hand.is_over else self.hand

    @property
    def actor(self) -> Sitter | None:
        if hand := self.live_hand:
            return next(s for s in self.sitters if s.position == hand.betting.actor)
        return None

    def sitter(self, sitting_id: str) -> Sitter:
        return next(sitter for sitter in self.sitters if sitter.sitting_id == sitting_id)

    def is_in_live_hand(self, sitter: Sitter) -> bool:
        """True even after folding: their stack is not settled until the hand is."""
        return sitter.position is not None and self.live_hand is not None

    def has_cards(self, sitter: Sitter) -> bool:
        """In the hand in play, or in the result on show."""
        if self.hand is None or sitter.position is None:
            return False
        return not self.hand.betting.players[sitter.position].has_folded
