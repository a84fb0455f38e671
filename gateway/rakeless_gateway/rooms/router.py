"""Finds the link to whichever host has a room."""

import asyncio

from cachetools import LRUCache

from rakeless.host.v1.host_pb2_grpc import HostServiceStub
from rakeless_gateway.rooms.link import HostLink
from rakeless_runtime.rooms import directory
from rakeless_runtime.rpc.cluster import Cluster
from rakeless_runtime.storage.database import Database

MAX_ROUTES = 100_000


class Router:
    def __init__(self, database: Database, cluster: Cluster) -> None:
        self._database = database
        self._cluster = cluster
        self._addresses: LRUCache[str, str] = LRUCache(MAX_ROUTES)
        self._links: dict[str, tuple[HostLink, asyncio.Task[None]]] = {}

    async def link_to(self, room_id: str) -> HostLink:
        if (address := self._addresses.get(room_id)) is None:
            address = await self._database.read(lambda s: directory.address_of(s, room_id))
            self._addresses[room_id] = address
        if address not in self._links:
            host = HostServiceStub(self._cluster.channel(address))
            link = HostLink(host.Link(metadata=self._cluster.headers()))
            self._links[address] = link, asyncio.create_task(self._keep(address, link))
        return self._links[address][0]

    def forget(self, room_id: str) -> None:
        self._addresses.pop(room_id, None)

    async def close(self) -> None:
        tasks = [task for _, task in self._links.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _keep(self, address: str, link: HostLink) -> None:
        try:
            await link.run()
        finally:
            del self._links[address]
