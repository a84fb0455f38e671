"""What the tables of every service have in common."""

from typing import Any

from sqlalchemy import Table
from sqlmodel import SQLModel

SQLModel.metadata.naming_convention = {
    "pk": "%(table_name)s_pkey",
    "fk": "%(table_name)s_%(column_0_name)s_fkey",
    "uq": "%(table_name)s_%(column_0_name)s_key",
    "ix": "%(table_name)s_%(column_0_name)s_idx",
}


class Row(SQLModel):
    """The base of every table. Give 64-bit fields `sa_type=BigInteger`: a plain int has 32."""

    @classmethod
    def core(cls: Any) -> Table:
        """The table without the ORM, for batches on the hot paths."""
        table: Table = cls.__table__
        return table
