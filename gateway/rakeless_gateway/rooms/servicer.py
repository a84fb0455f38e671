"""RoomService. A room that moves to another host is followed there, unseen by the player."""

import asyncio
from collections.abc import AsyncIterator

from rakeless.errors import NotSeated, RoomClosed, Unavailable
from rakeless.room.v1 import room_pb2
from rakeless.wire import HEARTBEAT_SECONDS
from rakeless_gateway.rooms.link import FellBehind
from rakeless_gateway.rooms.router import Router
from rakeless_runtime.ids import check_ids
from rakeless_runtime.rooms import directory, receipts
from rakeless_runtime.rooms.changes import ending_part
from rakeless_runtime.rooms.tables import SittingRow
from rakeless_runtime.rpc.method import Caller
from rakeless_runtime.storage.database import Database

PATIENCE_SECONDS = 8
RETRY_SECONDS = 0.1

_HEARTBEAT = room_pb2.WatchRoomResponse().SerializeToString()


class RoomServicer:
    def __init__(self, database: Database, router: Router) -> None:
        self._database = database
        self._router = router

    async def list_my_rooms(
        self, request: room_pb2.ListMyRoomsRequest, caller: Caller
    ) -> room_pb2.ListMyRoomsResponse:
        rooms = await self._database.read(lambda s: directory.rooms_of(s, caller.player_id))
        return room_pb2.ListMyRoomsResponse(
            rooms=[room_pb2.RoomSummary(room_id=r.id, game=r.game, stake=r.stake) for r in rooms]
        )

    async def send_command(
        self, request: room_pb2.SendCommandRequest, caller: Caller
    ) -> room_pb2.SendCommandResponse:
        check_ids(room_id=request.room_id, request_id=request.request_id)
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                return room_pb2.SendCommandResponse(sequence=await self._send(request, caller))
        except TimeoutError:
            raise Unavailable("The room is not answering. Send the same request again.") from None
        except (NotSeated, RoomClosed):
            sitting = await self._last_sitting(request.room_id, caller)
            if sitting and receipts.is_repeat(sitting.receipts, receipts.receipt_for(request)):
                return room_pb2.SendCommandResponse()
            raise

    async def watch_room(
        self, request: room_pb2.WatchRoomRequest, caller: Caller
    ) -> AsyncIterator[bytes]:
        check_ids(room_id=request.room_id)
        loop = asyncio.get_running_loop()
        newest_sent, last_heard_at = 0, loop.time()
        while True:
            try:
                link = await self._router.link_to(request.room_id)
                with link.watch(caller.player_id, request) as subscription:
                    while True:
                        update = await subscription.next(HEARTBEAT_SECONDS)
                        if update is None:
                            yield _HEARTBEAT
                        elif update.sequence >= newest_sent or update.is_last:
                            newest_sent = update.sequence
                            yield update.response
                            if update.is_last:
                                return
                        last_heard_at = loop.time()
            except FellBehind:
                continue
            except Unavailable:
                if loop.time() - last_heard_at > PATIENCE_SECONDS:
                    raise
                await self._before_retrying(request.room_id)
            except (NotSeated, RoomClosed):
                sitting = await self._last_sitting(request.room_id, caller)
                if sitting is None or sitting.ending is None:
                    raise
                yield ending_part(sitting.ending)
                return

    async def _send(self, request: room_pb2.SendCommandRequest, caller: Caller) -> int:
        while True:
            try:
                link = await self._router.link_to(request.room_id)
                return await link.command(caller.player_id, request)
            except Unavailable:
                await self._before_retrying(request.room_id)

    async def _before_retrying(self, room_id: str) -> None:
        self._router.forget(room_id)
        await asyncio.sleep(RETRY_SECONDS)

    async def _last_sitting(self, room_id: str, caller: Caller) -> SittingRow | None:
        return await self._database.read(
            lambda session: directory.last_sitting(session, room_id, caller.player_id)
        )
