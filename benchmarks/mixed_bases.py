"""Measures the choice between entries and articles, on bases that have both.

    python -m benchmarks.mixed_bases DATA

Each suite of documents is joined to the entries of each of a few FAQ suites, and is asked its own questions and a
share of theirs. A question's label knows only its own suite, so a reply from the other half counts as wrong even if it
would do.
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from platformdirs import user_cache_path

from benchmarks.retrieval_sources import PRACTICE_DOCUMENTS, ArticleQuestion, Base, document_suites
from benchmarks.suites import PRACTICE, Question, Suite, read_suite
from bot.answering.building import Builder
from bot.answering.cascade import Cascade
from bot.answering.reply import Outcome, Reply
from bot.answering.resources import Runtime
from bot.conversation.context import read
from bot.office.clock import now
from knowledge_base.content.snapshot import Snapshot
from knowledge_base.records import Article, Entry
from nlu.models.embedding_cache import EmbeddingCache
from nlu.models.loading import load_models


def joined(builder: Builder, suite: Suite, base: Base) -> Cascade:
    """Builds the bot on a suite's entries and a base's documents."""
    entries = (
        Entry(id=one.id, phrasings=one.phrasings, answer=one.answer, category=one.category) for one in suite.topics
    )
    articles = (Article(id=one.id, title=one.title, text=one.text) for one in base.documents)
    return builder.cascade(Snapshot(entries=tuple(entries), articles=tuple(articles)), now().date())


def replies(cascade: Cascade, text: str) -> dict[str, Reply]:
    """Gives the reply to a question, and the one that it would get if an excerpt's coverage did not count."""
    message = read(text)
    match = cascade.matcher.match(message.text, message.words)
    excerpts = [] if match.is_sure else cascade.articles.likeliest(message.question)
    in_full = [replace(one, coverage=1.0) for one in excerpts]
    return {"shipped": cascade.decide(match, excerpts.copy), "no coverage": cascade.decide(match, in_full.copy)}


def judged(question: Question | ArticleQuestion, reply: Reply) -> tuple[bool, bool, bool]:
    """Says whether the right text was sent, whether it was sent or offered, and whether a wrong quote was sent."""
    if isinstance(question, Question):
        is_right = reply.outcome is Outcome.ANSWER and reply.id == question.id
        is_offered = any(choice.id == question.id for choice in reply.choices)
    else:
        is_right = reply.outcome is Outcome.ARTICLE and question.is_answered_by("", reply.text)
        is_offered = any(question.is_answered_by("", text) for text in reply.sections)
    return is_right, is_right or is_offered, reply.outcome is Outcome.ARTICLE and not is_right


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    data, cache = parser.parse_args().data, user_cache_path("loket")
    models = load_models(cache_dir=cache)
    builder = Builder(Runtime(models, EmbeddingCache(models.encoder, cache / "fit-retrieval")))
    bases = [*document_suites(PRACTICE_DOCUMENTS), *document_suites(data / "documents")]
    results = defaultdict(list)
    for suite in map(read_suite, [data / "faq/campus-1", PRACTICE / "akademik", PRACTICE / "keuangan"]):
        for number, base in enumerate(bases):
            cascade = joined(builder, suite, base)
            own = [one for one in suite.questions if one.id][number :: len(bases)]
            questions: list[Question | ArticleQuestion] = [*own, *(one for one in base.questions if one.is_answerable)]
            for question in questions:
                kind = "entries" if isinstance(question, Question) else "documents"
                for rule, reply in replies(cascade, question.text).items():
                    results[kind, rule].append(judged(question, reply))
    print("asked of  rule          questions  direct   reach  wrong quote")
    for (kind, rule), rows in sorted(results.items()):
        figures = (f"{100 * sum(flags) / len(rows):7.1f}" for flags in zip(*rows, strict=True))
        print(f"{kind:10}{rule:12}{len(rows):11}", *figures)


if __name__ == "__main__":
    main()
