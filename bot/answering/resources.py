"""Opens what the settings name: the database and the models."""

import os
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from bot.settings import Settings
from knowledge_base.backups import files
from knowledge_base.backups.making import back_up
from knowledge_base.errors import LoketError
from knowledge_base.storage.database import Database

if TYPE_CHECKING:
    from nlu.models.embedding_cache import EmbeddingCache
    from nlu.models.loading import Models
    from nlu.models.protocols import Encoder


@dataclass(frozen=True)
class Runtime:
    """The loaded models, and the cache of what the encoder has computed."""

    models: "Models"
    embeddings: "EmbeddingCache"
    unpack_encoder: Callable[[Path], None] = lambda folder: None  # makes a fine-tuned encoder's folder, if it can
    care_encoder: "Encoder | None" = None  # None where needs are noticed by their words alone


def open_database(settings: Settings) -> Database:
    """Opens the database. One from an earlier release is backed up, and then migrated."""
    folder = settings.data
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise LoketError(f"Cannot use the data folder {folder}: {error.strerror}. Set LOKET_DATA.") from error
    if settings.pgpassword:
        os.environ["PGPASSWORD"] = settings.pgpassword.get_secret_value()
    if settings.database_url:
        return Database.open(settings.database_url.get_secret_value(), partial(_back_up_before_upgrade, settings))
    return Database.open_file(settings.database_file, partial(_back_up_before_upgrade, settings))


def backups_folder(settings: Settings) -> Path:
    """Finds where backups go. A folder outside the data folder must exist already: its disk may not be mounted."""
    if not settings.backups_folder.is_relative_to(settings.data):
        files.require_folder(settings.backups_folder)
    return settings.backups_folder


def _back_up_before_upgrade(settings: Settings, database: Database) -> Path:
    back_up(database, path := files.new_path(backups_folder(settings), files.BackupKind.BEFORE_UPGRADE))
    return path


def open_runtime(settings: Settings) -> Runtime:
    """Makes the models that the settings name. Each loads at its first use."""
    # Imported here, so that a command that only touches the database starts quickly.
    from nlu.care import classifier
    from nlu.models.embedding_cache import EmbeddingCache
    from nlu.models.loading import load_models
    from nlu.models.provenance import identity

    models = load_models(
        encoder=settings.encoder,
        reranker=settings.reranker,
        cache_dir=settings.cache.expanduser(),
        backend=settings.backend,
        query_prefix=settings.query_prefix,
        passage_prefix=settings.passage_prefix,
    )
    embeddings = EmbeddingCache(models.encoder, settings.embeddings_folder)
    is_fitted = identity(settings.encoder) == classifier.fitted().models["encoder"] and not settings.query_prefix
    return Runtime(models, embeddings, partial(_unpack_encoder, settings), models.encoder if is_fitted else None)


def _unpack_encoder(settings: Settings, folder: Path) -> None:
    from bot.answering import tuned_encoders

    with closing(open_database(settings)) as database:
        tuned_encoders.unpack(database, folder)
