"""The command line. Each command imports what it needs, so that the others start quickly."""

import sys
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from enum import StrEnum
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from rakeless.errors import RakelessError
from rakeless_runtime.startup import StartupError

if TYPE_CHECKING:
    from rakeless_runtime.settings import Settings

T = TypeVar("T")

app = typer.Typer(
    help="A self-hosted, play-money card room with no house cut.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


class ServiceName(StrEnum):
    GATEWAY = "gateway"
    MATCHMAKER = "matchmaker"
    TABLE = "table"
    WALLET = "wallet"


class LoadGame(StrEnum):
    CASH = "cash"


def _setting(help_text: str, default: str | bool = False) -> Any:
    """An option that, when left out, falls back on its RAKELESS_* variable."""
    return typer.Option(help=help_text, show_default=default)


DataDir = Annotated[Path | None, _setting("Holds the database and the secrets.", "rakeless-data")]
DatabaseUrl = Annotated[str | None, _setting("A postgresql:// URL, to use instead of SQLite.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]


@app.callback(invoke_without_command=True)
def main(
    show_version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    if show_version:
        print(f"rakeless {version('rakeless')}")
        raise typer.Exit


@app.command()
def serve(
    context: typer.Context,
    name: Annotated[ServiceName | None, typer.Argument(help="Run only this service.")] = None,
    data_dir: DataDir = None,
    database_url: DatabaseUrl = None,
    host: Annotated[str | None, _setting("The address to listen on.", "127.0.0.1")] = None,
    http_port: Annotated[int | None, _setting("For JSON over HTTP.", "8080")] = None,
    grpc_port: Annotated[int | None, _setting("For the SDK and gRPC.", "50051")] = None,
    ops_port: Annotated[int | None, _setting("For /metrics, /healthz, /readyz.", "9464")] = None,
    public_url: Annotated[str | None, _setting("Where players reach the HTTP port.")] = None,
    pace: Annotated[float | None, _setting("Scales pauses and bots' thinking.", "1")] = None,
) -> None:
    """Run the card room. Each option is also a RAKELESS_* variable."""
    from rakeless_cli.serve import serve_until_stopped

    options = {option: value for option, value in context.params.items() if option != "name"}
    with _one_line_errors():
        _run(serve_until_stopped(_settings(**options), name))


@app.command()
def audit(data_dir: DataDir = None, database_url: DatabaseUrl = None) -> None:
    """Check the books, and exit with 0 only if they balance. Safe beside a live server."""
    from rakeless_cli.audit.report import audit_and_report

    with _one_line_errors():
        settings = _settings(data_dir=data_dir, database_url=database_url)
        if data_dir and not database_url:
            # Whoever names a folder, such as a backup, does not mean the environment's database.
            settings = settings.model_copy(update={"database_url": None})
        raise typer.Exit(0 if _run(audit_and_report(settings)) else 1)


@app.command()
def replay(
    file: Annotated[Path, typer.Argument(help="A PHH or PHHS file.")], as_json: AsJson = False
) -> None:
    """Play recorded hands through our rules. Exits with 1 if any of them fails."""
    from rakeless_cli.replay import replay_and_report

    raise typer.Exit(0 if replay_and_report(file, as_json=as_json) else 1)


@app.command()
def load(
    target: Annotated[str, typer.Option(help="The gateway, as HOST:PORT.")] = "127.0.0.1:50051",
    game: Annotated[LoadGame, typer.Option(help="What to play.")] = LoadGame.CASH,
    rooms: Annotated[int, typer.Option(min=1, max=10_000, help="How many rooms to fill.")] = 10,
    seconds: Annotated[float, typer.Option(min=0, help="How long to start new hands for.")] = 10,
    as_json: AsJson = False,
) -> None:
    """Fill rooms with SDK players, and measure. Exits with 1 if any of them met an error."""
    from rakeless_cli.load import load_and_report

    with _one_line_errors():
        is_clean = _run(load_and_report(target, rooms, seconds, as_json=as_json))
        raise typer.Exit(0 if is_clean else 1)


def _settings(**options: Any) -> "Settings":
    from pydantic import ValidationError

    from rakeless_runtime.settings import Settings

    given = {name: value for name, value in options.items() if value is not None}
    try:
        return Settings(**given)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        name = str(error["loc"][0])
        source = f"--{name.replace('_', '-')}" if name in given else f"RAKELESS_{name.upper()}"
        raise StartupError(f"{source} is not valid: {error['msg']}.") from None


def _run(work: Coroutine[None, None, T]) -> T:
    if sys.platform == "win32":
        from asyncio import run
    else:
        from uvloop import run
    return run(work)


@contextmanager
def _one_line_errors() -> Iterator[None]:
    try:
        yield
    except (StartupError, RakelessError) as error:
        print(f"rakeless: {error}", file=sys.stderr)
        raise typer.Exit(1) from None
