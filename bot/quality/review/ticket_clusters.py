"""Waiting tickets that ask the same thing, so that one reply serves them all."""

from collections import defaultdict
from collections.abc import Sequence

from bot.answering.harms import harms_told
from bot.quality.review.clustering import Clusterer
from bot.quality.review.queue import MOST_QUESTIONS
from bot.tickets.wordings import bare_wording
from knowledge_base.tickets.lists import Thread
from nlu.dialogue.subjects import names_a_subject


def cluster_tickets(clusterer: Clusterer, waiting: Sequence[Thread]) -> tuple[list[list[Thread]], list[str]]:
    """Returns the clusters, the one due soonest first, and the wordings that they were made from.

    A ticket stands alone if it names no subject or tells of harm, or if staff are already talking to its student.
    """
    askers: dict[str, list[Thread]] = defaultdict(list)
    clusters = []
    for place, thread in enumerate(waiting):
        is_fresh = place < MOST_QUESTIONS and not thread.ticket.answered
        if (
            is_fresh
            and (text := bare_wording(thread.question[:1000]))
            and names_a_subject(text)
            and not harms_told(text)
        ):
            askers[text].append(thread)
        else:
            clusters.append([thread])
    texts = list(askers)
    clusters += [[thread for place in group for thread in askers[texts[place]]] for group in clusterer.clusters(texts)]
    clusters.sort(key=lambda cluster: min((one.ticket.due or one.ticket.opened, one.ticket.id) for one in cluster))
    return clusters, texts
