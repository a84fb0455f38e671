"""The gateway's tables."""

from datetime import datetime

from sqlmodel import Field

from rakeless_runtime.storage.row import Row


class PlayerRow(Row, table=True):
    __tablename__ = "player"

    id: str = Field(primary_key=True)
    name: str
    name_key: str = Field(unique=True)
    password_hash: str | None = None
    """None for a guest."""
    registration_request_id: str | None = None
    created_at: datetime
