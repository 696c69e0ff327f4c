"""Compares the labels that Loket chooses for its "did you mean" buttons with each entry's first phrasing.

    python -m benchmarks.labels [--show] [FOLDER_OF_FAQ_SUITES]

With no folder it reads the practice campuses, in about a minute. None of their entries has a title.
"""

import argparse
import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from operator import attrgetter
from pathlib import Path

from platformdirs import user_cache_path

from benchmarks.suites import PRACTICE, Question, Suite, read_suites
from bot.answering.labels.choosing import Offer, labels_for
from bot.answering.labels.cutting import told_apart
from bot.office.texts import Texts
from knowledge_base.markup import shorten
from knowledge_base.records import Entry
from nlu.matching.matcher import HybridMatcher
from nlu.models.embedding_cache import EmbeddingCache
from nlu.models.loading import Models, load_models
from nlu.models.protocols import Encoder
from nlu.text import word_lists
from nlu.text.analyser import Analyser, content_stems, standardise
from nlu.text.stemming import root_words
from nlu.text.stop_words import FILLERS, QUESTION_WORDS
from nlu.text.tokens import tokenise

_NARROWEST = 17  # what WhatsApp's button leaves after a choice's number


@dataclass(frozen=True)
class Menu:
    """The choices that one question is offered, labelled by first phrasing and as Loket chooses."""

    question: Question
    ids: list[str]
    first: list[str]
    chosen: list[str]
    ms: float


def menus(suite: Suite, models: Models) -> Iterator[Menu]:
    """Yields the menu of each test question that gets choices."""
    embeddings = EmbeddingCache(models.encoder, None)
    matcher = HybridMatcher.build(suite.topics, analyser=Analyser(), embeddings=embeddings, judge=models.judge)
    entries = {one.id: Entry(id=one.id, phrasings=one.phrasings, answer=one.answer) for one in suite.topics}
    for question in suite.questions:
        if (match := matcher.match(question.text)).offers and not match.is_sure:
            start = time.thread_time()
            offers = [Offer(entries[one.id], entries[one.id].answer, one.phrasing) for one in match.offers]
            chosen = labels_for(offers, match.normalised, also=Texts().label_also)
            ms = 1000 * (time.thread_time() - start)
            yield Menu(question, [one.entry.id for one in offers], [one.entry.title for one in offers], chosen, ms)


def figures(found: Sequence[Menu], labels_of: Callable[[Menu], list[str]], encoder: Encoder) -> dict[str, float]:
    """Measures one way of labelling, in percent. The sentence encoder stands in for a student who picks a label."""
    embed = cache(lambda text: encoder.encode_query(" ".join(standardise(text))))
    chatty = {form for _, forms in word_lists.pairs("chat_spellings") for form in forms} - root_words() | FILLERS
    counted: dict[str, list[float]] = defaultdict(list)
    for menu in found:
        question, labels = menu.question, dict(zip(menu.ids, labels_of(menu), strict=True))
        cosines = {id: float(embed(label) @ embed(question.text)) for id, label in labels.items()}
        counted["labels with chat spelling"] += [not chatty.isdisjoint(tokenise(one)) for one in labels.values()]
        if question.id not in labels:
            counted["best cosine, where no entry is right"].append(max(cosines.values()))
            continue
        stems = (
            set(content_stems(standardise(text))) - QUESTION_WORDS for text in (question.text, labels[question.id])
        )
        counted["right label has a word of the question"].append(bool(set.intersection(*stems)))
        if len(labels) > 1:
            counted["right label is the closest in meaning"].append(cosines[question.id] == max(cosines.values()))
    return {f"{name} (of {len(values)})": 100 * statistics.mean(values) for name, values in sorted(counted.items())}


def report(found: Sequence[Menu], encoder: Encoder) -> None:
    """Prints both ways of labelling side by side, and the time that choosing takes."""
    before, after = (figures(found, attrgetter(kind), encoder) for kind in ("first", "chosen"))
    print(f"{len(found)} menus; first phrasing -> chosen label")
    for name in before:
        print(f"{name}: {before[name]:.1f} -> {after[name]:.1f}")
    alike = (
        sum(len({shorten(label, _NARROWEST).casefold() for label in labels}) < len(labels) for labels in shown)
        for shown in ([menu.first for menu in found], [told_apart(menu.chosen, _NARROWEST) for menu in found])
    )
    print(f"menus with two labels alike in {_NARROWEST} characters:", " -> ".join(map(str, alike)))
    *_, p99 = statistics.quantiles([menu.ms for menu in found], n=100)
    print(f"CPU for one menu's labels: median {statistics.median(menu.ms for menu in found):.2f} ms, p99 {p99:.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("suites", type=Path, nargs="?", default=PRACTICE)
    parser.add_argument("--show", action="store_true", help="prints every menu, with * before the right entry")
    options = parser.parse_args()
    models = load_models(cache_dir=user_cache_path("loket"))
    found = [menu for suite in read_suites(options.suites) for menu in menus(suite, models)]
    for menu in found if options.show else ():
        marked = ("*" * (id == menu.question.id) + label for id, label in zip(menu.ids, menu.chosen, strict=True))
        print(menu.question.text, "->", " | ".join(marked))
    report(found, models.encoder)


if __name__ == "__main__":
    main()
