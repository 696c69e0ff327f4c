"""The other tests are only as good as the stand-in is strict."""

import httpx
import pytest

from tests.support.telegram import TOKEN, StandIn
from tests.support.telegram_rules import METHODS, TYPES, Broken, checked
from tests.support.telegram_spec import VARIABLE, fits, spec


@pytest.mark.skipif(not spec(), reason=f"needs the Bot API spec's api.json in {VARIABLE}")
def test_its_methods_and_types_are_the_specs():
    for ours, theirs in [(METHODS, spec()["methods"]), (TYPES, spec()["types"])]:
        for name, fields in ours.items():
            described = {field["name"]: field for field in theirs[name].get("fields", [])}
            assert all(kind.rstrip("!") in described[field]["types"] for field, kind in fields.items()), name
            assert all(fields[field].endswith("!") for field in described if described[field]["required"]), name
    assert not fits({"update_id": 1, "message": {"message_id": 1}}, "Update")


@pytest.mark.parametrize(
    "fields",
    [
        {"text": "🙂" * 2049},
        {"text": " "},
        {"text": "a < b", "parse_mode": "HTML"},
        {"text": "<b>a", "parse_mode": "HTML"},
        {"text": "a", "colour": "red"},
        {"text": "a", "reply_markup": f'{{"inline_keyboard": [[{{"text": "a", "callback_data": "{"é" * 33}"}}]]}}'},
    ],
)
def test_it_refuses_what_telegram_would(fields):
    with pytest.raises(Broken):
        checked("sendMessage", {"chat_id": "1", **fields})


def test_it_honours_offsets_and_enforces_rates():
    with StandIn() as telegram, httpx.Client(base_url=f"{telegram.url}/bot{TOKEN}/", trust_env=False) as client:
        first, second = telegram.push("message", {}), telegram.push("message", {})
        forms = [{}, {}, {"offset": second["update_id"]}, {}]
        batches = [client.post("getUpdates", data=form).json()["result"] for form in forms]
        assert batches == [[first, second], [first, second], [second], [second]]
        codes = [
            client.post("sendMessage", data={"chat_id": chat, "text": "a"}).status_code for chat in [1, *range(1, 32)]
        ]
        assert codes == [200, 429, *[200] * 29, 429]
