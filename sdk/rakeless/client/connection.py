"""One channel to a gateway: the session on it, and retrying while the server is away."""

import asyncio
import random
import uuid
from collections.abc import Coroutine
from datetime import UTC, datetime
from functools import cached_property
from typing import TypeVar

import grpc

from rakeless.account.v1.account_pb2 import RenewSessionRequest, Session
from rakeless.account.v1.account_pb2_grpc import AccountServiceStub
from rakeless.errors import Unavailable
from rakeless.wire import CHANNEL_OPTIONS, error_from_rpc

RequestT = TypeVar("RequestT")
ResponseT = TypeVar("ResponseT")

CONNECT_SECONDS = 10
ATTEMPT_SECONDS = 15
FIRST_RETRY_SECONDS = 0.05
LONGEST_RETRY_SECONDS = 1.0


def new_request_id() -> str:
    return uuid.uuid4().hex


class Backoff:
    """Waits longer after each failure, and gives up once they have gone on for too long."""

    def __init__(self, patience_seconds: float) -> None:
        self._patience_seconds = patience_seconds
        self.reset()

    def reset(self) -> None:
        self._give_up_at: float | None = None
        self._wait_seconds = FIRST_RETRY_SECONDS

    async def wait_or_raise(self, error: Unavailable) -> None:
        now = asyncio.get_running_loop().time()
        if self._give_up_at is None:
            self._give_up_at = now + self._patience_seconds
        if now >= self._give_up_at:
            raise error
        # Jitter keeps a restarted server from being hit by all its clients at once.
        await asyncio.sleep(self._wait_seconds * random.uniform(0.5, 1))
        self._wait_seconds = min(2 * self._wait_seconds, LONGEST_RETRY_SECONDS)


class Connection:
    def __init__(self, target: str, retry_seconds: float) -> None:
        self.target = target
        self.retry_seconds = retry_seconds
        self.session: Session | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self._is_closed = False

    @cached_property
    def channel(self) -> grpc.aio.Channel:
        """Made on first use, because a channel belongs to the event loop that is running then."""
        return grpc.aio.insecure_channel(self.target, CHANNEL_OPTIONS)

    @property
    def headers(self) -> tuple[tuple[str, str], ...]:
        return _bearer(self.session.token) if self.session else ()

    async def open(self) -> None:
        try:
            async with asyncio.timeout(min(CONNECT_SECONDS, max(self.retry_seconds, 1))):
                await self.channel.channel_ready()
        except TimeoutError:
            await self.close()
            raise Unavailable(f"No Rakeless server answers at {self.target}.") from None

    async def call(
        self, method: "grpc.aio.UnaryUnaryMultiCallable[RequestT, ResponseT]", request: RequestT
    ) -> ResponseT:
        """Call as the signed-in player. Each retry sends the same request, and so the same id."""
        if self.session and datetime.now(UTC) >= self.session.renew_time.ToDatetime(UTC):
            await self.renew(self.session.token)
        return await self.call_with(self.headers, method, request)

    async def call_with(
        self,
        headers: tuple[tuple[str, str], ...],
        method: "grpc.aio.UnaryUnaryMultiCallable[RequestT, ResponseT]",
        request: RequestT,
    ) -> ResponseT:
        backoff = Backoff(self.retry_seconds)
        while not self._is_closed:
            try:
                return await method(request, metadata=headers, timeout=ATTEMPT_SECONDS)
            except grpc.aio.AioRpcError as failure:
                error = error_from_rpc(failure)
            if not isinstance(error, Unavailable):
                raise error
            await backoff.wait_or_raise(error)
        raise closed_error()

    async def renew(self, token: str) -> None:
        renew = AccountServiceStub(self.channel).RenewSession
        self.session = (await self.call_with(_bearer(token), renew, RenewSessionRequest())).session

    def run_until_closed(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def close(self) -> None:
        self._is_closed = True
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self.channel.close()


def closed_error() -> Unavailable:
    return Unavailable("This client has been closed.")


def _bearer(token: str) -> tuple[tuple[str, str], ...]:
    return (("authorization", f"Bearer {token}"),)
