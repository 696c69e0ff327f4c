"""The tuned settings, or recipes. They are stored as a preference, so they have a history and reach every process."""

import logging
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum

from pydantic import TypeAdapter, ValidationError

from bot.answering.signatures import Signature
from knowledge_base.content.record_stores import read_preferences
from knowledge_base.content.snapshot import Snapshot
from knowledge_base.storage.database import Transaction
from nlu.matching.recipe import EntryRecipe
from retrieval.recipe import ArticleRecipe

logger = logging.getLogger(__name__)

PREFERENCE = "tuning"

Recipe = EntryRecipe | ArticleRecipe


class Part(StrEnum):
    """The two halves of the cascade, which are built and tuned apart."""

    ENTRIES = "entries"
    ARTICLES = "articles"


@dataclass(frozen=True)
class Recipes:
    """The recipe of each part."""

    entries: EntryRecipe = field(default_factory=EntryRecipe)
    articles: ArticleRecipe = field(default_factory=ArticleRecipe)
    tuned_with: Signature = ()  # of the usual encoder where they were validated; empty ties them to none

    @classmethod
    def from_preferences(cls, preferences: Mapping[str, str]) -> "Recipes":
        try:
            return _JSON.validate_json(preferences.get(PREFERENCE) or "{}")
        except ValidationError:
            logger.warning("The tuned settings cannot be read, so the defaults are in use. Run `loket tune --reset`.")
            return cls()

    def as_preference(self) -> str:
        """Writes only what differs from the defaults, so that a later release's defaults apply to the rest."""
        if all(is_default(self.of(part)) for part in Part):
            return ""
        return _JSON.dump_json(self, exclude_defaults=True).decode()

    def within(self, snapshot: Snapshot) -> Snapshot:
        """Gives the base as it would be with these recipes adopted."""
        return replace(snapshot, preferences={**snapshot.preferences, PREFERENCE: self.as_preference()})

    def of(self, part: Part) -> Recipe:
        return self.entries if part is Part.ENTRIES else self.articles

    @property
    def tuned_encoders(self) -> set[str]:
        """The names of the fine-tuned encoders that these need."""
        return {self.entries.encoder, self.articles.encoder} - {""}

    def having(self, recipe: Recipe) -> "Recipes":
        """Makes a copy with this recipe in place of the one for the same part."""
        return replace(self, entries=recipe) if isinstance(recipe, EntryRecipe) else replace(self, articles=recipe)


def part_of(recipe: Recipe) -> Part:
    """Tells which part of the cascade a recipe is for."""
    return Part.ENTRIES if isinstance(recipe, EntryRecipe) else Part.ARTICLES


def live_recipes(transaction: Transaction) -> Recipes:
    """Reads the recipes that have been adopted."""
    return Recipes.from_preferences(read_preferences(transaction))


def defaults_of(recipe: Recipe) -> Recipe:
    """Gives the default recipe for the same part."""
    return type(recipe)()


def is_default(recipe: Recipe) -> bool:
    return recipe == defaults_of(recipe)


def described(recipe: Recipe) -> str:
    """Lists how a recipe differs from the defaults, as in `classifier=svm depth=1`."""
    defaults = asdict(defaults_of(recipe))
    changes = (f"{name}={_written(value)}" for name, value in asdict(recipe).items() if value != defaults[name])
    return " ".join(changes) or "defaults"


def _written(value: object) -> str:
    return "+".join(map(_written, value)) if isinstance(value, tuple) else str(value)


_JSON = TypeAdapter(Recipes)
