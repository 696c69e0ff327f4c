"""The sections of articles that may answer a missed question, and the entry that an editor drafts from one."""

from bot.answering.cascade import Cascade
from bot.answering.quoting import citation
from bot.office.texts import fill
from bot.quality.review.queue import Cluster
from bot.tickets.wordings import MAX_WORDING
from knowledge_base.content.sources import tied_to
from knowledge_base.markup import plain_text
from knowledge_base.records import Entry, Status
from retrieval.search import Excerpt

_WORTH_A_LOOK = 0.03  # lower than for a student's button, since an editor reads the section before using it


def likely_sections(cascade: Cascade, cluster: Cluster) -> list[Excerpt]:
    """Finds the sections that may answer a cluster's first question."""
    found = cascade.articles.likeliest(cluster.wordings[0].text[:MAX_WORDING])
    return [excerpt for excerpt in found if excerpt.confidence >= _WORTH_A_LOOK]


def draft_from(cascade: Cascade, section_id: str) -> Entry | None:
    """Makes a draft with no id or phrasings yet, that cites the section and is tied to it. None if that has gone."""
    excerpt = cascade.articles.excerpt(section_id)
    if excerpt and excerpt.is_cut and excerpt.whole_id:  # an entry cannot say that its list is cut
        excerpt = cascade.articles.excerpt(excerpt.whole_id)
    if not (excerpt and (article := cascade.wording.articles.get(excerpt.id))):
        return None
    texts = cascade.wording.texts
    source = fill(texts.source, source=plain_text(citation(excerpt, article, texts)))
    answer = "\n".join(filter(None, [excerpt.heading and f"**{excerpt.heading}**", excerpt.text, f"\n{source}"]))
    return tied_to(Entry(id="", phrasings=(), answer=answer, status=Status.DRAFT), article)
