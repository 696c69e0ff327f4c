"""What the person who runs Loket sets, by `LOKET_*` variables or a `.env` file. Staff's choices are in the base."""

import re
from enum import StrEnum
from pathlib import Path
from typing import Literal

from platformdirs import user_cache_path, user_data_path
from pydantic import AnyHttpUrl, Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from knowledge_base.errors import LoketError
from nlu.models.defaults import (
    DEFAULT_ENCODER,
    DEFAULT_GENERATIVE,
    DEFAULT_RERANKER,
    GENERATIVE_ANSWERS,
    GENERATIVE_PROMPT,
)


class MatchingMethod(StrEnum):
    """How entries are matched: Loket's own way, or the pipeline of the paper that it began as."""

    DEFAULT = "default"
    PAPER = "paper"


class Settings(BaseSettings):
    """The settings of a process. Each is read from `LOKET_` and its name, in the environment or else in `.env`."""

    model_config = SettingsConfigDict(
        env_prefix="LOKET_", env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore"
    )

    data: Path = Field(default_factory=lambda: user_data_path("loket"))
    database_url: SecretStr | None = None
    pgpassword: SecretStr | None = Field(default=None, validation_alias="PGPASSWORD")  # libpq does not read .env
    cache: Path = Field(default_factory=lambda: user_cache_path("loket"))
    method: MatchingMethod = MatchingMethod.DEFAULT

    backups: Path | None = None  # with none, a folder in the data folder
    backups_kept: int = Field(default=7, ge=0)  # daily ones; 0 makes none

    encoder: str = DEFAULT_ENCODER
    reranker: str = DEFAULT_RERANKER
    backend: Literal["onnx", "torch"] = "onnx"
    query_prefix: str = ""
    passage_prefix: str = ""
    generative_model: str = DEFAULT_GENERATIVE
    generative_prompt: str = GENERATIVE_PROMPT
    generative_answers: str = GENERATIVE_ANSWERS

    replay_hours: float = Field(default=12, ge=0, le=24 * 365)  # between replays of known questions; 0 for none
    self_tuning: bool = False  # whether the monitor adopts what it would otherwise propose

    web_chat: bool = True  # False keeps the public page and API off, whatever an admin chooses
    web_rate_limit: int = Field(default=120, ge=0)  # questions a minute from one student; 0 for no limit
    web_ticket_limit: int = Field(default=20, ge=1)  # tickets from one address in a day that may await staff
    trusted_proxies: str = "127.0.0.1,::1"  # whose X-Forwarded-For and X-Forwarded-Proto are believed

    telegram: bool = True  # False keeps this server off Telegram, whatever token is set or stored
    telegram_token: SecretStr | None = None
    telegram_api_url: str = "https://api.telegram.org"
    telegram_webhook_url: str | None = None  # with none, Loket polls
    telegram_webhook_secret: SecretStr | None = None  # with none, one is derived from the database's own
    telegram_speed: float = Field(default=1, gt=0, le=1000)  # a multiple of Telegram's published sending rates
    telegram_flood_limit: int = Field(default=20, ge=1)  # messages and taps a minute from one sender

    whatsapp: bool = True  # False keeps this server off WhatsApp, whatever account is set or stored
    whatsapp_token: SecretStr | None = None
    whatsapp_phone_id: str | None = None
    whatsapp_app_secret: SecretStr | None = None
    whatsapp_verify_token: SecretStr | None = None  # with none, one is derived from the database's own secret
    whatsapp_api_url: str = "https://graph.facebook.com"
    whatsapp_api_version: str = Field(default="v26.0", pattern=r"^v[0-9]+\.[0-9]+$")
    whatsapp_template: str = Field(default="loket_balasan_tiket", pattern=r"^[a-z0-9_]{1,512}$")
    whatsapp_speed: float = Field(default=1, gt=0, le=1000)  # a multiple of Meta's published sending rates
    whatsapp_flood_limit: int = Field(default=20, ge=1)

    @field_validator("data", "cache", "backups")
    @classmethod
    def _at_home(cls, path: Path | None) -> Path | None:
        try:
            return path and path.expanduser()
        except RuntimeError:
            raise ValueError("Its ~ names no known home folder") from None

    @field_validator("generative_prompt")
    @classmethod
    def _with_both_blanks(cls, prompt: str) -> str:
        if "{question}" not in prompt or "{text}" not in prompt:
            raise ValueError("It must hold {question} and {text}")
        return prompt

    @field_validator("generative_answers")
    @classmethod
    def _two_words(cls, answers: str) -> str:
        if not re.fullmatch(r"\w+, *\w+", answers):
            raise ValueError("Give the words for yes and for no, as in yes,no")
        return answers

    @field_validator("telegram_token", "whatsapp_token", "whatsapp_phone_id", "whatsapp_app_secret", mode="before")
    @classmethod
    def _trimmed(cls, token: object) -> object:
        return token.strip() if isinstance(token, str) else token

    @field_validator("whatsapp_token")
    @classmethod
    def _one_word(cls, token: SecretStr | None) -> SecretStr | None:
        if token and not re.fullmatch(r"[!-~]+", token.get_secret_value()):
            raise ValueError("Copy the whole token again, with no spaces")
        return token

    @field_validator("whatsapp_phone_id")
    @classmethod
    def _no_phone_number(cls, id: str | None) -> str | None:
        if id and not re.fullmatch(r"\w+", id, re.ASCII):
            raise ValueError("Give the Phone number ID from Meta's dashboard, and not the number itself")
        return id

    @field_validator("telegram_api_url", "telegram_webhook_url", "whatsapp_api_url")
    @classmethod
    def _web_address(cls, url: str | None) -> str | None:
        return url and str(AnyHttpUrl(url)).rstrip("/")

    @field_validator("telegram_webhook_secret")
    @classmethod
    def _fit_for_a_header(cls, secret: SecretStr | None) -> SecretStr | None:
        if secret and not re.fullmatch(r"[A-Za-z0-9_-]{1,256}", secret.get_secret_value()):
            raise ValueError("Telegram takes up to 256 letters, digits, _ and -")
        return secret

    @property
    def database_file(self) -> Path:
        return self.data / "loket.db"

    @property
    def embeddings_folder(self) -> Path:
        return self.data / "embeddings"

    @property
    def backups_folder(self) -> Path:
        return self.backups or self.data / "backups"


def load_settings() -> Settings:
    """Reads the settings. A wrong one raises an error that names its variable."""
    try:
        return Settings()
    except ValidationError as error:
        fault = error.errors(include_input=False)[0]
        name, cause = str(fault["loc"][0]).upper(), fault["msg"].removeprefix("Value error, ")
        raise LoketError(f"LOKET_{name} is not valid. {cause}.") from None
    except (OSError, UnicodeDecodeError) as error:
        raise LoketError(f"Cannot read .env: {error}.") from error
