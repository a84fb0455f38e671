"""A player's last few accepted commands, remembered so that a repeat does nothing."""

from hashlib import blake2b

from rakeless.errors import RequestIdReused
from rakeless.room.v1.room_pb2 import SendCommandRequest

KEPT = 8
_ID_BYTES = 6
_BODY_BYTES = 2
_RECEIPT_BYTES = _ID_BYTES + _BODY_BYTES


def receipt_for(request: SendCommandRequest) -> bytes:
    body = f"{request.turn} {request.command.type_url} ".encode() + request.command.value
    return (
        blake2b(request.request_id.encode(), digest_size=_ID_BYTES).digest()
        + blake2b(body, digest_size=_BODY_BYTES).digest()
    )


def is_repeat(receipts: bytes, receipt: bytes) -> bool:
    for start in range(0, len(receipts), _RECEIPT_BYTES):
        if receipts.startswith(receipt, start):
            return True
        if receipts.startswith(receipt[:_ID_BYTES], start):
            raise RequestIdReused("That request_id was already used for a different command.")
    return False


def with_receipt(receipts: bytes, receipt: bytes) -> bytes:
    return (receipts + receipt)[-KEPT * _RECEIPT_BYTES :]
