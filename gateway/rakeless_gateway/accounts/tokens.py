"""Signed tokens, so that any gateway can tell who is calling."""

from datetime import timedelta

import jwt

from rakeless.account.v1.account_pb2 import Player, Session
from rakeless.errors import NotSignedIn
from rakeless_runtime.clock import Clock

ALGORITHM = "HS256"
RENEW_AFTER = timedelta(days=1)


class Tokens:
    def __init__(self, secret: str, lifetime: timedelta, clock: Clock) -> None:
        self._secret = secret
        self._lifetime = lifetime
        self._clock = clock

    def session_for(self, player: Player) -> Session:
        now = self._clock.utc_now()
        claims = {"sub": player.id, "iat": now, "exp": now + self._lifetime}
        session = Session(player=player, token=jwt.encode(claims, self._secret, ALGORITHM))
        session.renew_time.FromDatetime(now + RENEW_AFTER)
        session.expire_time.FromDatetime(now + self._lifetime)
        return session

    def player_id_in(self, token: str) -> str:
        try:
            # Times are judged below, by our own clock.
            claims = jwt.decode(
                token.encode(errors="replace"),
                self._secret,
                [ALGORITHM],
                options={"require": ["sub", "exp"], "verify_exp": False, "verify_iat": False},
            )
        except jwt.InvalidTokenError:
            raise NotSignedIn("That token is not valid on this server. Sign in again.") from None
        if claims["exp"] <= self._clock.utc_now().timestamp():
            raise NotSignedIn("Your session has expired. Sign in again.")
        return str(claims["sub"])
