"""Fits the classifier that notices a student who needs a person, and saves it in nlu/care.

    python -m benchmarks.fit_care [--left-out] [--faq FOLDER] [--misses]

It learns from the voices in benchmarks/care, with the practice campuses' questions as ordinary messages. The voices in
benchmarks/care/held_out and the suites in --faq are only measured.
"""

import argparse
import random
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from benchmarks.suites import DIALOGUES, JUDGE_CAMPUSES, PRACTICE, csv_rows
from nlu.care.classifier import Need, NeedClassifier
from nlu.care.features import CUE, PIECE, features_of, scale_of
from nlu.care.needs import HARMS, needs_of, sentence_of
from nlu.care.patterns import asks_for_records, says_violence
from nlu.dialogue.utterance import Utterance
from nlu.models.embedding_cache import EmbeddingCache
from nlu.models.loading import load_models
from nlu.models.protocols import Encoder, Matrix
from nlu.models.provenance import default_models
from nlu.text.analyser import standardise
from nlu.text.tokens import tokenise

VOICES = Path(__file__).with_name("care")
CAMPUSES = (PRACTICE, JUDGE_CAMPUSES, DIALOGUES)
KINDS = ("ordinary", *Need)
FOLDS = 4
# The campuses' questions are many and easy. Some ask for a person or a record with no label to say so.
CAMPUS_WEIGHT = 0.4
# These voices' ordinary messages are all that shows that talk of something other than a campus need not be of harm.
OFF_TOPIC, OFF_TOPIC_WEIGHT = {"english", "errands", "everyday", "homonyms", "smalltalk"}, 4
VARIANT_WEIGHT = 0.4
UNCUED_SHARE = 0.4  # of a message's words lose their cues in one of its variants
WORDS_C, MEANING_C = 8, 3
# These cues say who, when or how, so they should count beside another and hardly at all alone.
SETTING = {CUE + name for name in "self other abuser wish often now rescue passive fear weary ending badly".split()}
OPENINGS = ("kak", "min,", "halo kak,", "permisi,", "maaf mengganggu,", "assalamualaikum,", "mau tanya,", "jujur")
ENDINGS = ("gimana ya", "harus gimana", "kak", "tolong", "mohon bantuannya", "terima kasih", "dong", "ya min")


@dataclass(frozen=True)
class LabelledMessage:
    """A message with the need that it shows, and how much it counts in the fit."""

    text: str
    kind: str
    source: str  # a voice or a campus
    weight: float = 1.0
    uncued: frozenset[str] = frozenset()


