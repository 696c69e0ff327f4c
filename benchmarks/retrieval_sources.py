"""The articles and labelled questions that retrieval is fitted and measured on."""

import random
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.suites import PRACTICE, csv_rows, read_suite, read_suites
from bot.sample import ARTICLES_FILE
from knowledge_base.formats.articles.reading import read_articles
from knowledge_base.formats.beir import read_corpus, read_judged
from knowledge_base.records import Article
from retrieval.structure.sections import Document

PRACTICE_DOCUMENTS = Path(__file__).with_name("documents")
# A suite in DATA that is measured and never fitted on.
HELD_OUT = "unib"
MOST_JOINED = 8


@dataclass(frozen=True)
class ArticleQuestion:
    """A question about articles.

    It is judged by the articles that answer it, or by phrases that the reply must hold. With neither, nothing answers
    it.
    """

    text: str
    articles: frozenset[str] = frozenset()
    phrases: str = ""  # alternatives between " | ", each of them phrases between " & "

    @property
    def is_answerable(self) -> bool:
        return bool(self.articles or self.phrases)

    def is_answered_by(self, article: str, text: str) -> bool:
        """Whether a quote from an article is right. Case, punctuation and a row's column names make no difference."""
        said = _squeezed(text) + " " + _squeezed(re.sub(r"[;\n] ?[^;:\n]{1,60}: ", " ", text))
        alternatives = (one.split(" & ") for one in self.phrases.split(" | ") if one)
        return article in self.articles or any(all(_squeezed(p) in said for p in phrases) for phrases in alternatives)


@dataclass(frozen=True)
class Base:
    """Articles and the questions put to them. Several bases may make up one source."""

    source: str
    documents: list[Document]
    questions: list[ArticleQuestion]


def document_suites(folder: Path) -> Iterator[Base]:
    """Reads the suites in a folder. Each has its documents in files/, and questions.csv."""
    for suite in sorted(path.parent for path in folder.glob("*/questions.csv")):
        questions = [
            ArticleQuestion(row["pertanyaan"], phrases=row["harus"]) for row in csv_rows(suite / "questions.csv")
        ]
        yield Base(suite.name, _documents(read_articles(sorted((suite / "files").iterdir())).articles), questions)


def article_suites(data: Path) -> Iterator[Base]:
    """Reads the public suites, and makes others from the sample articles and the practice campuses."""
    wikipedia, health = _judged(data / "articles/tydi-id"), _judged(data / "articles/covid-id")
    yield from (wikipedia, _joined(wikipedia), health)
    sample = _documents(read_articles([ARTICLES_FILE]).articles)
    slang = [
        ArticleQuestion(row["question"], frozenset(f"contoh-covid-{name}" for name in row["articles"].split()))
        for row in csv_rows(Path(__file__).with_name("sample_article_questions.csv"))
    ]
    yield Base("sample", sample, slang)

    # A practice campus's answers stand in for a small base of short articles, every other one with titles.
    strays: list[ArticleQuestion] = []
    for number, suite in enumerate(read_suites(PRACTICE)):
        base = [Document(topic.id, topic.phrasings[0] if number % 2 else "", topic.answer) for topic in suite.topics]
        yield Base(
            "campuses", base, [ArticleQuestion(one.text, frozenset({one.id} - {""})) for one in suite.questions[::8]]
        )
        strays += [ArticleQuestion(one.text) for one in suite.questions[::24]]

    # Campus questions put to health articles have no answer. The public ones are measured and never fitted.
    public = {question.text for folder in data.glob("faq/campus-*") for question in read_suite(folder).questions}
    for base in (health.documents, sample):
        yield Base("strays", base, strays)
        yield Base("public strays", base, [ArticleQuestion(text) for text in sorted(public)[::4]])


def _documents(articles: Iterable[Article]) -> list[Document]:
    return [Document(article.id, article.title, article.text) for article in articles]


def _judged(suite: Path) -> Base:
    questions = [ArticleQuestion(query.text, frozenset(query.relevant)) for query in read_judged(suite)]
    return Base(suite.name, _documents(read_corpus(suite)), questions)


def _joined(base: Base) -> Base:
    """Joins passages into longer articles, as in news.

    In the other sources the right article is nearly always a short one, and weights fitted on them alone learn that.
    """
    draw, left = random.Random(0), list(base.documents)
    draw.shuffle(left)
    documents, article_of = [], {}
    while left:
        passages = [left.pop() for _ in range(min(draw.randint(1, MOST_JOINED), len(left)))]
        documents.append(Document(passages[0].id, "", "\n\n".join(passage.text for passage in passages)))
        article_of |= {passage.id: passages[0].id for passage in passages}
    questions = [
        ArticleQuestion(one.text, frozenset(map(article_of.__getitem__, one.articles))) for one in base.questions
    ]
    return Base("long articles", documents, questions[::3])


def _squeezed(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))
