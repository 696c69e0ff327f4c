"""A reply's evidence in words, for `loket ask --explain`."""

from bot.answering.reply import Reason, Reply
from nlu.matching.match import Doubt

_REASONS = {
    Reason.CONFIDENT: "the best entry's probability is at least {sure_from}",
    Reason.FOLLOW_UP: "it completes the previous question",
    Reason.DETAIL: "the last answer holds what it asks",
    Reason.UNFINISHED: "the message only opens a question",
    Reason.REJECTED: "the message says that a reply did not help",
    Reason.TOPICS: "the message asks for the topics",
    Reason.CHOSEN: "the student chose it",
    Reason.DOUBTFUL: "some entries are likely, but none is sure enough to send",
    Reason.RELEVANT_ARTICLE: "no entry is likely, and an article is relevant",
    Reason.DOUBTFUL_ARTICLE: "no entry is likely, and some sections of articles may answer",
    Reason.COURTESY: "the message is only a greeting, thanks or the like",
    Reason.NO_MATCH: "no entry is likely, and no article is relevant",
    Reason.OUT_OF_DATE: "the likeliest entry is outside its dates",
    Reason.OUT_OF_SCOPE: "staff have marked such questions out of scope",
    Reason.NO_WORDS: "the message has no words",
    Reason.TOO_LONG: "the message is too long",
    Reason.EMERGENCY: "the message signals an emergency",
    Reason.REFERRAL: "the message tells of harassment, bullying or violence",
    Reason.WANTS_STAFF: "the message asks for a person",
    Reason.PERSONAL_RECORDS: "the message asks for the student's own records",
}
_DOUBTS = {
    Doubt.SHARED: "another entry has the same phrasing",
    Doubt.CONFLICT: "the question names something else than this entry does",
    Doubt.UNSPECIFIED: "the question does not say which of several near twins it means",
    Doubt.THIN: "one shared word is no match",
    Doubt.VAGUE: "the message says too little",
}


def explanation(reply: Reply) -> str:
    return "\n\n".join(map(_explain, reply.parts))


def _explain(reply: Reply) -> str:
    categories = ", ".join(f"{name} {share:.2f}" for name, share in reply.match.likeliest_categories(5))
    lines = [f"Normalised: {reply.match.normalised}", f"Categories: {categories or 'none'}", "Nearest phrasings:"]
    for found in reply.match.candidates:
        doubt = f" ({_DOUBTS[found.doubt]})" if found.doubt else ""
        lines.append(f"  p {found.probability:.2f}  cosine {found.cosine:.2f}  {found.id}: {found.phrasing}{doubt}")
    if reply.article_confidence is not None:
        lines.append(f"Best excerpt: p {reply.article_confidence:.2f}")
    reason = _REASONS[reply.reason].format(sure_from=reply.match.sure_from)
    return "\n".join([*lines, f"Decision: {reply.outcome}, because {reason}."])
