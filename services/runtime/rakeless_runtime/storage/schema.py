"""Bringing a database's schema up to date, and refusing one that is ahead of us."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlmodel import Session

from rakeless_runtime.startup import StartupError
from rakeless_runtime.storage.database import Database, Mode

MIGRATIONS = Path(__file__).with_name("migrations")


async def migrate(database: Database) -> None:
    """Safe to run from several processes at once."""

    def upgrade(session: Session) -> None:
        database.lock(session, "migrations")
        if not _is_current(session, database):
            command.upgrade(alembic_config(session), "head")
        # A database that we can read but not write must fail now, and not at the first move.
        session.connection().exec_driver_sql("UPDATE alembic_version SET version_num = version_num")

    await database.run(upgrade, Mode.MAINTENANCE)


async def check_schema(database: Database) -> None:
    """For commands that read a database and must not change it."""
    if not await database.run(lambda session: _is_current(session, database), Mode.SNAPSHOT):
        raise StartupError(
            f"The database at {database.description} is empty or from an older release. "
            "Run `rakeless serve` on it first."
        )


def alembic_config(session: Session) -> Config:
    config = Config(attributes={"connection": session.connection()})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


def _is_current(session: Session, database: Database) -> bool:
    scripts = ScriptDirectory(MIGRATIONS)
    revision = MigrationContext.configure(session.connection()).get_current_revision()
    if revision and revision not in {script.revision for script in scripts.walk_revisions()}:
        raise StartupError(
            f"The database at {database.description} is from a newer release of Rakeless "
            f"(schema {revision}). Upgrade Rakeless to open it."
        )
    return revision == scripts.get_current_head()
