"""What the bot does when a student taps a button."""

from dataclasses import replace

from bot.channels.telegram.menu import menu_page
from bot.channels.telegram.taps import Tap, Verb
from bot.channels.telegram.visit import Visit
from bot.tickets.asking import Words
from knowledge_base.chats import feedback
from knowledge_base.chats.chat_log import Exchange, find_exchange


def on_tap(visit: Visit, tap: Tap, message: int | None, quoted: Words) -> str:
    """Returns the toast. `message` bears the button, if it can still be edited; `quoted` is what it quotes."""
    if tap.verb in (Verb.MENU, Verb.OPEN_MENU):
        _turn_menu(visit, replace(tap, verb=Verb.MENU), message if tap.verb is Verb.MENU else None)
        return ""
    exchange = find_exchange(visit.transaction, tap.number)
    own = exchange if exchange and exchange.student == visit.student.pseudonym else None
    if tap.verb in (Verb.CHOOSE, Verb.SHOW):
        _show_entry(visit, tap, own)
    elif tap.verb is Verb.ASK_STAFF:
        visit.ask_staff(quoted or Words(own.question if own else ""), own)
    elif own is None:
        return visit.texts.not_your_button if exchange and not visit.private else visit.texts.old_button
    else:
        return _take_verdict(visit, tap.verb, own)
    return ""


def _turn_menu(visit: Visit, tap: Tap, message: int | None) -> None:
    if visit.held_by_pause():
        return
    page = menu_page(visit.cascade.wording, tap)
    if message:
        visit.chat.rewrite(message, *page)
    else:
        visit.chat.say(*page)


def _show_entry(visit: Visit, tap: Tap, asked: Exchange | None) -> None:
    id = tap.among(visit.cascade.wording.entries)
    if asked and id in asked.choices:
        feedback.record_tap(visit.transaction, asked.id, id)
    if not visit.held_by_pause():
        visit.answer(visit.cascade.chosen(id or ""))


def _take_verdict(visit: Visit, verb: Verb, exchange: Exchange) -> str:
    before = feedback.feedback_on(visit.transaction, [exchange.id])
    if verb is Verb.NONE_FIT:
        feedback.record_tap(visit.transaction, exchange.id, None)
    else:
        feedback.record_vote(visit.transaction, exchange.id, helpful=verb is Verb.HELPFUL)
    if verb is not Verb.HELPFUL and before != feedback.feedback_on(visit.transaction, [exchange.id]):
        visit.say(visit.texts.not_helped, [[visit.staff_button(exchange.id)]])
    return "" if verb is Verb.NONE_FIT else visit.texts.voted
