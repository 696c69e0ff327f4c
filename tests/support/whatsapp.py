"""A strict stand-in for Meta's Cloud API, on loopback. It takes messages, and posts signed batches to the webhook."""

import base64
import email
import email.policy
import hmac
import itertools
import json
import re
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, urlsplit

import httpx

from tests.support.stand_in_server import StandInServer
from tests.support.telegram import Silence
from tests.support.telegram_rules import Broken, require
from tests.support.whatsapp_rules import MEDIA_TYPES, MEGABYTES, check_definition, check_message, fields

TOKEN = "EAAstandin" + "0123456789abcdefghij" * 3
APP_SECRET, VERIFY_TOKEN = "5ec2e7" * 5 + "00", "kata-sandi-webhook"
PHONE_ID, WABA_ID, APP_ID = "106540352242922", "102290129340398", "670843887433847"
NUMBER, NAME = "+62 811-1000-200", "Kampus Uji"
DAY = 24 * 3600
_BURST, _PAIR_SECONDS = 45, 6


class Refusal(Exception):
    def __init__(self, code, message="Refused", status=400, **more):
        self.status, self.error = status, {"message": message, "type": "OAuthException", "code": code, **more}


class LateFailure(Exception):
    """The message gets a 200, and then a `failed` status."""

    def __init__(self, code):
        self.code = code


@dataclass
class Sent:
    at: float
    id: str
    request: dict
    answered: bool  # whether the bot was told that it was accepted

    @property
    def kind(self):
        return self.request.get("interactive", self.request)["type"]

    @property
    def text(self):
        content = self.request[self.request["type"]]
        body = content.get("body", content.get("caption", ""))
        return body["text"] if isinstance(body, dict) else body

    @property
    def file(self):
        holder = self.request.get("interactive", {}).get("header", self.request)
        return holder[holder["type"]] if holder["type"] in MEGABYTES else None

    @property
    def buttons(self):
        """Each button or row, by all the words that it shows."""
        action = self.request.get("interactive", {}).get("action", {})
        rows = [row for section in action.get("sections", []) for row in section["rows"]]
        options = [*rows, *(button["reply"] for button in action.get("buttons", []))]
        return {option.get("description", option["title"]): option for option in options}


def signature(body, secret=APP_SECRET):
    return {"X-Hub-Signature-256": f"sha256={hmac.new(secret.encode(), body, 'sha256').hexdigest()}"}


def delivery(values, field="messages", phone_id=PHONE_ID):
    """Wraps values as Meta posts them: two changes to an entry, and the messages of two values in one change."""
    changes = []
    for start in range(0, len(values), 2):
        value = {"messaging_product": "whatsapp", "metadata": {"display_phone_number": "628111000200"}}
        value["metadata"]["phone_number_id"] = phone_id
        for name, items in (item for one in values[start : start + 2] for item in one.items()):
            value.setdefault(name, []).extend(items)
        changes.append({"field": field, "value": value})
    entries = [{"id": WABA_ID, "changes": changes[start : start + 2]} for start in range(0, len(changes), 2)]
    return json.dumps({"object": "whatsapp_business_account", "entry": entries}).encode()


