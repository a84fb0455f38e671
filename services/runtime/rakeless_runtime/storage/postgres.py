"""PostgreSQL, through asyncpg."""

import asyncio
import zlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import asyncpg
from sqlalchemy import Connection, func, make_url, select
from sqlalchemy import exc as sqlalchemy_errors
from sqlalchemy.ext.asyncio import create_async_engine
from sqlmodel import Session

from rakeless_runtime.storage.database import Database, DatabaseUnavailable, Mode, T, Work

POOL_SIZE = 8
CONNECT_SECONDS = 5
WORK_SECONDS = 8

# A frozen process loses its locks within a lease, before those waiting for them give up.
_SESSION_SETTINGS = {
    "application_name": "rakeless",
    "idle_in_transaction_session_timeout": "3s",
    "lock_timeout": "5s",
}
_FAILURES = (
    sqlalchemy_errors.DBAPIError,
    sqlalchemy_errors.TimeoutError,
    asyncpg.PostgresError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
    OSError,
)


class PostgresDatabase(Database):
    is_postgres = True

    def __init__(self, url: str) -> None:
        self._url = url
        self.description = make_url(url).set(query={}).render_as_string(hide_password=True)
        self._engine = create_async_engine(
            "postgresql+asyncpg://",
            async_creator=self._connect,
            pool_size=POOL_SIZE,
            max_overflow=0,
            hide_parameters=True,
        )
        self._engines = {
            Mode.AUTOCOMMIT: self._engine.execution_options(isolation_level="AUTOCOMMIT"),
            Mode.SNAPSHOT: self._engine.execution_options(isolation_level="REPEATABLE READ"),
        }

    async def run(self, work: Work[T], mode: Mode) -> T:
        is_patient = mode in (Mode.SNAPSHOT, Mode.MAINTENANCE)

        def in_session(connection: Connection) -> T:
            if is_patient:
                connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
                connection.exec_driver_sql("SET LOCAL lock_timeout = 0")
            with Session(connection, expire_on_commit=False) as session:
                result = work(session)
                session.flush()
                return result

        try:
            async with (
                asyncio.timeout(None if is_patient else WORK_SECONDS),
                self._engines.get(mode, self._engine).begin() as connection,
            ):
                return await connection.run_sync(in_session)
        except _FAILURES as error:
            raise DatabaseUnavailable(error) from error

    def lock(self, session: Session, name: str) -> None:
        session.connection().execute(select(func.pg_advisory_xact_lock(_lock_key(name))))

    @asynccontextmanager
    async def try_lock(self, name: str) -> AsyncIterator[bool]:
        """Hold a lock on a connection of its own, if nobody else has it."""
        try:
            connection = await self._connect()
        except _FAILURES as error:
            raise DatabaseUnavailable(error) from error
        try:
            yield await connection.fetchval("SELECT pg_try_advisory_lock($1)", _lock_key(name))
        finally:
            connection.terminate()

    async def close(self) -> None:
        await self._engine.dispose()

    async def _connect(self) -> Any:
        # asyncpg reads the URL itself, so that libpq's options, such as sslmode, all work.
        return await asyncpg.connect(
            self._url, timeout=CONNECT_SECONDS, server_settings=_SESSION_SETTINGS
        )


def _lock_key(name: str) -> int:
    return zlib.crc32(f"rakeless:{name}".encode())
