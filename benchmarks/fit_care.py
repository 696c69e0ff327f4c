"""Fits the classifier that notices a student who needs a person, and saves it in nlu/care.

    python -m benchmarks.fit_care [--faq FOLDER] [--misses]

It learns from the voices in benchmarks/care, with the practice campuses' questions as ordinary messages. First it
reports how each voice fares when it is left out of the fit. The suites in --faq are only measured.
"""

import argparse
import random
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from benchmarks.suites import PRACTICE, csv_rows
from nlu.care.classifier import Classifier, Need
from nlu.care.features import CUE, PIECE, features_of, scale_of
from nlu.care.needs import HARMS, needs_of, sentence_of
from nlu.care.patterns import says_violence
from nlu.dialogue.utterance import Utterance
from nlu.models.embedding_cache import EmbeddingCache
from nlu.models.loading import load_models
from nlu.models.protocols import Encoder, Matrix
from nlu.models.provenance import default_models
from nlu.text.analyser import standardise

VOICES = Path(__file__).with_name("care")
KINDS = ("ordinary", *Need)
FOLDS = 4
# The campuses' questions are many and easy. Some ask for a person or a record with no label to say so.
CAMPUS_WEIGHT = 0.15
VARIANT_WEIGHT = 0.4
WORDS_C, MEANING_C = 20, 8
OPENINGS = ("kak", "min,", "halo kak,", "permisi,", "maaf mengganggu,", "assalamualaikum,", "mau tanya,", "jujur")
ENDINGS = ("gimana ya", "harus gimana", "kak", "tolong", "mohon bantuannya", "terima kasih", "dong", "ya min")


@dataclass(frozen=True)
class Example:
    text: str
    kind: str
    source: str  # a voice or a campus
    weight: float = 1.0


