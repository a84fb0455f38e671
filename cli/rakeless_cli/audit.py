"""Checks the books against themselves and against the rooms, from one snapshot."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import msgspec
from sqlmodel import Session, col, func, or_, select

from rakeless.ledger.v1.ledger_pb2 import Outcome
from rakeless_cli.databases import open_database
from rakeless_runtime.rooms.holdings import holdings_after, is_request
from rakeless_runtime.rooms.record import RECORD_FORMAT, Phase, Record, decode_record
from rakeless_runtime.rooms.tables import RoomRow, RoomStateRow
from rakeless_runtime.settings import Settings
from rakeless_runtime.startup import StartupError
from rakeless_runtime.storage.database import Database, Mode
from rakeless_runtime.storage.schema import check_schema
from rakeless_runtime.storage.sqlite import SqliteDatabase
from rakeless_wallet.books import AccountKind, escrow_id
from rakeless_wallet.tables import AccountRow, AnswerRow, EntryRow, RoomTermsRow

MAX_PROBLEMS_SHOWN = 50


class Audit(NamedTuple):
    problems: list[str]
    gold: dict[str, int]
    """By kind of account."""


async def audit_and_report(settings: Settings) -> bool:
    async with open_database(settings) as database:
        if isinstance(database, SqliteDatabase) and not database.path.is_file():
            raise StartupError(f"There is no database at {database.path}. Check --data-dir.")
        await check_schema(database)
        problems, gold = await audit(database)
    for problem in problems[:MAX_PROBLEMS_SHOWN]:
        print(problem)
    print(f"The books do not balance: {len(problems)} found." if problems else "The books balance.")
    for kind in AccountKind:
        print(f"  {kind:<9}{gold.get(kind, 0):>18,}")
    return not problems


async def audit(database: Database) -> Audit:
    def work(session: Session) -> Audit:
        checks = (_unbalanced_transfers, _wrong_balances, _gold_in_closed_rooms, _wrong_escrows)
        totals = select(AccountRow.kind, func.sum(AccountRow.balance)).group_by(AccountRow.kind)
        return Audit(
            problems=[problem for check in checks for problem in check(session)],
            gold={kind: int(total) for kind, total in session.exec(totals)},
        )

    return await database.run(work, Mode.SNAPSHOT)


def _unbalanced_transfers(session: Session) -> Iterator[str]:
    total = func.sum(EntryRow.amount)
    unbalanced = (
        select(EntryRow.transfer_id, total).group_by(EntryRow.transfer_id).having(total != 0)
    )
    for transfer_id, amount in session.exec(unbalanced):
        yield f"The entries of transfer {transfer_id} sum to {amount}, not to zero."


def _wrong_balances(session: Session) -> Iterator[str]:
    total = func.coalesce(func.sum(EntryRow.amount), 0)
    entries = func.count(col(EntryRow.number))
    accounts = select(AccountRow, total, entries).outerjoin(EntryRow).group_by(AccountRow.id)
    wrong = accounts.having(or_(total != AccountRow.balance, entries != AccountRow.entries))
    for account, amount, count in session.exec(wrong):
        yield (
            f"Account {account.id} claims {account.balance} from {account.entries} entries, "
            f"but has {amount} from {count}."
        )
    overdrawn = select(AccountRow).where(
        AccountRow.balance < 0, AccountRow.kind != AccountKind.MINT
    )
    for account in session.exec(overdrawn):
        yield f"Account {account.id} is overdrawn, at {account.balance}."


def _gold_in_closed_rooms(session: Session) -> Iterator[str]:
    stranded = (
        select(AccountRow)
        .outerjoin(RoomRow, col(RoomRow.id) == AccountRow.room_id)
        .outerjoin(RoomTermsRow, col(RoomTermsRow.id) == AccountRow.room_id)
        .where(AccountRow.kind == AccountKind.ESCROW, AccountRow.balance != 0)
        .where(
            or_(
                col(AccountRow.is_closed),
                col(RoomTermsRow.is_closed),
                col(RoomRow.id).is_(None),
                col(RoomRow.closed_at).is_not(None),
            )
        )
    )
    for escrow in session.exec(stranded):
        yield f"Account {escrow.id} holds {escrow.balance}, but it or its room is not open."


def _wrong_escrows(session: Session) -> Iterator[str]:
    escrows: dict[str, dict[str, int]] = defaultdict(dict)
    is_open_escrow = col(AccountRow.room_id).is_not(None) & ~col(AccountRow.is_closed)
    for escrow in session.exec(select(AccountRow).where(is_open_escrow)):
        room_id = escrow.room_id or ""
        escrows[room_id][escrow.id.removeprefix(escrow_id(room_id, ""))] = escrow.balance

    open_rooms = (
        select(
            RoomRow.id, RoomStateRow.record_format, RoomStateRow.record, RoomTermsRow.last_number
        )
        .outerjoin(RoomStateRow, col(RoomStateRow.room_id) == RoomRow.id)
        .outerjoin(RoomTermsRow, col(RoomTermsRow.id) == RoomRow.id)
        .where(col(RoomRow.closed_at).is_(None))
    )
    for room_id, record_format, encoded, applied in session.exec(open_rooms).all():
        if record := _readable(record_format, encoded):
            yield from _compare_room(session, room_id, record, applied or 0, escrows[room_id])
        else:
            yield f"Room {room_id} is missing its state, or stored in a form that we cannot read."


def _readable(record_format: int | None, encoded: bytes) -> Record | None:
    if record_format is None or record_format > RECORD_FORMAT:
        return None
    try:
        return decode_record(encoded)
    except msgspec.DecodeError:
        return None


def _compare_room(
    session: Session, room_id: str, record: Record, applied: int, escrows: dict[str, int]
) -> Iterator[str]:
    """Escrows lag stacks. So bring each side up to date with what is still on its way there."""
    if record.phase is Phase.DISSOLVING:
        return  # The room has failed, and the wallet's figures are the ones that will be paid.
    if not record.answered <= applied <= record.last_operation:
        yield (
            f"Room {room_id} has sent {record.last_operation} operations and heard back on "
            f"{record.answered}, but the wallet has taken {applied}."
        )
        return

    def was_granted(number: int) -> bool:
        answer = session.get(AnswerRow, (room_id, number))
        return answer is not None and not Outcome.FromString(answer.outcome).HasField("refusal")

    outbox = record.unanswered()
    unapplied_facts = [op for op in outbox if op.number > applied and not is_request(op)]
    unheard_grants = [op for op in outbox if is_request(op) and was_granted(op.number)]
    in_wallet = holdings_after(escrows, unapplied_facts)
    in_room = holdings_after(record.holdings, unheard_grants)
    for sitting_id in sorted(in_wallet.keys() | in_room.keys()):
        if in_wallet.get(sitting_id) != in_room.get(sitting_id):
            yield (
                f"In room {room_id}, sitting {sitting_id} has {in_room.get(sitting_id, 0)} "
                f"at the table but {in_wallet.get(sitting_id, 0)} in escrow."
            )
