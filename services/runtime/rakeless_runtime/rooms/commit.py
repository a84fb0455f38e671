"""The group commit: every room that changed, stored at once or not at all.

Both versions first touch the owner's row. If it is gone, they write nothing and return False.
"""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Connection, bindparam, text, update
from sqlalchemy.dialects.sqlite import insert

from rakeless_runtime.rooms.changes import RoomWrite
from rakeless_runtime.rooms.record import RECORD_FORMAT
from rakeless_runtime.rooms.tables import OwnerRow, RoomRow, RoomStateRow, SittingRow

_OWNERS, _ROOMS = OwnerRow.core(), RoomRow.core()
_STATES, _SITTINGS = RoomStateRow.core(), SittingRow.core()

_TOUCH_OWNER = (
    update(_OWNERS)
    .where(_OWNERS.c.id == bindparam("owner"))
    .values(heartbeat=_OWNERS.c.heartbeat + 1)
)
_SAVE_STATE = update(_STATES).where(_STATES.c.room_id == bindparam("room"))
_SAVE_LISTING = update(_ROOMS).where(_ROOMS.c.id == bindparam("room"))
_NEW_SITTING = insert(_SITTINGS)
_SAVE_SITTING = _NEW_SITTING.on_conflict_do_update(
    index_elements=["id"],
    set_={name: _NEW_SITTING.excluded[name] for name in ("ending", "ended_at_ms", "receipts")},
)

# One statement is one round trip, and holds no lock while this process is slow or frozen.
_POSTGRES_COMMIT = text("""
    WITH owner AS (
        UPDATE room_owner SET heartbeat = heartbeat + 1 WHERE id = :owner RETURNING id
    ), states AS (
        UPDATE room_state
        SET record_format = :record_format, record = new.record,
            state_format = new.state_format, state = new.state
        FROM owner, unnest(
            CAST(:state_rooms AS text[]), CAST(:records AS bytea[]),
            CAST(:state_formats AS int[]), CAST(:states AS bytea[])
        ) AS new (room_id, record, state_format, state)
        WHERE room_state.room_id = new.room_id
    ), listings AS (
        UPDATE room
        SET seats = new.seats, people = new.people, active_people = new.active_people,
            bots = new.bots, owner_id = CASE WHEN NOT new.is_closed THEN owner.id END,
            closed_at = CASE WHEN new.is_closed THEN CAST(:now AS timestamptz) END
        FROM owner, unnest(
            CAST(:listed_rooms AS text[]), CAST(:closed AS bool[]), CAST(:seats AS int[]),
            CAST(:people AS int[]), CAST(:active_people AS int[]), CAST(:bots AS int[])
        ) AS new (room_id, is_closed, seats, people, active_people, bots)
        WHERE room.id = new.room_id
    ), sittings AS (
        INSERT INTO sitting
            (id, room_id, player_id, is_admitted, ending, ended_at_ms, receipts, began_at)
        SELECT new.*, :now
        FROM owner, unnest(
            CAST(:sittings AS text[]), CAST(:sitting_rooms AS text[]), CAST(:players AS text[]),
            CAST(:admitted AS bool[]), CAST(:endings AS bytea[]), CAST(:ended_at AS bigint[]),
            CAST(:receipts AS bytea[])
        ) AS new
        ON CONFLICT (id) DO UPDATE
        SET ending = excluded.ending, ended_at_ms = excluded.ended_at_ms,
            receipts = excluded.receipts
    )
    SELECT count(*) FROM owner
""")


def touch_owner(connection: Connection, owner_id: str) -> bool:
    return connection.execute(_TOUCH_OWNER, {"owner": owner_id}).rowcount == 1


def commit_on_sqlite(
    connection: Connection, owner_id: str, writes: Sequence[RoomWrite], now: datetime
) -> bool:
    if not touch_owner(connection, owner_id):
        return False
    states = [
        {
            "room": write.room_id,
            "record_format": RECORD_FORMAT,
            "record": write.record,
            "state_format": write.state_format,
            "state": write.state,
        }
        for write in writes
    ]
    listings = [
        {
            "room": write.room_id,
            "owner_id": None if write.is_closed else owner_id,
            "closed_at": now if write.is_closed else None,
            **write.listing._asdict(),
        }
        for write in writes
        if write.listing is not None
    ]
    sittings = [
        sitting._asdict() | {"began_at": now} for write in writes for sitting in write.sittings
    ]
    for statement, rows in (
        (_SAVE_STATE, states),
        (_SAVE_LISTING, listings),
        (_SAVE_SITTING, sittings),
    ):
        if rows:
            connection.execute(statement, rows)
    return True


def commit_on_postgres(
    connection: Connection, owner_id: str, writes: Sequence[RoomWrite], now: datetime
) -> bool:
    listed = [(write, write.listing) for write in writes if write.listing is not None]
    sittings = [sitting for write in writes for sitting in write.sittings]
    parameters = {
        "owner": owner_id,
        "now": now,
        "record_format": RECORD_FORMAT,
        "state_rooms": [write.room_id for write in writes],
        "records": [write.record for write in writes],
        "state_formats": [write.state_format for write in writes],
        "states": [write.state for write in writes],
        "listed_rooms": [write.room_id for write, _ in listed],
        "closed": [write.is_closed for write, _ in listed],
        "seats": [listing.seats for _, listing in listed],
        "people": [listing.people for _, listing in listed],
        "active_people": [listing.active_people for _, listing in listed],
        "bots": [listing.bots for _, listing in listed],
        "sittings": [sitting.id for sitting in sittings],
        "sitting_rooms": [sitting.room_id for sitting in sittings],
        "players": [sitting.player_id for sitting in sittings],
        "admitted": [sitting.is_admitted for sitting in sittings],
        "endings": [sitting.ending for sitting in sittings],
        "ended_at": [sitting.ended_at_ms for sitting in sittings],
        "receipts": [sitting.receipts for sitting in sittings],
    }
    return bool(connection.execute(_POSTGRES_COMMIT, parameters).scalar_one())
