"""The encoders that a recipe can name besides the usual one: fine-tuned ones, and further ones for articles."""

import logging
from functools import lru_cache
from pathlib import Path

from bot.resources import Runtime
from bot.tuning.recipes import Part, Recipes
from nlu.models.embedding_cache import EmbeddingCache
from nlu.models.sources import WEIGHTS

logger = logging.getLogger(__name__)


def tuned_folder(runtime: Runtime, name: str) -> Path:
    return runtime.embeddings.folder / "encoders" / name


class Encoders:
    """Keeps the last few loaded, so that an edit of the base does not load them again."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self.main = lru_cache(maxsize=len(Part))(self._main)
        self.further = lru_cache(maxsize=8)(self._further)

    def usable(self, recipes: Recipes) -> Recipes:
        """A fine-tuned encoder is files, which another machine or a restored backup may lack."""
        for part in Part:
            recipe = recipes.of(part)
            if recipe.encoder and not (folder := tuned_folder(self._runtime, recipe.encoder) / WEIGHTS).is_file():
                logger.warning("%s is missing, so %s use the defaults. Run `loket tune --encoder`.", folder, part)
                recipes = recipes.having(type(recipe)())
        return recipes

    def _main(self, tuned: str) -> EmbeddingCache:
        if not tuned:
            return self._runtime.embeddings
        encoder = self._runtime.models.backend.tuned_encoder(tuned_folder(self._runtime, tuned))
        return EmbeddingCache(encoder, self._runtime.embeddings.folder)

    def _further(self, name: str) -> EmbeddingCache:
        return EmbeddingCache(self._runtime.models.backend.further_encoder(name), self._runtime.embeddings.folder)
