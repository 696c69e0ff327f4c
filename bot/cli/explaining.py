"""Writes a reply's explanation as lines to print, for `loket ask --explain`."""

from collections.abc import Iterator

from bot.answering.cascade import Cascade
from bot.answering.reply import Reply
from bot.quality.explaining.explanation import explain
from bot.quality.explaining.sentences import percent
from knowledge_base.formats.notices import Language


def explanation(cascade: Cascade, reply: Reply) -> str:
    """Explains each part of a reply."""
    return "\n\n".join("\n".join(_lines(cascade, part)) for part in reply.parts)


def _lines(cascade: Cascade, reply: Reply) -> Iterator[str]:
    said = explain(cascade, reply)
    if reply.match.normalised:
        yield f"Normalised: {reply.match.normalised}"
    if said.categories:
        yield "Categories: " + ", ".join(f"{name} {percent(share)}" for name, share in said.categories)
    if said.reading:
        yield "Reading:"
        yield from (f"  {one.worded(Language.ENGLISH)}" for one in said.reading)
    if reply.match.candidates:
        yield "Nearest phrasings:"
    remarks = {one.candidate.id: one.remarks for one in said.considered}
    for found in reply.match.candidates:
        yield f"  {percent(found.probability):>4}  cosine {found.cosine:.2f}  {found.id}: {found.phrasing}"
        yield from (f"        {one.worded(Language.ENGLISH)}" for one in remarks.get(found.id, ()))
    if reply.article_confidence is not None:
        yield f"Best excerpt: {percent(reply.article_confidence)}"
    yield f"Decision: {reply.outcome}, because {', and '.join(one.worded(Language.ENGLISH) for one in said.reasons)}."
    yield from (f"Next: {one.worded(Language.ENGLISH)}" for one in said.next_steps)
