"""The encoders that a recipe can name besides the usual one: fine-tuned ones, and further ones for articles."""

import logging
from functools import lru_cache
from pathlib import Path

from bot.answering.recipes import Part, Recipes, defaults_of, is_default
from bot.answering.resources import Runtime
from bot.answering.signatures import are_alike, signature_of
from bot.answering.tuned_encoders import is_unpacked, tuned_folder
from nlu.models.embedding_cache import EmbeddingCache

logger = logging.getLogger(__name__)


def missing_encoders(runtime: Runtime, recipes: Recipes) -> dict[Part, str]:
    """Says what to do about each part whose encoder has no folder here and cannot be unpacked from the database."""
    found = {}
    for part in Part:
        tuned, *further = recipes.of(part).encoders
        missing = [Path(name) for name in further if Path(name).is_absolute() and not Path(name).is_dir()]
        if tuned and not is_unpacked(folder := tuned_folder(runtime.embeddings.folder, tuned)):
            runtime.unpack_encoder(folder)
            missing += [] if is_unpacked(folder) else [folder]
        if missing:
            folders = " and ".join(str(folder.absolute()) for folder in missing)
            found[part] = _not_in_use(part, f"need {folders}. Copy that from the machine that was tuned and restart")
    return found


def obstacles(runtime: Runtime, recipes: Recipes) -> dict[Part, str]:
    """Says what to do about each part whose settings were validated with an encoder that this process lacks."""
    if not recipes.tuned_with or are_alike(recipes.tuned_with, signature_of(runtime.models.encoder)):
        return missing_encoders(runtime, recipes)
    cause = "were validated with another encoder. Set LOKET_ENCODER and its prefixes as they were"
    return {part: _not_in_use(part, cause) for part in Part if not is_default(recipes.of(part))}


def _not_in_use(part: Part, cause: str) -> str:
    return f"The defaults stand in for the tuned settings for {part}, which {cause}, or run `loket tune --reset`."


class Encoders:
    """Loads the encoders that recipes name. It keeps the last few, so that an edit does not load them again."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._warned: set[str] = set()
        self.main = lru_cache(maxsize=len(Part))(self._main)
        self.further = lru_cache(maxsize=8)(self._further)

    def usable(self, recipes: Recipes) -> Recipes:
        """Puts the defaults in place of all the settings of a part that lacks its encoder, and warns once."""
        for part, obstacle in obstacles(self._runtime, recipes).items():
            recipes = recipes.having(defaults_of(recipes.of(part)))
            if obstacle not in self._warned:
                self._warned.add(obstacle)
                logger.warning("%s", obstacle)
        return Recipes(recipes.entries, recipes.articles)

    def _main(self, tuned: str) -> EmbeddingCache:
        if not tuned:
            return self._runtime.embeddings
        encoder = self._runtime.models.backend.tuned_encoder(tuned_folder(self._runtime.embeddings.folder, tuned))
        return EmbeddingCache(encoder, self._runtime.embeddings.folder)

    def _further(self, name: str) -> EmbeddingCache:
        return EmbeddingCache(self._runtime.models.backend.further_encoder(name), self._runtime.embeddings.folder)
