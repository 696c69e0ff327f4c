"""Sends a page's form as a browser would, for tests that need no browser."""

from tests.support.admin import soup


def fields_of(form):
    """What a browser would post, before the button that is pressed."""
    fields = {}
    for field in form.select("[name]:is(input, textarea, select):not([type=file], [type=checkbox]:not([checked]))"):
        chosen = field.select_one("option[selected]") or field.select_one("option") or field
        value = chosen.get("value", "on" if field.get("type") == "checkbox" else chosen.text)
        fields.setdefault(field["name"], []).append(value)
    return fields


def send(client, page, label, /, **typed):
    """Presses the first button with that label, after typing over the named fields."""
    button = next(one for one in soup(page).select("main button") if one.text.strip() == label)
    form = button.find_parent("form")
    return client.post(button.get("formaction") or form.get("action") or str(page.url), data=fields_of(form) | typed)
