"""Every setting. Each is also a RAKELESS_* environment variable."""

import os
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

Port = Annotated[int, Field(ge=0, le=65535)]
Grant = Annotated[int, Field(gt=0, le=10**9)]
Seconds = Annotated[float, Field(ge=0, le=10**6)]
LogLevel = Literal["debug", "info", "warning", "error"]
Secret = Annotated[SecretStr, Field(min_length=32)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="RAKELESS_", env_ignore_empty=True, frozen=True)

    data_dir: Annotated[Path, BeforeValidator(os.path.expanduser)] = Path("rakeless-data")
    database_url: SecretStr | None = None
    host: str = "127.0.0.1"
    http_port: Port = 8080
    grpc_port: Port = 50051
    ops_port: Port = 9464
    public_url: Annotated[str, Field(pattern=r"^https?://\S+$")] | None = None
    log_level: Annotated[LogLevel, BeforeValidator(str.lower)] = "info"

    cluster_secret: Secret | None = None
    token_secret: Secret | None = None
    token_days: Annotated[int, Field(ge=2, le=3650)] = 180

    # For services that run alone.
    wallet_address: str | None = None
    matchmaker_address: str | None = None
    advertise_host: str | None = None

    welcome_grant: Grant = 10_000
    daily_bonus: Grant = 1_000
    top_up: Grant = 10_000

    pace: Annotated[float, Field(ge=0, le=100)] = 1
    turn_seconds: Annotated[Seconds, Field(ge=1)] = 20
    time_bank_seconds: Seconds = 30
    away_seconds: Seconds = 600
    rejoin_seconds: Seconds = 600
    bots_fill_to: Annotated[int, Field(ge=0, le=6)] = 4
    bots_max_buy_in: Annotated[int, Field(ge=0)] = 25_000
