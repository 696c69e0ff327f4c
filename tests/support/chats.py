"""Exchanges and tickets written straight into the log, for the review queue and reports."""

from datetime import UTC, datetime

from bot.conversation import respond
from bot.conversation.exchanges import Student, log_reply
from bot.tickets.student_side import Asker, Content, ask_staff
from knowledge_base.chats.chat_log import Exchange, log_exchange
from knowledge_base.delivery.messages import Address
from knowledge_base.tickets.threads import open_ticket_of

REASONS = {"answer": "confident", "choices": "doubtful", "article": "relevant_article", "unknown": "no_match"}


def log(transaction, question="tanya", outcome="unknown", *, reason=None, guess=None, at=None, student="s", **rest):
    """`guess` is the RVM's category."""
    evidence = {"reason": reason or REASONS.get(outcome), "categories": {guess: 0.9, "Lain": 0.1} if guess else {}}
    fields = {"channel": "telegram", "reply": "balasan", "revision": 1, "at": at or datetime.now(UTC), **rest}
    return log_exchange(
        transaction, Exchange(student=student, question=question, outcome=outcome, evidence=evidence, **fields)
    )


def ask(database, *questions):
    """Each goes unanswered, and comes from another student."""
    with database.write() as transaction:
        return [log(transaction, text, student=f"{text}-{number}") for number, text in enumerate(questions)]


def converse(live_base, message):
    """Logs the real bot's reply."""
    reply = respond(live_base.cascade, message)
    with live_base.database.write() as transaction:
        log_reply(transaction, Student("web", "s"), reply)


def graded(editor, database, question, entry):
    """Asks a question, and grades it on the site. No other may be waiting for a grade."""
    ask(database, question)
    form = editor.read("/admin/nilai").select_one("main form[method=post]")
    editor.submit(form["action"], {"entri": entry, "uji": "on"}).raise_for_status()


def open_ticket(database, chat, question):
    with database.write() as transaction:
        ask_staff(
            transaction, Asker(f"student-{chat}", Address("telegram", str(chat)), f"Nama {chat}"), Content(question)
        )
        return open_ticket_of(transaction, f"student-{chat}").id
