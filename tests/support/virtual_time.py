"""An event loop whose clock jumps instead of waiting, so that ten minutes take no time."""

import asyncio
import functools
import selectors
from concurrent.futures import Executor, Future
from datetime import UTC, datetime, timedelta

from rakeless_runtime.clock import SystemClock

START = datetime(2030, 1, 1, 12, tzinfo=UTC)
LONGEST_TEST_SECONDS = 3600


class VirtualLoop(asyncio.SelectorEventLoop):
    def __init__(self):
        self._now = 0.0
        selector = selectors.DefaultSelector()
        poll = selector.select

        def skip_ahead(timeout):
            assert timeout is not None, "every task is waiting for another"
            self._now += timeout
            return poll(0)

        selector.select = skip_ahead
        super().__init__(selector)

    def time(self):
        return self._now


class VirtualClock(SystemClock):
    def utc_now(self):
        return START + timedelta(milliseconds=self.elapsed_ms())


class SetClock:
    """A clock that moves only when a test moves it."""

    def __init__(self):
        self.now = START

    def elapsed_ms(self):
        return round((self.now - START).total_seconds() * 1000)

    def utc_now(self):
        return self.now


class InlineExecutor(Executor):
    """A real thread would let virtual time run on while it worked."""

    def submit(self, function, /, *arguments):
        future = Future()
        try:
            future.set_result(function(*arguments))
        except Exception as error:
            future.set_exception(error)
        return future


def in_virtual_time(test):
    @functools.wraps(test)
    def run(*arguments, **fixtures):
        with asyncio.Runner(loop_factory=VirtualLoop) as runner:
            runner.run(asyncio.wait_for(test(*arguments, **fixtures), LONGEST_TEST_SECONDS))

    return run
