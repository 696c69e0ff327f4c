"""What the person who runs Loket sets, by `LOKET_*` variables or a `.env` file. Staff's choices are in the base."""

from enum import StrEnum
from pathlib import Path
from typing import Literal

from platformdirs import user_cache_path, user_data_path
from pydantic import Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from knowledge_base.errors import LoketError
from nlu.models.defaults import DEFAULT_ENCODER, DEFAULT_RERANKER


class Method(StrEnum):
    DEFAULT = "default"
    PAPER = "paper"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="LOKET_", env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore"
    )

    data: Path = Field(default_factory=lambda: user_data_path("loket"))
    database_url: SecretStr | None = None
    cache: Path = Field(default_factory=lambda: user_cache_path("loket"))
    method: Method = Method.DEFAULT

    encoder: str = DEFAULT_ENCODER
    reranker: str = DEFAULT_RERANKER
    backend: Literal["onnx", "torch"] = "onnx"
    query_prefix: str = ""
    passage_prefix: str = ""

    telegram_token: SecretStr | None = None
    telegram_api_url: str = "https://api.telegram.org"

    @property
    def data_folder(self) -> Path:
        return self.data.expanduser()


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        fault = error.errors(include_input=False)[0]
        raise LoketError(f"LOKET_{str(fault['loc'][0]).upper()} is not valid. {fault['msg']}.") from None
    except (OSError, UnicodeDecodeError) as error:
        raise LoketError(f"Cannot read .env: {error}.") from error
