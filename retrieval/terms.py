"""The terms that keyword search compares: the stems of the words that carry a topic."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache

from nlu.text.concepts import Role, thesaurus
from nlu.text.stop_words import STOP_WORDS

# These say what kind of answer is wanted, which is the reranker's business. Statements seldom hold them, so BM25
# would take them for rare and telling words.
_ASKING = """
    apa bagaimana bagaimanakah berapa berapakah darimana darimanakah dimaksud dimanakah kapan kapankah kemanakah kenapa
    maksud mana manakah mengapa seberapa siapa siapakah are does how is of the what when where which why
"""

NO_TOPIC = STOP_WORDS | frozenset(_ASKING.split())

# These frame a question in speech, and an answer need not repeat them.
FRAMING = frozenset("""
    aku banget bakal belum benar biar cuma dulu gue hanya jadi kena kira lagi langsung masih misal misalnya nanti
    paling pas per pernah punya saja sama sampai sebenarnya sekali sendiri sudah terus tetap tidak
""".split())  # fmt: skip


def topic_words(words: Iterable[str]) -> list[str]:
    """Drops stop words and question words."""
    return [word for word in words if word not in NO_TOPIC]


@lru_cache(maxsize=4096)
def related_terms(concepts: frozenset[str]) -> frozenset[str]:
    """Gives the stems of the thesaurus's single words for these concepts."""
    return frozenset(root for concept in concepts for root in _members().get(concept, ()))


@cache
def _members() -> dict[str, list[str]]:
    """Maps each concept to its terms of one word. Ways of asking, such as "cara" and "prosedur", name no topic."""
    members = defaultdict(list)
    for roots, concepts in thesaurus().by_stems.meanings.items():
        for concept in concepts:
            if len(roots) == 1 and thesaurus().roles[concept] is not Role.ASKING:
                members[concept].append(roots[0])
    return dict(members)
