"""The choices that entries are matched with. The defaults are those that the confidence model was fitted under."""

from dataclasses import dataclass
from enum import StrEnum


class Feature(StrEnum):
    LETTERS = "letters"
    STEMS = "stems"
    CONCEPTS = "concepts"
    MEANING = "meaning"


class Classifier(StrEnum):
    """What gives a second opinion. The RVM runs in every case."""

    NONE = "none"
    KNN = "knn"
    SVM = "svm"


@dataclass(frozen=True)
class EntryRecipe:
    classifier: Classifier = Classifier.NONE
    features: tuple[Feature, ...] = tuple(Feature)  # that the classifier sees
    classifier_weight: float = 0.3
    # A multiple of the embedding's usual share of the cosine between two texts. The wording has the rest.
    meaning_weight: float = 1.0
    # The most entries that the cross-encoder reads.
    depth: int = 3
    encoder: str = ""  # the name of a fine-tuned one, in place of the usual

    @property
    def encoders(self) -> tuple[str, ...]:
        """Recipes that agree in this can share an index."""
        return (self.encoder,)
