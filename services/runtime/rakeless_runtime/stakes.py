"""The eight buy-ins and their blinds, which the matchmaker and the tables both go by."""

from typing import NamedTuple

from rakeless.errors import InvalidRequest

CASH_GAME = "cash"
TABLE_SEATS = 6
BUY_INS = (1_000, 5_000, 10_000, 25_000, 50_000, 100_000, 250_000, 500_000)


class Blinds(NamedTuple):
    small: int
    big: int


def check_buy_in(buy_in: int) -> None:
    if buy_in not in BUY_INS:
        choices = ", ".join(map(str, BUY_INS))
        raise InvalidRequest(
            f"No table has a buy-in of {buy_in}. Choose one of {choices}.", field="buy_in"
        )


def blinds_for(buy_in: int) -> Blinds:
    """A buy-in is always 100 big blinds."""
    return Blinds(small=buy_in // 200, big=buy_in // 100)
