"""What the bot does when a student taps a button."""

from dataclasses import replace

from bot.answering.reply import Reason, Reply
from bot.conversation import staff
from bot.conversation.commands import erase, on_staff_request
from bot.conversation.events import Tapped
from bot.conversation.exchanges import label_shown, recall
from bot.conversation.history import last_reply, reason_of, sent_by
from bot.conversation.menu import menu_page
from bot.conversation.speaker import Speaker
from bot.office import staff_texts
from bot.tickets.picking import pick
from bot.tickets.student_side import Content
from knowledge_base.chats import feedback
from knowledge_base.chats.chat_log import Exchange, find_exchange
from knowledge_base.delivery.messages import Tap, Verb
from knowledge_base.tickets import threads


def on_tap(speaker: Speaker, event: Tapped, next_best: Reply | None) -> str:
    """Acts on a tap, and returns the toast. `next_best` is given for a tap that turns a reply down."""
    tap, texts = event.tap, speaker.texts
    if tap is None:
        return texts.old_button
    if tap.verb in staff.VERBS:
        return staff_texts.NOT_LINKED
    if tap.verb is Verb.ERASE:
        return "" if erase(speaker, tap) else texts.old_button
    if tap.verb is Verb.UNIT:
        return "" if _pick_unit(speaker, tap) else texts.old_button
    if tap.verb in (Verb.MENU, Verb.OPEN_MENU):
        if not speaker.held_by_pause():
            page = menu_page(speaker.cascade.wording, replace(tap, verb=Verb.MENU))
            speaker.send(replace(page, replacing=event.message if tap.verb is Verb.MENU else None))
        return ""
    exchange = find_exchange(speaker.transaction, tap.number) if tap.number else None
    own = exchange if exchange and exchange.student == speaker.student.pseudonym else None
    if tap.verb in (Verb.CHOOSE, Verb.SHOW):
        _show(speaker, tap, exchange, own)
    elif tap.verb is Verb.ASK_STAFF and own and reason_of(own) == Reason.WANTS_STAFF:
        on_staff_request(speaker, Content())  # "adminnya mana" is no question, so staff get the one before it
    elif tap.verb is Verb.ASK_STAFF:
        speaker.hand_over(event.quoted.content if event.quoted else Content(), own)
    elif own:
        return _take_vote(speaker, tap.verb, own, next_best)
    else:
        return texts.not_your_button if exchange and not speaker.conversation.is_private else texts.old_button
    return ""


def on_typed_rejection(speaker: Speaker, next_best: Reply) -> None:
    """Counts "bukan itu" as the tap that says the same. "I don't know" and notices take no votes."""
    rejected = last_reply(recall(speaker.transaction, speaker.student))
    if rejected and (rejected.choices or sent_by(rejected) or reason_of(rejected) == Reason.ANNOUNCED):
        _record_vote(speaker, Verb.NONE_FIT if rejected.choices else Verb.UNHELPFUL, rejected)
    speaker.offer_instead(next_best, rejected)


def _pick_unit(speaker: Speaker, tap: Tap) -> bool:
    """Sends the student's own open ticket to the unit on the button. A second tap is told where the ticket is."""
    ticket = threads.open_ticket_of(speaker.transaction, speaker.student.pseudonym)
    if ticket is None or ticket.id != tap.number:
        return False
    speaker.send(pick(speaker.transaction, ticket, tap.key))
    return True


def _show(speaker: Speaker, tap: Tap, offer: Exchange | None, own: Exchange | None) -> None:
    """Sends what was chosen. In a group anyone may tap, and only the asker's choice is recorded."""
    id = tap.among([*(offer.choices if offer else ()), *speaker.cascade.wording.entries]) or tap.key
    if tap.verb is Verb.CHOOSE and (own or not tap.number):
        speaker.record_choice(id, own)
    if not speaker.held_by_pause():
        offers = [offer] if offer else recall(speaker.transaction, speaker.student) if tap.verb is Verb.CHOOSE else []
        speaker.answer(speaker.announcer.added_to(speaker.cascade.chosen(id, label_shown(offers, id))))


def _take_vote(speaker: Speaker, verb: Verb, exchange: Exchange, next_best: Reply | None) -> str:
    """Records a vote or "none of these". A student who was not helped is offered the next best and staff, once."""
    before = feedback.feedback_on(speaker.transaction, [exchange.id])
    _record_vote(speaker, verb, exchange)
    if next_best and before != feedback.feedback_on(speaker.transaction, [exchange.id]):
        speaker.offer_instead(next_best, exchange)
    return "" if verb is Verb.NONE_FIT else speaker.texts.voted


def _record_vote(speaker: Speaker, verb: Verb, exchange: Exchange) -> None:
    if verb is Verb.NONE_FIT:
        feedback.record_tap(speaker.transaction, exchange.id, None)
    else:
        feedback.record_vote(speaker.transaction, exchange.id, helpful=verb is Verb.HELPFUL)
    if verb is Verb.UNHELPFUL:
        speaker.withdraw_choice(exchange)
