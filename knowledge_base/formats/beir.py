"""Reads a folder in the BEIR layout: queries.jsonl, a table of judgements, and perhaps corpus.jsonl."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from knowledge_base.errors import LoketError
from knowledge_base.formats.articles.reading import read_articles
from knowledge_base.formats.files import File
from knowledge_base.formats.notices import Kind, Refused
from knowledge_base.formats.sheets import Cells, headed_sheet, header_key
from knowledge_base.formats.structured import as_text, laid_out_as, load_json, numbered_lines
from knowledge_base.records import Article

_WHOLE = "qrels.tsv"
_SPLITS = ("qrels/test.tsv", "qrels/dev.tsv")
_COLUMNS = ("queryid", "corpusid", "score")
_QRELS_FORMAT = "query-id, corpus-id, score (a whole number)"


@dataclass(frozen=True)
class JudgedQuery:
    """A test query, with how relevant each judged article is to it."""

    text: str
    grades: dict[str, int]  # by article id

    @property
    def relevant(self) -> frozenset[str]:
        """The ids of the articles that answer the query, of which there may be none."""
        return frozenset(id for id, grade in self.grades.items() if grade > 0)


def read_judged(folder: Path) -> list[JudgedQuery]:
    """Reads a folder's queries and their judgements.

    A query that qrels.tsv leaves out has no answer, but one that qrels/ leaves out belongs to another split.
    """
    name = next((name for name in (_WHOLE, *_SPLITS) if (folder / name).is_file()), None)
    if name is None:
        raise LoketError(f"{folder} is not in the BEIR layout: it has no {_WHOLE} or {_SPLITS[0]}.")
    queries = _queries(File.read(folder / "queries.jsonl"))
    for query, article, grade in _judgements(File.read(folder / name, name)):
        if query not in queries:
            raise LoketError(f"{name} judges the query {query}, which is not in queries.jsonl.")
        if queries[query].grades.setdefault(article, grade) != grade:
            raise LoketError(f"{name} gives {article} two scores for the query {query}.")
    if not any(query.relevant for query in queries.values()):
        raise LoketError(f"{name} marks no article as relevant.")
    return [query for query in queries.values() if query.grades or name == _WHOLE]


def read_corpus(folder: Path) -> tuple[Article, ...]:
    """Reads a folder's articles. There are none if its queries are about the base's own articles."""
    if not (path := folder / "corpus.jsonl").exists():
        return ()
    reading = read_articles([path])
    if reading.refused:
        raise Refused(reading.refused)
    return tuple({article.id: article for article in reading.articles}.values())


def check_judged_articles(queries: Iterable[JudgedQuery], articles: Iterable[Article]) -> None:
    """Refuses queries if most of their articles are missing.

    A few may be, as in published sets: they count as not found.
    """
    wanted = {id for query in queries for id in query.relevant}
    if 2 * len(missing := wanted - {article.id for article in articles}) > len(wanted):
        raise LoketError(
            f"{len(missing)} of the {len(wanted)} relevant articles are missing, such as {min(missing)}. "
            "Check the ids, or add the corpus with `loket articles add`."
        )


def _queries(file: File) -> dict[str, JudgedQuery]:
    queries: dict[str, JudgedQuery] = {}
    for place, line in numbered_lines(file):
        with laid_out_as('{"_id": …, "text": …}', place):
            record = {header_key(key): value for key, value in load_json(line, place).items()}
            id, text = as_text(record["id"]), as_text(record["text"])
        if not text:
            raise LoketError(f"The query {id} in {file.name} has no text.")
        if queries.setdefault(id, JudgedQuery(text, {})).text != text:
            raise LoketError(f"{file.name} has two queries with the id {id}.")
    return queries


def _judgements(file: File) -> Iterator[tuple[str, str, int]]:
    if not (sheet := headed_sheet(file, _is_header)):
        raise file.place.refusal(Kind.BAD_SHAPE, format=_QRELS_FORMAT)
    keys = [header_key(name) for name in sheet.rows[0][1]]
    for number, cells in sheet.below(0):
        query, article, score = (cells[keys.index(name)] for name in _COLUMNS)
        with laid_out_as(_QRELS_FORMAT, sheet.place(number)):
            if not (grade := float(score.replace(",", "."))).is_integer():
                raise ValueError(score)
        yield query, article, int(grade)


def _is_header(cells: Cells) -> bool:
    return set(map(header_key, cells)) >= set(_COLUMNS)
