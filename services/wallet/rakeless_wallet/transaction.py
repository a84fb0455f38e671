"""Loads and locks the part of the ledger that a piece of work needs, and saves it in batches.

Locks are always taken in one order, so two wallets cannot deadlock: rooms, sorted; the mint; other
accounts, sorted. A room's lock covers its escrows, so settlements, which are most of the work, lock
nothing else. The mint's lock covers accounts that do not exist yet.
"""

from collections.abc import Collection, Sequence
from copy import copy
from dataclasses import asdict
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, bindparam, insert, select, tuple_, update

from rakeless.ledger.v1.ledger_pb2 import Operation
from rakeless_runtime.ids import is_id
from rakeless_wallet.books import (
    BANKROLL,
    MINT,
    Account,
    Answer,
    Books,
    Grants,
    RoomTerms,
    escrow_id,
    player_account_id,
    top_up_id,
)
from rakeless_wallet.tables import AccountRow, AnswerRow, EntryRow, RoomTermsRow, TransferRow

_ACCOUNTS, _ROOMS, _ANSWERS = AccountRow.core(), RoomTermsRow.core(), AnswerRow.core()
_TRANSFERS, _ENTRIES = TransferRow.core(), EntryRow.core()
_KINDS_WITHIN_A_ROOM = ("settle", "register_terms", "close")


class LedgerTransaction:
    def __init__(self, connection: Connection, grants: Grants) -> None:
        self.books = Books(grants)
        self._connection = connection
        self._stored_accounts: dict[str, Account] = {}
        self._stored_rooms: dict[str, RoomTerms] = {}

    def load_for(self, operations: Sequence[Operation]) -> None:
        room_ids = {operation.room_id for operation in operations}
        self._lock_rooms(room_ids)
        self._load_answers(operations)
        self._load_accounts(
            _ACCOUNTS.c.room_id.in_(room_ids)
            & _ACCOUNTS.c.room_id.is_not(None)
            & ~_ACCOUNTS.c.is_closed
        )
        outward = [op for op in operations if op.WhichOneof("kind") not in _KINDS_WITHIN_A_ROOM]
        if outward:
            self._load_parties(outward)

    def lock_accounts(self, account_ids: Collection[str]) -> None:
        self._load_accounts(_ACCOUNTS.c.id == MINT, lock=True)
        self._load_accounts(_ACCOUNTS.c.id.in_(account_ids), lock=True)

    def save(self, now: datetime) -> None:
        books = self.books
        self._save_changed(_ROOMS, books.rooms, self._stored_rooms)
        self._save_changed(_ACCOUNTS, books.accounts, self._stored_accounts)
        self._insert(_TRANSFERS, [t._asdict() | {"made_at": now} for t in books.new_transfers])
        self._insert(_ENTRIES, [entry._asdict() for entry in books.new_entries])
        self._insert(_ANSWERS, [answer._asdict() for answer in books.new_answers])

    def _lock_rooms(self, room_ids: Collection[str]) -> None:
        rooms = select(_ROOMS).where(_ROOMS.c.id.in_(room_ids)).order_by(_ROOMS.c.id)
        for row in self._connection.execute(rooms.with_for_update()):
            room = self.books.rooms[row.id] = RoomTerms(**row._mapping)
            self._stored_rooms[room.id] = copy(room)

    def _load_answers(self, operations: Sequence[Operation]) -> None:
        repeats = [
            (operation.room_id, operation.number)
            for operation in operations
            if (room := self.books.rooms.get(operation.room_id))
            and operation.number <= room.last_number
        ]
        if repeats:
            key = tuple_(_ANSWERS.c.room_id, _ANSWERS.c.number)
            for row in self._connection.execute(select(_ANSWERS).where(key.in_(repeats))):
                self.books.answers[row.room_id, row.number] = Answer(**row._mapping)

    def _load_parties(self, operations: Sequence[Operation]) -> None:
        """Everyone outside the rooms whom these operations could pay or charge."""
        room_ids = {operation.room_id for operation in operations}
        stakes = [(op.room_id, stake) for op in operations for stake in op.buy_in.stakes]
        parties = {
            escrow.owner_id
            for escrow in self.books.accounts.values()
            if escrow.owner_id and escrow.room_id in room_ids
        }
        parties |= {player_account_id(s.player_id) for _, s in stakes if is_id(s.player_id)}
        # A closed escrow must be seen too, or its name could be used again.
        escrows = {escrow_id(room, s.sitting_id) for room, s in stakes if is_id(s.sitting_id)}
        self.lock_accounts({BANKROLL, *parties, *escrows})
        top_ups = select(_TRANSFERS.c.id).where(_TRANSFERS.c.id.in_(map(top_up_id, parties)))
        self.books.top_ups.update(self._connection.scalars(top_ups))

    def _load_accounts(self, wanted: ColumnElement[bool], *, lock: bool = False) -> None:
        accounts = select(_ACCOUNTS).where(wanted)
        if lock:
            accounts = accounts.order_by(_ACCOUNTS.c.id).with_for_update()
        for row in self._connection.execute(accounts):
            account = self.books.accounts[row.id] = Account(**row._mapping)
            self._stored_accounts[account.id] = copy(account)

    def _save_changed(self, table: Table, current: dict[str, Any], stored: dict[str, Any]) -> None:
        self._insert(table, [asdict(row) for key, row in current.items() if key not in stored])
        changed = [asdict(current[key]) for key, row in stored.items() if current[key] != row]
        for row in changed:
            row["row_id"] = row.pop("id")
        if changed:
            self._connection.execute(
                update(table).where(table.c.id == bindparam("row_id")), changed
            )

    def _insert(self, table: Table, rows: list[dict[str, Any]]) -> None:
        if rows:
            self._connection.execute(insert(table), rows)