class StandIn(StandInServer):
    def __init__(self, speed=1):
        super().__init__()
        self.speed, self.token = speed, TOKEN
        self.variables = {"TOKEN": TOKEN, "PHONE_ID": PHONE_ID, "APP_SECRET": APP_SECRET, "VERIFY_TOKEN": VERIFY_TOKEN}
        self.pending = []  # values that the webhook has not answered with 200
        self.sent = defaultdict(list)  # what reached each student's phone
        self.read_receipts, self.violations = [], []
        self.written = {}  # when each student last wrote
        self.media = {}  # id -> its type and content
        self.mishap = lambda request: None  # may raise a Refusal, a LateFailure or a Silence
        self.repeats = lambda: False  # whether to post a batch again, although it got its 200
        self.is_status_early = False  # whether a send is answered only once its statuses have got their 200
        self.proxied_to = []  # the address on loopback that the webhook's public URL leads to, if it is up
        # How the account is set up at Meta.
        self.callback, self.fields, self.is_subscribed, self.is_registered = None, ["messages"], True, True
        self.templates, self.expires_at, self.blocked_by = {"loket_balasan_tiket": "APPROVED"}, 0, None
        self.numbers = itertools.count(10**15)
        self._times, self._free_at, self._kinds = [], defaultdict(float), {}

    def __enter__(self):
        self._start(_Request)
        chosen = self.variables | {"API_URL": self.url, "SPEED": str(self.speed)}
        self.variables = {f"LOKET_WHATSAPP_{name}": value for name, value in chosen.items()}
        self.settings = {f"whatsapp_{name.lower()}": value for name, value in chosen.items()}
        return self

    def new_id(self, phone="628120000000"):
        """Like Meta's, it holds the phone number."""
        return "wamid." + base64.b64encode(f"\x1c\x18\x0c{phone}\x15{next(self.numbers)}".encode()).decode()

    def push(self, *values):
        with self._changed:
            self.pending += values
            self._changed.notify_all()

    def report(self, sent, status, code=None):
        """Posts a status of a message."""
        news = {"id": sent.id, "status": status, "timestamp": str(int(time.time()))}
        news |= {name: sent.request[name] for name in sent.request.keys() & {"biz_opaque_callback_data"}}
        if code:
            news["errors"] = [{"code": code, "title": "Failed", "error_data": {"details": f"Failed with {code}."}}]
        else:
            news["pricing"] = {"billable": True, "pricing_model": "PMP", "category": "service", "type": "regular"}
        self.push({"statuses": [news]})

    def call(self, method, path, query, token, body):
        with self._changed:
            try:
                return self._dispatch(method, path, query, token, body)
            except Broken as fault:
                self.violations.append(f"{path}: {fault}")
                raise Refusal(100, f"Invalid parameter: {fault}") from None

    def _dispatch(self, method, path, query, token, body):
        found = re.fullmatch(r"/v2[56]\.0/([^/]+)(?:/(\w+))?", path)
        require(found or path.startswith("/lookaside/"), "unknown path or version")
        if token != (f"{APP_ID}|{APP_SECRET}" if path.endswith("/subscriptions") else self.token):
            raise Refusal(190, "Error validating access token: Session has expired.", 401, error_subcode=463)
        proof = hmac.new(APP_SECRET.encode(), token.encode(), "sha256").hexdigest()
        if query.get("appsecret_proof", proof) != proof:
            raise Refusal(100, "Invalid appsecret_proof provided in the API argument")
        if not found:
            return self.media[path.removeprefix("/lookaside/")][1]
        id, edge = found.groups()
        node = {PHONE_ID: "number", WABA_ID: "account", APP_ID: "app", "debug_token": "token"}.get(id)
        if node is None and id in self.media and not edge:
            link = {"url": f"{self.url}/lookaside/{id}", "file_size": str(len(self.media[id][1]))}
            return {"messaging_product": "whatsapp", "id": id, "mime_type": self.media[id][0], **link}
        if node is None:
            raise Refusal(100, f"Unsupported request. Object with ID '{id}' does not exist", error_subcode=33)
        name = "_".join(filter(None, ["", method.lower(), node, edge]))
        require(hasattr(self, f"_{name}"), f"no such request: {name}")
        return getattr(self, f"_{name}")(query if method == "GET" else body)

    def _post_number_messages(self, body):
        if "status" in body:
            require(fields(body, "messaging_product status message_id", "typing_indicator")["status"] == "read", "?")
            self.read_receipts.append(body["message_id"])
            return {"success": True}
        check_message(body, self._kinds)
        person = body.get("to") or body["recipient"]
        if not self.is_registered:
            raise Refusal(133010, "Account not registered")
        if body["type"] == "template" and self.templates.get(body["template"]["name"]) != "APPROVED":
            raise Refusal(132001, "Template name does not exist in the translation", 404)
        sent = Sent(time.monotonic(), self.new_id(), body, answered=True)
        try:
            self.mishap(body)
            self._keep_rates(person)
            if body["type"] != "template" and time.time() - self.written.get(person, 0) > DAY:
                raise LateFailure(131047)
            self._deliver(person, sent)
        except LateFailure as failure:
            self.report(sent, "failed", failure.code)
        except Silence as silence:
            if silence.delivered:
                sent.answered = False
                self._deliver(person, sent)
            raise
        if self.is_status_early:
            self._changed.wait_for(lambda: not self.pending, 10)
        return {"messaging_product": "whatsapp", "contacts": [{"input": person}], "messages": [{"id": sent.id}]}

    def _deliver(self, person, sent):
        self.sent[person].append(sent)
        self.report(sent, "sent")
        self.report(sent, "delivered")

    def _keep_rates(self, person):
        now, pace, most = time.monotonic(), _PAIR_SECONDS / self.speed, int(80 * self.speed)
        require(len(self._times) < most or now - self._times[-most] >= 1, "more than 80 messages in a second")
        if self._free_at[person] - now > _BURST * pace:  # a burst borrows from the time ahead
            raise Refusal(131056, "Pair rate limit hit")
        self._times.append(now)
        self._free_at[person] = max(now, self._free_at[person]) + pace

    def _post_number_media(self, form):
        require(fields(form, "messaging_product type file")["messaging_product"][1] == b"whatsapp", "wrong product")
        media_type, content = form["file"]
        kind = next((kind for kind, types in MEDIA_TYPES.items() if media_type in types.split()), None)
        if kind is None:
            raise Refusal(100, f"Param file must be a file with one of the supported types. Received {media_type}")
        require(len(content) <= MEGABYTES[kind] * 2**20, f"the {kind} is too large")
        id = str(next(self.numbers))
        self.media[id], self._kinds[id] = (media_type, content), kind
        return {"id": id}

    def _post_number_register(self, body):
        require(re.fullmatch("[0-9]{6}", fields(body, "messaging_product pin")["pin"]), "the PIN needs six digits")
        self.is_registered = True
        return {"success": True}

    def _get_number(self, query):
        ids = {"PHONE_NUMBER": PHONE_ID, "WABA": WABA_ID, "APP": APP_ID}
        entities = [{"entity_type": kind, "id": id, "can_send_message": "AVAILABLE"} for kind, id in ids.items()]
        entities[1] |= {"can_send_message": "BLOCKED", "errors": [self.blocked_by]} if self.blocked_by else {}
        known = {
            "display_phone_number": NUMBER,
            "verified_name": NAME,
            "status": "CONNECTED" if self.is_registered else "PENDING",
            "health_status": {"can_send_message": entities[1]["can_send_message"], "entities": entities},
            "webhook_configuration": self.callback and {"application": self.callback},
        }
        asked = query["fields"].split(",")
        require(set(asked) <= known.keys(), "unknown field")
        return {"id": PHONE_ID} | {name: known[name] for name in asked if known[name]}

    def _get_token(self, query):
        return {"data": {"app_id": APP_ID, "is_valid": query["input_token"] == TOKEN, "expires_at": self.expires_at}}

    def _get_app_subscriptions(self, _query):
        webhook = {"object": "whatsapp_business_account", "callback_url": self.callback, "active": True}
        return {"data": [webhook | {"fields": [{"name": name} for name in self.fields]}] if self.callback else []}

    def _get_account_subscribed_apps(self, _query):
        return {"data": [{"whatsapp_business_api_data": {"id": APP_ID, "name": "Loket"}}] * self.is_subscribed}

    def _post_account_subscribed_apps(self, _body):
        self.is_subscribed = True
        return {"success": True}

    def _get_account_message_templates(self, query):
        named = ((name, status) for name, status in self.templates.items() if query["name"] in name)
        return {
            "data": [{"name": name, "status": state, "language": "id", "category": "UTILITY"} for name, state in named]
        }

    def _post_account_message_templates(self, body):
        check_definition(body)
        if body["name"] in self.templates:
            raise Refusal(100, "Content in this language already exists", error_subcode=2388024)
        self.templates[body["name"]] = "PENDING"
        return {"id": str(next(self.numbers)), "status": "PENDING", "category": "UTILITY"}

    def _push_to_webhook(self):
        """Posts what is pending, up to ten values at once, until it gets a 200."""
        with httpx.Client(trust_env=False, verify=False) as client:
            while True:
                with self._changed:
                    self._changed.wait_for(lambda: self.pending or not self._open)
                    if not self._open:
                        return
                    batch = self.pending[:10]
                body = delivery(batch)
                with suppress(httpx.HTTPError):
                    posts = (
                        client.post(f"{one}/whatsapp/webhook", content=body, headers=signature(body))
                        for one in self.proxied_to
                    )
                    if any(post.status_code == 200 for post in posts):
                        with self._changed:
                            del self.pending[: 0 if self.repeats() else len(batch)]
                            self._changed.notify_all()
                        continue
                time.sleep(0.05)


class _Request(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        length, url = int(self.headers.get("Content-Length", 0)), urlsplit(self.path)
        if len(body := self.rfile.read(length)) < length:
            return
        token, status = self.headers.get("Authorization", "").removeprefix("Bearer "), 200
        try:
            answer = self.server.stand_in.call(
                self.command, url.path, dict(parse_qsl(url.query)), token, self._read(body)
            )
        except Refusal as refusal:
            answer, status = {"error": refusal.error}, refusal.status
        except Silence as silence:
            time.sleep(silence.seconds)
            self.close_connection = True
            return
        content = answer if isinstance(answer, bytes) else json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_GET

    def _read(self, body):
        kind = self.headers.get("Content-Type", "")
        if not kind.startswith("multipart/"):
            return json.loads(body) if kind == "application/json" else {}
        whole = email.message_from_bytes(f"Content-Type: {kind}\r\n\r\n".encode() + body, policy=email.policy.HTTP)
        return {
            part.get_param("name", header="content-disposition"): (
                part.get_content_type(),
                part.get_payload(decode=True),
            )
            for part in whole.iter_parts()
        }

    def log_message(self, *_):
        pass
