"""The Rakeless client library.

async with rakeless.connect("127.0.0.1:50051") as client:
    await client.sign_in_as_guest("ada")
    table = await client.holdem.join(buy_in=1_000)
"""

from rakeless.client.client import Client, connect
from rakeless.client.holdem import Holdem, Table, Turn
from rakeless.client.room import Room, Update
from rakeless.client.wallet import Wallet
from rakeless.errors import (
    AlreadyRegistered,
    AlreadySeated,
    BonusAlreadyClaimed,
    IllegalMove,
    InvalidRequest,
    NameTaken,
    NotEnoughGold,
    NotSeated,
    NotSignedIn,
    NotYourTurn,
    RakelessError,
    Refusal,
    RequestIdReused,
    RoomClosed,
    RoomFull,
    RoomNotFound,
    ServerError,
    TopUpUnavailable,
    Unavailable,
    WrongPassword,
)

__all__ = [
    "AlreadyRegistered",
    "AlreadySeated",
    "BonusAlreadyClaimed",
    "Client",
    "Holdem",
    "IllegalMove",
    "InvalidRequest",
    "NameTaken",
    "NotEnoughGold",
    "NotSeated",
    "NotSignedIn",
    "NotYourTurn",
    "RakelessError",
    "Refusal",
    "RequestIdReused",
    "Room",
    "RoomClosed",
    "RoomFull",
    "RoomNotFound",
    "ServerError",
    "Table",
    "TopUpUnavailable",
    "Turn",
    "Unavailable",
    "Update",
    "Wallet",
    "WrongPassword",
    "connect",
]
