"""Watches the other hosts' heartbeats, and evicts one that has stopped."""

from typing import NamedTuple

import structlog

from rakeless_runtime.rooms.clocks import PlayClock
from rakeless_runtime.rooms.game import Millis
from rakeless_runtime.rooms.store import RoomStore

log = structlog.get_logger()

LEASE_MS = 3000


class Sighting(NamedTuple):
    heartbeat: int
    first_seen_at: Millis


class Lookout:
    """Silence is timed on the play clock, so it counts only while our own commits are landing."""

    def __init__(self, owner_id: str, store: RoomStore, clock: PlayClock) -> None:
        self._owner_id = owner_id
        self._store = store
        self._clock = clock
        self._sightings: dict[str, Sighting] = {}

    async def evict_the_silent(self) -> None:
        heartbeats = await self._store.heartbeats()
        heartbeats.pop(self._owner_id, None)
        now, earlier = self._clock.now(), self._sightings
        self._sightings = {
            owner_id: earlier[owner_id]
            if owner_id in earlier and earlier[owner_id].heartbeat == heartbeat
            else Sighting(heartbeat, now)
            for owner_id, heartbeat in heartbeats.items()
        }
        for owner_id, (heartbeat, since) in self._sightings.items():
            if now - since >= LEASE_MS and await self._store.evict(owner_id, heartbeat):
                log.warning("evicted a silent host", owner_id=owner_id)
