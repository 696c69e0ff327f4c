"""Plays dialogues about the practice documents to the whole bot. Nothing is fitted on these dialogues.

    python -m benchmarks.document_dialogues

A reply is right if it holds the labelled phrase. The student taps an offered section that holds it.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from benchmarks.retrieval_sources import PRACTICE_DOCUMENTS, ArticleQuestion
from benchmarks.suites import csv_rows
from bot.answering.building import Builder
from bot.answering.live_base import LiveBase
from bot.answering.resources import Runtime
from bot.conversation.events import Conversation, Tapped, Written
from bot.conversation.turn import take_turn
from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import ARTICLES
from knowledge_base.delivery.messages import Address, Tap, Verb
from knowledge_base.formats.articles.reading import read_articles
from knowledge_base.storage.database import Database
from nlu.models.embedding_cache import EmbeddingCache
from nlu.models.loading import load_models

GROUPS = {"awal": "new", "ganti": "new", "tidak_ada": "no answer"}  # the other kinds lean on earlier turns


@dataclass(frozen=True)
class TurnResult:
    """How the bot did on one turn. It is reached if the right text was sent or offered."""

    kind: str
    is_sent: bool
    is_right: bool
    is_reached: bool


def played(suite: Path, runtime: Runtime) -> Iterator[TurnResult]:
    """Plays a suite's dialogues to a base of its documents, and yields how each turn went."""
    with TemporaryDirectory() as folder, closing(Database.open_file(Path(folder) / "loket.db")) as database:
        with editing(database, author="benchmark", summary=suite.name) as edit:
            edit.put(ARTICLES, read_articles(sorted((suite / "files").iterdir())).articles)
        live_base = LiveBase.on(database, Builder(runtime))
        for row in csv_rows(suite / "dialogs.csv"):
            conversation = Conversation(Address("benchmark", row["dialog"]), row["dialog"])
            reply = take_turn(live_base, conversation, Written.typed(row["pesan"])).reply
            question = ArticleQuestion(row["pesan"], phrases=row["harus"])
            offered = zip(reply.choices, reply.sections, strict=True)
            tapped = next((choice.id for choice, text in offered if question.is_answered_by("", text)), None)
            if tapped:
                take_turn(live_base, conversation, Tapped(Tap(Verb.CHOOSE, key=tapped)))
            is_right = reply.is_answer and question.is_answered_by("", reply.text)
            if row["jenis"] != "potongan":
                yield TurnResult(row["jenis"], reply.is_answer, is_right, is_right or bool(tapped))


def main() -> None:
    cache = user_cache_path("loket")
    models = load_models(cache_dir=cache)
    runtime, groups = Runtime(models, EmbeddingCache(models.encoder, cache / "fit-dialogue")), defaultdict(list)
    for path in sorted(PRACTICE_DOCUMENTS.glob("*/dialogs.csv")):
        for result in played(path.parent, runtime):
            groups[GROUPS.get(result.kind, "leaning")].append(result)
    print(f"{'':10}  turns  direct   reach   wrong")
    for name, own in groups.items():
        counts = zip(*((one.is_right, one.is_reached, one.is_sent and not one.is_right) for one in own), strict=True)
        print(f"{name:10}{len(own):7}", *(f"{100 * sum(flags) / len(own):7.1f}" for flags in counts))


if __name__ == "__main__":
    main()
