"""Passes a public service's calls on to the service that implements it, with the caller's name."""

import grpc
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from google.protobuf.message import Message

from rakeless_runtime.rpc.cluster import Cluster
from rakeless_runtime.rpc.method import Authenticate, Caller, Method, path_of


def forward(
    service: ServiceDescriptor, address: str, cluster: Cluster, authenticate: Authenticate
) -> list[Method]:
    def forwarded(rpc: MethodDescriptor) -> Method:
        send: grpc.aio.UnaryUnaryMultiCallable[bytes, bytes]
        send = cluster.channel(address).unary_unary(path_of(rpc))

        async def handle(request: Message, caller: Caller) -> bytes:
            return await cluster.call(send, request.SerializeToString(), caller)

        return Method(rpc, authenticate, handle)

    return [forwarded(rpc) for rpc in service.methods]
