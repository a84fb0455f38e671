"""Who is calling. It comes from the token, never from a field of the request."""

from cachetools import TTLCache

from rakeless.errors import NotSignedIn
from rakeless_gateway.accounts.players import Players
from rakeless_gateway.accounts.tokens import Tokens
from rakeless_runtime.clock import Clock
from rakeless_runtime.rpc.method import NOBODY, Caller, Headers

TRUST_MS = 30_000
"""How long a checked token goes unchecked, which keeps the database off the path of a move."""

MAX_TRUSTED_TOKENS = 100_000


class Authentication:
    def __init__(self, tokens: Tokens, players: Players, clock: Clock) -> None:
        self._tokens = tokens
        self._players = players
        self._trusted: TTLCache[str, Caller, int] = TTLCache(
            MAX_TRUSTED_TOKENS, TRUST_MS, timer=clock.elapsed_ms
        )

    async def player(self, headers: Headers) -> Caller:
        scheme, _, token = str(headers.get("authorization", "")).partition(" ")
        if scheme.lower() != "bearer":
            raise NotSignedIn("Sign in first, and send the token as 'authorization: Bearer TOKEN'.")
        if (caller := self._trusted.get(token)) is None:
            player = await self._players.get(self._tokens.player_id_in(token.strip()))
            caller = self._trusted[token] = Caller(player.id, player.name)
        return caller

    async def player_if_any(self, headers: Headers) -> Caller:
        return await self.player(headers) if "authorization" in headers else NOBODY

    async def anyone(self, headers: Headers) -> Caller:
        return NOBODY

    def forget(self, player_id: str) -> None:
        for token, caller in list(self._trusted.items()):
            if caller.player_id == player_id:
                self._trusted.pop(token, None)
