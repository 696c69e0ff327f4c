"""Makes the menu of categories and their entries, a page at a time."""

from collections import defaultdict
from dataclasses import replace

from bot.answering.wording import Wording
from bot.office.texts import Texts
from knowledge_base.delivery.messages import Button, Buttons, Message, Tap, Verb
from knowledge_base.markup import Span, parse

_PAGE = 8


def menu_page(wording: Wording, tap: Tap) -> Message:
    """Makes the page that a tap asks for. If that category or page has gone, it is the nearest that is left."""
    texts, categories = wording.texts, defaultdict(list)
    for entry in wording.entries.values():
        categories[entry.category or texts.menu_other].append(entry)
    if not categories:
        return Message(wording.topics().body)
    category = next(iter(categories)) if len(categories) == 1 else tap.among(categories)
    if category is None:
        names = sorted(categories, key=lambda name: (name == texts.menu_other, name.casefold()))
        buttons = [Button(name, Tap(Verb.MENU, key=name)) for name in names]
        return Message(parse(texts.menu), _paged(buttons, Tap(Verb.MENU) if tap.key else tap, texts))
    rows = _paged([Button(entry.title, Tap(Verb.SHOW, key=entry.id)) for entry in categories[category]], tap, texts)
    if len(categories) == 1:
        return Message(parse(texts.menu_entries), rows)
    back = Button(texts.button_menu, Tap(Verb.MENU))
    return Message((Span(category, bold=True), Span("\n"), *parse(texts.menu_entries)), (*rows, (back,)))


def _paged(buttons: list[Button], tap: Tap, texts: Texts) -> Buttons:
    last = (len(buttons) - 1) // _PAGE
    page = min(tap.number, last)
    turns = {page - 1: texts.button_previous, page + 1: texts.button_next}
    return (
        *((button,) for button in buttons[page * _PAGE : (page + 1) * _PAGE]),
        tuple(Button(label, replace(tap, number=number)) for number, label in turns.items() if 0 <= number <= last),
    )
