"""The one interface between the room host and a game.

A game is pure rules. Time, chance and the wallet's answers come in; events and operations on Gold
go out. It never sees the network or the database, so it runs the same in a test as in a cluster.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple, Protocol, TypeAlias, TypeVar

from google.protobuf.message import Message

from rakeless.ledger.v1.ledger_pb2 import Operation, Outcome
from rakeless.room.v1.room_pb2 import Ending

Millis: TypeAlias = int
StateT = TypeVar("StateT")


@dataclass(frozen=True, slots=True)
class Join:
    """A player asks for a seat. The game raises a Refusal, or sooner or later answers."""

    sitting_id: str
    player_id: str
    name: str
    last_left_at: Millis | None = None
    """When this player last left this room, if they ever did."""


@dataclass(frozen=True, slots=True)
class Move:
    sitting_id: str
    turn: int
    action: Message


@dataclass(frozen=True, slots=True)
class Tick:
    """The game's deadline has come."""


@dataclass(frozen=True, slots=True)
class WalletAnswer:
    """Only for want of Gold, or of a right to the top-up, can this be a refusal."""

    operation: Operation
    outcome: Outcome


Command: TypeAlias = Join | Move | Tick | WalletAnswer


@dataclass(slots=True)
class Step:
    """The world as one step of a game sees it, and what that step does to it."""

    now: Millis
    chance: Random
    wallet_is_behind: bool
    """So much is queued for the wallet that no new hand should start."""
    absent_for: Callable[[str], Millis]
    """How long the player with this id has not been watching the room."""

    events: list[Message] = field(default_factory=list)
    """For everyone to see."""
    operations: list[Operation] = field(default_factory=list)
    """For the wallet, in order. The host fills in the room and the number."""
    admitted: list[str] = field(default_factory=list)
    """The sittings whose Join has succeeded."""
    dismissed: dict[str, Ending] = field(default_factory=dict)
    """The sittings that are over. The players are told once the wallet has caught up."""
    closes_room: bool = False

    @property
    def has_effects(self) -> bool:
        return any((self.events, self.operations, self.admitted, self.dismissed, self.closes_room))


class Listing(NamedTuple):
    """What the lobby knows of a room."""

    seats: int
    people: int
    active_people: int
    bots: int


class Game(Protocol[StateT]):
    @property
    def id(self) -> str: ...

    @property
    def state_type(self) -> type[StateT]:
        """Plain data that msgspec can encode."""

    @property
    def state_format(self) -> int:
        """Raise it when an older release could no longer read the state."""

    @property
    def actions(self) -> Sequence[type[Message]]:
        """What a Move may carry."""

    def open(self, stake: int, step: Step) -> StateT:
        """Make a new room's state, and register its terms with the wallet."""

    def step(self, state: StateT, command: Command, step: Step) -> None:
        """Change the state. A Join or a Move may raise a Refusal instead."""

    def deadline(self, state: StateT) -> Millis | None:
        """When the game next wants a Tick."""

    def view(self, state: StateT) -> Message:
        """Built from what anyone may see, never by deleting secrets."""

    def private_view(self, state: StateT, sitting_id: str) -> Message: ...

    def log(self, state: StateT) -> Sequence[Message]:
        """The events of the current hand or game, for a watcher who has just arrived."""

    def holdings(self, state: StateT) -> dict[str, int]:
        """Each sitting's Gold, as of the last settlement."""

    def listing(self, state: StateT) -> Listing: ...


AnyGame: TypeAlias = Game[Any]
