"""Hosts the table games."""

from contextlib import AbstractAsyncContextManager

from rakeless_runtime.process import Process
from rakeless_runtime.rooms.game import AnyGame
from rakeless_runtime.rooms.service import host_games
from rakeless_runtime.rpc.server import GrpcServer
from rakeless_runtime.settings import Settings
from rakeless_table.holdem.cash import CashGame
from rakeless_table.holdem.table import HouseRules


def house_rules(settings: Settings) -> HouseRules:
    return HouseRules(
        turn_ms=round(settings.turn_seconds * 1000),
        time_bank_ms=round(settings.time_bank_seconds * 1000),
        away_ms=round(settings.away_seconds * 1000),
        rejoin_ms=round(settings.rejoin_seconds * 1000),
        pace=settings.pace,
        bots_fill_to=settings.bots_fill_to,
        bots_max_buy_in=settings.bots_max_buy_in,
    )


def games(settings: Settings) -> list[AnyGame]:
    return [CashGame(house_rules(settings))]


def serve(process: Process, server: GrpcServer) -> AbstractAsyncContextManager[None]:
    return host_games(games(process.settings), process, server)
