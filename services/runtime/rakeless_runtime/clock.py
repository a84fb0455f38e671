"""Time, as something that is passed in."""

import asyncio
from datetime import UTC, datetime
from typing import Protocol


class Clock(Protocol):
    def elapsed_ms(self) -> int:
        """Counts up from any start, in step with the event loop's timers."""

    def utc_now(self) -> datetime: ...


class SystemClock:
    def elapsed_ms(self) -> int:
        return round(asyncio.get_running_loop().time() * 1000)

    def utc_now(self) -> datetime:
        return datetime.now(UTC)