def read_voices(folder: Path = VOICES) -> Iterator[LabelledMessage]:
    """Reads each file of messages, one a line, under headings such as `[danger]`."""
    for path in sorted(folder.glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("["):
                kind = line.strip("[]")
            elif line:
                is_off_topic = kind == "ordinary" and path.stem in OFF_TOPIC
                yield LabelledMessage(line, kind, path.stem, OFF_TOPIC_WEIGHT if is_off_topic else 1)


def read_campuses(voices: Sequence[LabelledMessage]) -> Iterator[LabelledMessage]:
    """Reads the practice questions, but for those that a voice labels or that a pattern takes for a need."""
    labelled = {example.text for example in voices}
    for folder in CAMPUSES:
        for path in sorted(folder.glob("*/*.csv")):
            texts = (row.get("pertanyaan") or row.get("pesan") for row in csv_rows(path))
            for text in dict.fromkeys(filter(None, texts)):
                if text not in labelled and not (says_violence(words := standardise(text)) or asks_for_records(words)):
                    labelled.add(text)
                    yield LabelledMessage(text, "ordinary", path.parent.name, CAMPUS_WEIGHT)


def variants(examples: Sequence[LabelledMessage], questions: Sequence[LabelledMessage]) -> Iterator[LabelledMessage]:
    """Gives each message again with slips and courtesies, with some cues missing, and beside an ordinary question."""
    chance = random.Random(0)
    for example in examples:
        slipped = " ".join(_slip(word, chance) for word in example.text.split())
        yield replace(
            example, text=f"{chance.choice(OPENINGS)} {slipped} {chance.choice(ENDINGS)}", weight=VARIANT_WEIGHT
        )
        uncued = frozenset(token for token in tokenise(example.text) if chance.random() < UNCUED_SHARE)
        yield replace(example, uncued=uncued, weight=VARIANT_WEIGHT)
        if example.kind != Need.RECORDS:
            both = chance.sample([example.text, chance.choice(questions).text], 2)
            yield replace(example, text=". ".join(both), weight=VARIANT_WEIGHT)


def _slip(word: str, chance: random.Random) -> str:
    place = chance.randrange(len(word))
    return word[:place] + word[place + 1 :] if len(word) > 4 and place and chance.random() < 0.15 else word


def fit(
    voices: Sequence[LabelledMessage], campuses: Sequence[LabelledMessage], embeddings: EmbeddingCache
) -> NeedClassifier:
    """Fits both stages: the words on the messages and their variants, and the meaning on the messages alone."""
    examples = [*voices, *campuses, *variants(voices, campuses)]
    described = [features_of(example.text, example.uncued) for example in examples]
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
    return NeedClassifier(rows, by_words, _fit_meaning([*voices, *campuses], embeddings), default_models("encoder"))


def _emphasis(feature: str) -> float:
    """Scales a feature up to penalise it less. A cue holds for many words, so it is trusted more than any one."""
    if feature.startswith(CUE):
        return 0.6 if feature.count(CUE) > 1 else 0.3 if feature in SETTING else 3
    return 0.5 if feature.startswith(PIECE) else 1


def _fit_meaning(examples: Sequence[LabelledMessage], embeddings: EmbeddingCache) -> Matrix:
    """Fits on half-whitened embeddings, so that one penalty suits any encoder, and folds that into the weights."""
    vectors = embeddings.queries([sentence_of(standardise(example.text)) for example in examples])
    mean = vectors.mean(axis=0)
    _, spreads, axes = np.linalg.svd(vectors - mean, full_matrices=False)
    whitening = axes.T / np.sqrt(spreads + 0.01 * spreads[0])
    whitening /= np.linalg.norm((vectors - mean) @ whitening) / np.sqrt(len(vectors))
    fitted = _regress((vectors - mean) @ whitening, examples, MEANING_C)
    weights = whitening @ fitted[:-1]
    return np.vstack([weights, fitted[-1] - mean @ weights]).astype(np.float32)


def _regress(inputs: Matrix | csr_matrix, examples: Sequence[LabelledMessage], c: float) -> Matrix:
    kinds, weights = [KINDS.index(one.kind) for one in examples], [one.weight for one in examples]
    model = LogisticRegression(C=c, max_iter=500, tol=3e-5).fit(inputs, kinds, sample_weight=weights)
    return np.vstack([model.coef_.T, model.intercept_]).astype(np.float32)


def is_right(kind: str, needs: frozenset[Need]) -> bool:
    """Whether a message got the right notice. A look-alike must get no notice of harm and no offer of a person."""
    return kind in needs if kind in Need.__members__.values() else needs <= {Need.RECORDS}


def judged(
    examples: Iterable[LabelledMessage], classifier: NeedClassifier, encoder: Encoder, *, misses: bool
) -> Iterator[tuple[str, str, bool]]:
    """Gives the table's rows that each message counts in, with its kind and whether it is handled rightly."""
    for one in examples:
        message = Utterance.read(one.text)
        needs = needs_of(message, encoder, classifier)
        if misses and not is_right(one.kind, needs):
            print(one.source, one.kind, "+".join(sorted(needs)) or "-", one.text, sep=" | ")
        if one.weight == CAMPUS_WEIGHT:
            yield "practice questions", one.kind, is_right(one.kind, needs)
        else:
            yield from ((row, one.kind, is_right(one.kind, needs)) for row in (one.source, "all voices"))
            yield "with no encoder", one.kind, is_right(one.kind, needs_of(message, None, classifier))


def judged_left_out(
    voices: list[LabelledMessage], campuses: list[LabelledMessage], embeddings: EmbeddingCache, *, misses: bool
) -> Iterator[tuple[str, str, bool]]:
    """Judges each message by a classifier that has not seen its voice or campus."""
    sources = list(dict.fromkeys(example.source for example in [*voices, *campuses]))
    for fold in range(FOLDS):
        left_out = sources[fold::FOLDS]
        seen_voices = [one for one in voices if one.source not in left_out]
        seen_campuses = [one for one in campuses if one.source not in left_out]
        unseen = (one for one in [*voices, *campuses] if one.source in left_out)
        yield from judged(unseen, fit(seen_voices, seen_campuses, embeddings), embeddings.encoder, misses=misses)


def print_table(title: str, results: Iterable[tuple[str, str, bool]]) -> None:
    """Prints the percentage of each kind that is handled rightly."""
    tally: dict[str, dict[str, list[bool]]] = {}
    for row, kind, is_handled in results:
        tally.setdefault(row, {}).setdefault(kind, []).append(is_handled)
    print(f"{title:18}", *(f"{kind:>9}" for kind in KINDS))
    for row, kinds in sorted(tally.items()):
        print(f"{row:18}", *(f"{100 * np.mean(kinds[kind]):9.1f}" if kind in kinds else " " * 9 for kind in KINDS))


def report_false_notices(folder: Path, classifier: NeedClassifier, encoder: Encoder) -> None:
    """Prints the percentage of each suite's questions that raise each notice, and the processor time of one reading."""
    print(f"{'suite':18}", *(f"{name:>9}" for name in ("questions", "harm", "staff", "records", "ms")))
    noticed: list[bool] = []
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
        noticed += map(bool, found)
    print(f"Any notice: {sum(noticed)} of {len(noticed)} questions, or {100 * np.mean(noticed):.2f}%")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--left-out", action="store_true", help="also fits with each voice left out, and judges it")
    parser.add_argument("--faq", type=Path, help="a folder of FAQ suites, on which to count false notices")
    parser.add_argument("--misses", action="store_true", help="prints each left-out message that is handled wrongly")
    options = parser.parse_args()
    folder = user_cache_path("loket")
    encoder = load_models(cache_dir=folder).encoder
    embeddings = EmbeddingCache(encoder, folder / "fit-care")
    voices = list(read_voices())
    campuses = list(read_campuses(voices))
    if options.left_out:
        print_table("left out", judged_left_out(voices, campuses, embeddings, misses=options.misses))
    classifier = fit(voices, campuses, embeddings)
    classifier.save()
    print_table("held out", judged(read_voices(VOICES / "held_out"), classifier, encoder, misses=False))
    if options.faq:
        report_false_notices(options.faq, classifier, encoder)


if __name__ == "__main__":
    main()
