"""Keeps a link's address in plain text, where "klik di sini" alone would lead nowhere."""


def address_after(label: str, address: str) -> str:
    """Writes an address in brackets, to follow its link's label.

    Empty if the label shows it, or it is not on the web.
    """
    is_shown = address.partition("://")[2].removeprefix("www.").rstrip("/") in label
    return f" ({address})" if label and address.startswith(("http://", "https://")) and not is_shown else ""
