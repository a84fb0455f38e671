"""The matchmaker's tables."""

from datetime import datetime

from sqlalchemy import BigInteger, Index
from sqlmodel import Field

from rakeless_runtime.storage.row import Row


class SeatRequestRow(Row, table=True):
    """Where a join was sent. The room's answer is in the directory, under the sitting's id."""

    __tablename__ = "seat_request"
    __table_args__ = (Index("seat_request_recent_idx", "buy_in", "chosen_at"),)

    player_id: str = Field(primary_key=True)
    request_id: str = Field(primary_key=True)
    buy_in: int = Field(sa_type=BigInteger)
    asked_room_id: str
    """Empty if the player left the choice to us."""
    room_id: str
    sitting_id: str
    chosen_at: datetime
