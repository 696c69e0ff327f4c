"""Opens what the settings name: the database and the models."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from bot.settings import Settings
from knowledge_base.errors import LoketError
from knowledge_base.storage.database import Database

if TYPE_CHECKING:
    from nlu.models.embedding_cache import EmbeddingCache
    from nlu.models.loading import Models


@dataclass(frozen=True)
class Runtime:
    models: "Models"
    embeddings: "EmbeddingCache"


def open_database(settings: Settings) -> Database:
    folder = settings.data
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise LoketError(f"Cannot use the data folder {folder}: {error.strerror}. Set LOKET_DATA.") from error
    if settings.database_url:
        return Database.open(settings.database_url.get_secret_value())
    return Database.open_file(settings.database_file)


def open_runtime(settings: Settings) -> Runtime:
    # Imported here, so that a command that only touches the database starts quickly.
    from nlu.models.embedding_cache import EmbeddingCache
    from nlu.models.loading import load_models

    models = load_models(
        encoder=settings.encoder,
        reranker=settings.reranker,
        cache_dir=settings.cache.expanduser(),
        backend=settings.backend,
        query_prefix=settings.query_prefix,
        passage_prefix=settings.passage_prefix,
    )
    return Runtime(models, EmbeddingCache(models.encoder, settings.data / "embeddings"))
