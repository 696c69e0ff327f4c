"""Browsing categories and their entries, a page at a time."""

from collections import defaultdict
from dataclasses import replace

from bot.answering.wording import Wording
from bot.channels.telegram.chat import Button
from bot.channels.telegram.taps import Tap, Verb, digest
from knowledge_base.markup import Span, parse

_PAGE = 8


def menu_page(wording: Wording, tap: Tap) -> tuple[list[Span], list[list[Button]]]:
    """A category or a page that has gone since the button was made gives the nearest thing that is left."""
    texts, categories = wording.texts, defaultdict(list)
    for entry in wording.entries.values():
        categories[entry.category or texts.menu_other].append(entry)
    if not categories:
        return [*parse(texts.menu_empty)], []
    category = next(iter(categories)) if len(categories) == 1 else tap.among(categories)
    if category is None:
        names = sorted(categories, key=lambda name: (name == texts.menu_other, name.casefold()))
        buttons = [Tap(Verb.MENU, key=digest(name)).button(name) for name in names]
        return [*parse(texts.menu)], _paged(buttons, Tap(Verb.MENU) if tap.key else tap, wording)
    buttons = [Tap(Verb.SHOW, key=digest(entry.id)).button(entry.title) for entry in categories[category]]
    rows = _paged(buttons, tap, wording)
    if len(categories) == 1:
        return [*parse(texts.menu_entries)], rows
    back = Tap(Verb.MENU).button(texts.button_menu)
    return [Span(category, bold=True), Span("\n"), *parse(texts.menu_entries)], [*rows, [back]]


def _paged(buttons: list[Button], tap: Tap, wording: Wording) -> list[list[Button]]:
    last = (len(buttons) - 1) // _PAGE
    page = min(tap.number, last)
    turns = {page - 1: wording.texts.button_previous, page + 1: wording.texts.button_next}
    return [
        *([button] for button in buttons[page * _PAGE : (page + 1) * _PAGE]),
        [replace(tap, number=number).button(label) for number, label in turns.items() if 0 <= number <= last],
    ]
