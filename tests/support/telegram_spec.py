"""Checks against the machine-readable Bot API spec (PaulSonOfLars/telegram-bot-api-spec), where one is at hand."""

import json
import os
from functools import cache
from pathlib import Path

VARIABLE = "TELEGRAM_API_SPEC"
_BESIDE_THE_CHECKOUT = Path(__file__).parents[3] / "shared/data/telegram/api.json"
_PLAIN = {"Integer": int, "String": str, "Boolean": bool, "Float": float}


@cache
def spec():
    path = Path(os.environ.get(VARIABLE) or _BESIDE_THE_CHECKOUT)
    return json.loads(path.read_text()) if path.exists() else None


def fits(value, kind):
    if kind.startswith("Array of "):
        return type(value) is list and all(fits(item, kind.removeprefix("Array of ")) for item in value)
    if kind in _PLAIN:
        return type(value) is _PLAIN[kind]
    described = spec()["types"][kind]
    if "subtypes" in described:
        return any(fits(value, subtype) for subtype in described["subtypes"])
    fields = {field["name"]: field for field in described.get("fields", [])}
    return (
        type(value) is dict
        and {name for name, field in fields.items() if field["required"]} <= value.keys() <= fields.keys()
        and all(any(fits(item, one) for one in fields[name]["types"]) for name, item in value.items())
    )
