"""What a room hands to its host: something to store, and something to say once it is stored."""

from collections.abc import Iterable
from typing import NamedTuple

from google.protobuf.message import Message

from rakeless.envelope import pack
from rakeless.room.v1.room_pb2 import Ending, RoomUpdate, WatchRoomResponse
from rakeless_runtime.rooms.game import Listing, Millis


class SittingWrite(NamedTuple):
    """A sitting is written when it is admitted, and when it ends or is refused."""

    id: str
    room_id: str
    player_id: str
    is_admitted: bool
    ending: bytes | None
    ended_at_ms: Millis | None
    receipts: bytes


class RoomWrite(NamedTuple):
    room_id: str
    state_format: int
    state: bytes
    record: bytes
    listing: Listing | None
    """None if the directory is already right."""
    is_closed: bool
    sittings: list[SittingWrite]


class Update(NamedTuple):
    """Two encoded protobuf messages, joined, are one merged message.

    So the public part is encoded once, and each watcher's own part is only appended to it.
    """

    sequence: int
    public_part: bytes
    private_parts: dict[str, bytes]
    """By player id."""
    last_for: frozenset[str] = frozenset()


def public_part(
    sequence: int,
    now: Millis,
    view: Message | None,
    events: Iterable[Message] = (),
    *,
    is_snapshot: bool = False,
) -> bytes:
    update = RoomUpdate(
        sequence=sequence,
        clock_ms=now,
        is_snapshot=is_snapshot,
        view=None if view is None else pack(view),
        events=[pack(event) for event in events],
    )
    return WatchRoomResponse(update=update).SerializeToString()


def private_part(view: Message) -> bytes:
    return WatchRoomResponse(update=RoomUpdate(private_view=pack(view))).SerializeToString()


def ending_part(ending: bytes) -> bytes:
    update = RoomUpdate(ending=Ending.FromString(ending))
    return WatchRoomResponse(update=update).SerializeToString()
