"""The settings of the entry matcher that tuning may change."""

from dataclasses import dataclass
from enum import StrEnum


class Feature(StrEnum):
    """A representation of a text that the second classifier can use."""

    LETTERS = "letters"
    STEMS = "stems"
    CONCEPTS = "concepts"
    MEANING = "meaning"


class Classifier(StrEnum):
    """The classifier that gives a second opinion. The RVM runs in every case."""

    NONE = "none"
    KNN = "knn"
    SVM = "svm"


@dataclass(frozen=True)
class EntryRecipe:
    """One choice of the matcher's settings. The confidence model was fitted under the defaults."""

    classifier: Classifier = Classifier.NONE
    features: tuple[Feature, ...] = tuple(Feature)  # what the classifier sees
    classifier_weight: float = 0.3
    # A multiple of the embedding's usual share of the cosine between two texts. The wording has the rest.
    meaning_weight: float = 1.0
    depth: int = 3  # the most phrasings of an entry that the judge reads; at 0 it is not asked
    encoder: str = ""  # the name of a fine-tuned encoder, or empty for the default

    @property
    def encoders(self) -> tuple[str, ...]:
        """Names the encoders that are used. Recipes with the same ones can share an index."""
        return (self.encoder,)