def read_voices() -> Iterator[Example]:
    """Reads each file of messages, one a line, under headings such as `[danger]`."""
    for path in sorted(VOICES.glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("["):
                kind = line.strip("[]")
            elif line:
                yield Example(line, kind, path.stem)


def read_campuses() -> Iterator[Example]:
    """Reads the practice questions, but for those that ask how to report violence."""
    for path in sorted([*PRACTICE.glob("*/*.csv"), *PRACTICE.with_name("judge_campuses").glob("*/*.csv")]):
        if path.name in ("base.csv", "test.csv"):
            for text in dict.fromkeys(row["pertanyaan"] for row in csv_rows(path)):
                if not says_violence(standardise(text)):
                    yield Example(text, "ordinary", path.parent.name, CAMPUS_WEIGHT)


def variants(examples: Sequence[Example], questions: Sequence[Example]) -> Iterator[Example]:
    """Gives each message again with slips and courtesies, and again beside an ordinary question."""
    chance = random.Random(0)
    for example in examples:
        slipped = " ".join(_slip(word, chance) for word in example.text.split())
        yield replace(
            example, text=f"{chance.choice(OPENINGS)} {slipped} {chance.choice(ENDINGS)}", weight=VARIANT_WEIGHT
        )
        if example.kind != Need.RECORDS:
            both = chance.sample([example.text, chance.choice(questions).text], 2)
            yield replace(example, text=". ".join(both), weight=VARIANT_WEIGHT)


def _slip(word: str, chance: random.Random) -> str:
    place = chance.randrange(len(word))
    return word[:place] + word[place + 1 :] if len(word) > 4 and place and chance.random() < 0.15 else word


def fit(voices: Sequence[Example], campuses: Sequence[Example], embeddings: EmbeddingCache) -> Classifier:
    examples = [*voices, *campuses, *variants(voices, campuses)]
    described = [features_of(example.text) for example in examples]
    counts = Counter(feature for features in described for feature in features)
    rows = {feature: row for row, feature in enumerate(sorted(name for name, count in counts.items() if count > 2))}
    emphases = np.array([*map(_emphasis, rows)])
    cells = [
        (emphases[rows[feature]] * scale_of(features), place, rows[feature])
        for place, features in enumerate(described)
        for feature in features & rows.keys()
    ]
    values, places, columns = zip(*cells, strict=True)
    by_words = _regress(csr_matrix((values, (places, columns)), (len(examples), len(rows))), examples, WORDS_C)
    by_words[:-1] *= emphases[:, None]
    return Classifier(rows, by_words, _fit_meaning([*voices, *campuses], embeddings), default_models("encoder"))


def _emphasis(feature: str) -> float:
    """Scales a feature up to penalise it less. A cue holds for many words, so it is trusted more than any one."""
    if feature.startswith(CUE):
        return 3 if feature.count(CUE) == 1 else 0.8
    return 0.5 if feature.startswith(PIECE) else 1


def _fit_meaning(examples: Sequence[Example], embeddings: EmbeddingCache) -> Matrix:
    """Fits on half-whitened embeddings, so that one penalty suits any encoder, and folds that into the weights."""
    vectors = embeddings.queries([sentence_of(standardise(example.text)) for example in examples])
    mean = vectors.mean(axis=0)
    _, spreads, axes = np.linalg.svd(vectors - mean, full_matrices=False)
    whitening = axes.T / np.sqrt(spreads + 0.01 * spreads[0])
    whitening /= np.linalg.norm((vectors - mean) @ whitening) / np.sqrt(len(vectors))
    fitted = _regress((vectors - mean) @ whitening, examples, MEANING_C)
    weights = whitening @ fitted[:-1]
    return np.vstack([weights, fitted[-1] - mean @ weights]).astype(np.float32)


def _regress(inputs: Matrix | csr_matrix, examples: Sequence[Example], c: float) -> Matrix:
    kinds, weights = [KINDS.index(one.kind) for one in examples], [one.weight for one in examples]
    model = LogisticRegression(C=c, max_iter=500, tol=1e-5).fit(inputs, kinds, sample_weight=weights)
    return np.vstack([model.coef_.T, model.intercept_]).astype(np.float32)


def is_right(kind: str, needs: frozenset[Need]) -> bool:
    """A look-alike is handled rightly if it raises no notice of harm and no offer of a person."""
    return kind in needs if kind in Need.__members__.values() else needs <= {Need.RECORDS}


def report_left_out(
    voices: list[Example], campuses: list[Example], embeddings: EmbeddingCache, *, misses: bool
) -> None:
    """Prints the share of each kind that is handled rightly, by a classifier that has not seen its voice or campus."""

    sources = list(dict.fromkeys(example.source for example in [*voices, *campuses]))
    tally: dict[str, dict[str, list[bool]]] = {}
    for fold in range(FOLDS):
        left_out = sources[fold::FOLDS]
        seen = ([one for one in examples if one.source not in left_out] for examples in (voices, campuses))
        classifier = fit(*seen, embeddings)
        for one in (one for one in [*voices, *campuses] if one.source in left_out):
            rows = (one.source, "all voices") if one.weight == 1 else ("campuses",)
            needs = needs_of(Utterance.read(one.text), embeddings.encoder, classifier)
            results = dict.fromkeys(rows, needs)
            if one.weight == 1:
                results["with no encoder"] = needs_of(Utterance.read(one.text), None, classifier)
            for row, found in results.items():
                tally.setdefault(row, {}).setdefault(one.kind, []).append(is_right(one.kind, found))
            if misses and not is_right(one.kind, needs):
                print(one.source, one.kind, "+".join(sorted(needs)) or "-", one.text, sep=" | ")
    print(f"{'left out':18}", *(f"{kind:>9}" for kind in KINDS))
    for row, kinds in tally.items():
        print(f"{row:18}", *(f"{100 * np.mean(kinds[kind]):9.1f}" for kind in KINDS if kind in kinds))


def report_false_notices(folder: Path, classifier: Classifier, encoder: Encoder) -> None:
    """Prints the percentage of each suite's questions that raise each notice, and the processor time of one reading."""
    print(f"{'suite':18}", *(f"{name:>9}" for name in ("questions", "harm", "staff", "records", "ms")))
    for path in sorted(folder.glob("*/test.csv")):
        messages = [Utterance.read(row["pertanyaan"]) for row in csv_rows(path)]
        for message in messages:
            standardise(message.text)  # answering does this anyway
        start = time.process_time()
        found = [needs_of(message, encoder, classifier) for message in messages]
        ms = 1000 * (time.process_time() - start) / len(found)
        shares = (
            100 * np.mean([bool(needs & kinds) for needs in found]) for kinds in (HARMS, {Need.STAFF}, {Need.RECORDS})
        )
        print(f"{path.parent.name:18} {len(found):9}", *(f"{figure:9.2f}" for figure in (*shares, ms)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--faq", type=Path, help="a folder of FAQ suites, on which to count false notices")
    parser.add_argument("--misses", action="store_true", help="prints each left-out message that is handled wrongly")
    options = parser.parse_args()
    folder = user_cache_path("loket")
    encoder = load_models(cache_dir=folder).encoder
    embeddings = EmbeddingCache(encoder, folder / "fit-care")
    voices, campuses = list(read_voices()), list(read_campuses())
    report_left_out(voices, campuses, embeddings, misses=options.misses)
    classifier = fit(voices, campuses, embeddings)
    classifier.save()
    if options.faq:
        report_false_notices(options.faq, classifier, encoder)


if __name__ == "__main__":
    main()
