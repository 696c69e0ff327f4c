"""Finds the stored document that one under another name may be a new edition of."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from knowledge_base.records import Article

_CROWD = 20  # a run of words in more documents than this is a letterhead
_SHARE = 0.6
_FEWEST_RUNS = 5
# What people add to the name of a new version. A year or a bare number is not among them: both intakes' fees may hold.
_VERSION = re.compile(
    r"\(\d\d?\)|(?<![a-z])(?:(?:rev|revisi|revised|final|fix|baru|terbaru|new|updated?|copy|salinan|edit)"
    r"(?:[ _-]?\d\d?)?|v(?:ersi)?[ _-]?\d\d?(?:\.\d)?)(?![a-z\d])"
)


def is_file(article: Article) -> bool:
    """A whole document, known by its file's name."""
    return article.id == article.source and not article.id.startswith(("http://", "https://"))


def is_renamed(one: Article, other: Article) -> bool:
    """Whether they differ in name as "panduan.docx" and "Panduan_revisi2 (1).pdf" do."""
    first, second = (
        re.findall(r"[^\W_]+", _VERSION.sub(" ", str(PurePosixPath(article.id.casefold()).with_suffix(""))))
        for article in (one, other)
    )
    return first == second


def lookalikes(arriving: Sequence[Article], others: Sequence[Article]) -> Iterator[tuple[Article, Article]]:
    """Each pair of one arriving and one other file that have most of their wording in common, figures aside."""
    holders, sizes = defaultdict(list), []
    for index, article in enumerate(arriving):
        runs = _runs(article)
        sizes.append(len(runs))
        for run in runs:
            holders[run].append(index)
    for other in others if holders else ():
        runs = _runs(other)
        shared = Counter(
            index for run in runs & holders.keys() if len(holders[run]) <= _CROWD for index in holders[run]
        )
        for index, count in sorted(shared.items()):
            if count >= max(_FEWEST_RUNS, _SHARE * (len(runs) + sizes[index]) / 2) and arriving[index].id != other.id:
                yield arriving[index], other


def _runs(article: Article) -> set[int]:
    words = re.findall(r"[^\W\d]+", article.text.casefold()) if is_file(article) else []
    return set(map(hash, zip(words, words[1:], words[2:], strict=False)))
