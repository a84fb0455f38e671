"""An RPC apart from any transport, so that gRPC and the HTTP bridge share one implementation.

A servicer is a plain object with a method for each RPC, named in snake case, that takes the request
and the caller. It refuses by raising.
"""

import re
import time
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import structlog
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from google.protobuf.message import DecodeError, Message
from google.protobuf.message_factory import GetMessageClass
from prometheus_client import Counter, Histogram

from rakeless.errors import InvalidRequest, RakelessError, ServerError

log = structlog.get_logger()

RPCS = Counter("rakeless_rpcs", "Finished RPCs.", ["service", "method", "status"])
RPC_SECONDS = Histogram("rakeless_rpc_seconds", "Time in unary RPCs.", ["service", "method"])


class Caller(NamedTuple):
    """The player on whose behalf a call is made."""

    player_id: str
    name: str


NOBODY = Caller("", "")

Headers = Mapping[str, str | bytes]
Authenticate = Callable[[Headers], Awaitable[Caller]]


@dataclass(frozen=True)
class Method:
    descriptor: MethodDescriptor
    authenticate: Authenticate
    handle: Callable[[Any, Caller], Any]

    @property
    def request_type(self) -> type[Message]:
        return GetMessageClass(self.descriptor.input_type)

    def decode(self, payload: bytes) -> Message:
        try:
            return self.request_type.FromString(payload)
        except DecodeError:
            name = self.descriptor.input_type.full_name
            raise InvalidRequest(f"The request is not a valid {name}.") from None

    @contextmanager
    def observed(self, service: str) -> Iterator[None]:
        """Count one call, and let nothing but a RakelessError out of it."""
        name, status, started = self.descriptor.full_name, "CANCELLED", time.perf_counter()
        try:
            yield
            status = "OK"
        except RakelessError as error:
            status = error.status
            raise
        except Exception as fault:
            status = ServerError.status
            log.exception("an RPC failed", method=name)
            raise ServerError("Something went wrong on the server.") from fault
        finally:
            RPCS.labels(service, name, status).inc()
            if not self.descriptor.server_streaming:
                RPC_SECONDS.labels(service, name).observe(time.perf_counter() - started)


def path_of(method: MethodDescriptor) -> str:
    return f"/{method.containing_service.full_name}/{method.name}"


def bind(service: ServiceDescriptor, servicer: object, authenticate: Authenticate) -> list[Method]:
    """Pair each RPC of the service with its handler. A missing handler fails here, at start-up."""
    return [
        Method(method, authenticate, getattr(servicer, _snake_case(method.name)))
        for method in service.methods
    ]


def _snake_case(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()
