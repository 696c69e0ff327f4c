"""Sends a page's form as a browser would, for tests that need no browser."""

from tests.support.admin import soup


def send(client, page, label, /, **typed):
    """Presses the first button with that label, after typing over the named fields."""
    form = next(one for one in soup(page).select("main button") if one.text.strip() == label).find_parent("form")
    fields = {}
    for field in form.select("[name]:is(input, textarea, select):not([type=file], [type=checkbox]:not([checked]))"):
        chosen = field.select_one("option[selected]") or field.select_one("option") or field
        fields.setdefault(field["name"], []).append(chosen.get("value", chosen.text))
    return client.post(form.get("action") or str(page.url), data=fields | typed)
