"""FAQ suites (a base.csv and a test.csv), and seeded variations on them."""

import csv
import random
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from knowledge_base.formats.answers import clean_answer
from knowledge_base.markup import unmarked
from nlu.matching.match import Topic
from nlu.text.analyser import standardise
from nlu.text.concepts import Role, thesaurus
from nlu.text.stemming import stem
from nlu.text.stop_words import ENGLISH_STOP_WORDS, STOP_WORDS

PRACTICE = Path(__file__).with_name("campuses")
JUDGE_CAMPUSES = Path(__file__).with_name("judge_campuses")
DIALOGUES = Path(__file__).with_name("dialogues")
# These are kept from the judge's training, to measure it and to fit the confidence on.
UNTAUGHT = {"asrama-fasilitas", "fakultas-hukum", "koreksi-pddikti", "riset-pkm", "ujian-jadwal"}
_LONG_ENDINGS = (
    "pada sistem pelayanan terpadu satu pintu tingkat universitas",
    "menurut ketetapan terbaru badan penyelenggara pendidikan tinggi",
    "bagi peserta skema pembelajaran kemitraan wilayah timur",
    "dalam rangka program percepatan mutu unggulan berkelanjutan",
)
_QUESTION_WORDS = {"apa", "bagaimana", "berapa", "kapan", "kenapa", "siapa"}


@dataclass(frozen=True)
class Question:
    """A test question, with the entry that answers it."""

    text: str
    id: str  # of the right entry, or empty
    kind: str  # in, near or far


@dataclass(frozen=True)
class Suite:
    """A base of entries, and the questions that test it."""

    name: str
    topics: list[Topic]
    questions: list[Question]


def read_topics(folder: Path) -> list[Topic]:
    """Reads a folder's base.csv."""
    rows = defaultdict(list)
    for row in csv_rows(folder / "base.csv"):
        rows[row["id"]].append(row)
    return [
        Topic(
            id,
            tuple(row["pertanyaan"] for row in own),
            unmarked(clean_answer(own[0]["jawaban"])),
            own[0]["kategori"] or None,
        )
        for id, own in rows.items()
    ]


def read_suite(folder: Path) -> Suite:
    """Reads a folder's base.csv and test.csv."""
    questions = [Question(row["pertanyaan"], row["id"], row["jenis"]) for row in csv_rows(folder / "test.csv")]
    return Suite(folder.name, read_topics(folder), questions)


def read_suites(folder: Path) -> list[Suite]:
    """Reads every suite in a folder, by name."""
    return [read_suite(base.parent) for base in sorted(folder.glob("*/base.csv"))]


def judge_campuses(*, taught: bool) -> list[Suite]:
    """Reads the campuses that the judge is trained on, or the rest."""
    return [suite for suite in read_suites(JUDGE_CAMPUSES) if (suite.name not in UNTAUGHT) == taught]


def dialogue_openings() -> list[Suite]:
    """Reads the dialogues' campuses as suites, of the messages that open a dialogue or change its subject."""
    suites = []
    for path in sorted(DIALOGUES.glob("*/dialogs.csv")):
        rows = [row for row in csv_rows(path) if row["jenis"] in ("awal", "ganti") and row["id"]]
        questions = [Question(row["pesan"], row["id"], "in") for row in rows]
        suites.append(Suite(path.parent.name, read_topics(path.parent), questions))
    return suites


def shrunk(suite: Suite, chance: random.Random, *, entries: int, phrasings: int, categories: bool) -> Suite:
    """Makes a smaller base. Dropped phrasings become questions, and dropped entries' questions have no answer."""
    pool = {topic.id: list(topic.phrasings) for topic in suite.topics}
    topics = [
        replace(
            topic,
            phrasings=tuple(chance.sample(topic.phrasings, min(phrasings, len(topic.phrasings)))),
            category=topic.category if categories else None,
        )
        for topic in chance.sample(suite.topics, min(entries, len(suite.topics)))
    ]
    kept, stored = {topic.id for topic in topics}, {text for topic in topics for text in topic.phrasings}
    spare = [Question(text, id, "in") for id, texts in pool.items() for text in texts[:10] if text not in stored]
    questions = [
        question if question.id in kept or not question.id else Question(question.text, "", "near")
        for question in [*suite.questions, *spare]
    ]
    return Suite(suite.name, topics, questions)


def with_family(suite: Suite, chance: random.Random) -> Suite:
    """Ends half of the entries' phrasings with the same long words, and most of their questions too."""
    ending = chance.choice(_LONG_ENDINGS)
    members = {topic.id for topic in suite.topics[::2]}

    def ended(text: str) -> str:
        return f"{text.rstrip('?. ')} {ending}"

    topics = [
        replace(one, phrasings=tuple(map(ended, one.phrasings))) if one.id in members else one for one in suite.topics
    ]
    shares = {"in": 0.7, "near": 0.35}
    questions = [
        replace(one, text=ended(one.text))
        if one.id in {"", *members} and chance.random() < shares.get(one.kind, 0)
        else one
        for one in suite.questions
    ]
    return Suite(suite.name, topics, questions)


def with_typo(text: str, chance: random.Random) -> str:
    """Drops, doubles or swaps one letter, or drops one space."""
    place = chance.randrange(1, max(len(text), 2))
    before, letter, after = text[:place], text[place : place + 1], text[place + 1 :]
    return before + chance.choice([after, letter * 2 + after, after[:1] + letter + after[1:]])


def echo(text: str, chance: random.Random) -> str | None:
    """Retypes a question as students do, with its question word moved to the end or its small words dropped."""
    words = list(standardise(text))
    if words and words[0] in _QUESTION_WORDS and chance.random() < 0.7:
        words = [*words[1:], words[0]]
    kept = tuple(word for word in words if word not in STOP_WORDS or chance.random() < 0.4)
    return " ".join(kept) if kept and kept != standardise(text) else None


def near_miss(text: str, topic: Topic, chance: random.Random) -> str | None:
    """Exchanges one telling word of a question for a neighbour in the thesaurus, or adds such a word.

    Students do ask these ("lupa password wifi", of a base that has only the portal's), and suites hold few of them.
    """
    words, roles = list(standardise(text)), thesaurus().roles
    found = thesaurus().concepts(tuple(words), tuple(map(stem, words)))
    telling = [place for place, concepts in enumerate(found) if any(roles[name] >= Role.ACTION for name in concepts)]
    if not telling or not ENGLISH_STOP_WORDS.isdisjoint(words):
        return None
    place, names = chance.choice(telling), list(roles)
    start = names.index(min(found[place]))
    nearby = names[max(start - 12, 0) : start + 13]
    is_added = chance.random() < 0.3 and roles[names[start]] is Role.SUBJECT
    pool = nearby if not is_added or chance.random() < 0.7 else names
    other = chance.choice([name for name in pool if roles[name] >= Role.ACTION])
    own = standardise(" ".join([*topic.phrasings, topic.answer, text]))
    stems = tuple(map(stem, own))
    if other in set().union(*thesaurus().concepts(own, stems)) or set(stems) >= set(map(stem, other.split())):
        return None
    term = [index for index, concepts in enumerate(found) if concepts == found[place]]
    words[term[0] : term[0] if is_added else term[-1] + 1] = [other]
    return " ".join(words)


def csv_rows(path: Path) -> list[dict[str, str]]:
    """Reads a CSV file's rows, each keyed by the header."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
