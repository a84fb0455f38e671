"""Opening the database for a command, with one clear line if that fails."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from rakeless_runtime.settings import Settings
from rakeless_runtime.startup import StartupError
from rakeless_runtime.storage.database import Database, DatabaseUnavailable
from rakeless_runtime.storage.location import database_for


@asynccontextmanager
async def open_database(
    settings: Settings, *, is_read_only: bool = False
) -> AsyncIterator[Database]:
    database = database_for(settings, is_read_only=is_read_only)
    try:
        yield database
    except DatabaseUnavailable as error:
        raise StartupError(
            f"Cannot use the database at {database.description}: {error.cause}"
        ) from error
    finally:
        await database.close()
