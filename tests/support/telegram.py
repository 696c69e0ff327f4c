"""A strict stand-in for Telegram's Bot API server, on loopback."""

import email
import email.policy
import itertools
import json
import time
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, unquote

import httpx

from tests.support.stand_in_server import StandInServer
from tests.support.telegram_rules import FILE_KINDS, Broken, checked, require, visible
from tests.support.telegram_spec import fits, spec

TOKEN = "7000000001:stand-in_token-0123456789abcdefghijk"
BOT = {"id": 7000000001, "is_bot": True, "first_name": "Loket", "username": "loket_uji_bot"}


class Refusal(Exception):
    def __init__(self, code, description, **parameters):
        self.body = {"ok": False, "error_code": code, "description": description}
        self.body |= {"parameters": parameters} if parameters else {}


class Silence(Exception):
    """The request gets no answer: it waits so many seconds, and the connection drops."""

    def __init__(self, seconds=0, *, delivered=False):
        self.seconds, self.delivered = seconds, delivered


@dataclass
class Sent:
    at: float
    method: str
    request: dict
    message: dict
    answered: bool  # whether the bot was told of the delivery

    @property
    def text(self):
        return self.message.get("text") or self.message.get("caption", "")

    @property
    def buttons(self):
        rows = self.request.get("reply_markup", {}).get("inline_keyboard", [])
        return {button["text"]: button.get("callback_data") or button["url"] for row in rows for button in row}


def chat_of(id):
    return {"id": id, "type": "private"} if id > 0 else {"id": id, "type": "supergroup", "title": f"Grup {-id}"}


class StandIn(StandInServer):
    def __init__(self, speed=1):
        super().__init__()
        self.speed = speed
        self.variables = {"LOKET_TELEGRAM_TOKEN": TOKEN, "LOKET_TELEGRAM_SPEED": str(speed)}
        self.pending = []  # updates that the bot has not confirmed
        self.sent = defaultdict(list)  # by chat
        self.tap_answers = {}
        self.violations = []  # broken rules and rates
        self.shown = []  # (type, value) of what the bot was given, for the check against the spec
        self.mishap = lambda method, request: None  # may raise a Refusal or a Silence
        self.deleted_topics, self.closed_topics = set(), set()  # (chat, topic)
        self.muted = set()  # the groups in which the bot may not write
        self.migrated = {}  # from a group to the supergroup that it became
        self.commands, self.webhook = [], None
        self.webhook_error = {}  # its date and message, as getWebhookInfo gives them
        self.proxied_to = []  # the addresses on loopback that the webhook's public URL leads to, in turn
        self.taken_by = Counter()  # how many updates each of them has confirmed
        self.numbers = itertools.count(1000)
        self._times, self._not_before, self._files, self._taps = [], {}, set(), set()
        self._poll, self._photos = 0, set()

    def __enter__(self):
        self._start(_Request)
        self.variables["LOKET_TELEGRAM_API_URL"] = self.url
        return self

    def push(self, kind, event):
        with self._changed:
            update = {"update_id": next(self.numbers), kind: event}
            if kind == "callback_query":
                self._taps.add(event["id"])
            self.pending.append(update)
            self.shown.append(("Update", update))
            self._changed.notify_all()
        return update

    def check_against_spec(self):
        """Everything that the bot was given so far must be what Telegram could have sent."""
        shown, self.shown = self.shown, []
        assert not spec() or [value for kind, value in shown if not fits(value, kind)] == []

    def recall(self, numbers):
        """Accepts the ids of files and taps that an earlier stand-in made from these numbers."""
        self._files |= {f"file-{number}" for number in numbers}
        self._taps |= set(map(str, numbers))
        self.numbers = itertools.count(max(numbers) + 1)

    def file(self, kind):
        number = next(self.numbers)
        file = {"file_id": f"file-{number}", "file_unique_id": f"unique-{number}"}
        self._files.add(file["file_id"])
        self._photos |= {file["file_id"]} if kind == "photo" else set()
        sizes = {"width": 9, "height": 9}
        return {"photo": [file | sizes], "document": file, "voice": file | {"duration": 1}}[kind]

    def call(self, token, method, form, uploads):
        if token != TOKEN:
            raise Refusal(401, "Unauthorized")
        with self._changed:
            try:
                return self._dispatch(method, checked(method, form), uploads)
            except Broken as fault:
                self.violations.append(f"{method}: {fault}")
                raise Refusal(400, f"Bad Request: {fault}") from None

    def _dispatch(self, method, request, uploads):
        chat = request.get("chat_id")
        require(time.monotonic() >= self._not_before.get(chat, 0), "retry_after was not honoured")
        try:
            self.mishap(method, request)
        except Refusal as refusal:
            if chat and (seconds := refusal.body.get("parameters", {}).get("retry_after")):
                self._not_before[chat] = time.monotonic() + seconds
            raise
        except Silence as silence:
            if silence.delivered and chat:
                self._deliver(method, request, uploads, answered=False)
            raise
        return self._deliver(method, request, uploads) if chat else getattr(self, f"_{method}")(**request)

    def _deliver(self, method, request, uploads, answered=True):
        chat = request["chat_id"]
        self._require_place(chat, request.get("message_thread_id"))
        self._keep_rates(chat)
        message = {"message_id": request.get("message_id") or next(self.numbers), "date": int(time.time())}
        message |= {"chat": chat_of(chat), "from": BOT}
        message |= {name: request[name] for name in ("caption", "reply_markup") if name in request}
        if "text" in request:
            message["text"] = visible(request["text"]) if "parse_mode" in request else request["text"]
        if "message_thread_id" in request:
            message |= {"message_thread_id": request["message_thread_id"], "is_topic_message": True}
        for kind in request.keys() & FILE_KINDS:
            require(kind in uploads or request[kind] in self._files, "wrong file identifier")
            message[kind] = self.file(kind)
        self._times.append(time.monotonic())
        self.sent[chat].append(Sent(self._times[-1], method, request | uploads, message, answered))
        self.shown.append(("Message", message))
        return message

    def _require_place(self, chat, topic):
        """All of these come as 400, and none as 403."""
        if chat in self.migrated:
            moved = "Bad Request: group chat was upgraded to a supergroup chat"
            raise Refusal(400, moved, migrate_to_chat_id=self.migrated[chat])
        if chat in self.muted:
            raise Refusal(400, "Bad Request: not enough rights to send text messages to the chat")
        if (chat, topic) in self.deleted_topics:
            raise Refusal(400, "Bad Request: message thread not found")
        if (chat, topic) in self.closed_topics:
            raise Refusal(400, "Bad Request: TOPIC_CLOSED")

    def _keep_rates(self, chat):
        now, earlier = time.monotonic(), [sent.at for sent in self.sent[chat][-20:]]
        limits = [(earlier, 1, 1 / self.speed), (self._times, int(30 * self.speed), 1)]
        for times, count, seconds in limits + [(earlier, 20, 60 / self.speed)] * (chat < 0):
            if len(times) >= count and now - times[-count] < seconds:
                self.violations.append(f"more than {count} in {seconds} s")
                raise Refusal(429, "Too Many Requests: retry after 1", retry_after=1)

    def _getMe(self):
        self.shown.append(("User", BOT))
        return BOT

    def _getUpdates(self, offset=0, limit=100, timeout=0, allowed_updates=()):
        if self.webhook:
            raise Refusal(409, "Conflict: can't use getUpdates method while webhook is active")
        self.pending = [update for update in self.pending if update["update_id"] >= offset]
        self._poll = mine = self._poll + 1
        self._changed.notify_all()
        self._changed.wait_for(lambda: self.pending or self._poll != mine or not self._open, timeout)
        if self._poll != mine:
            raise Refusal(409, "Conflict: terminated by other getUpdates request")
        return self.pending[:limit]

    def _setWebhook(self, **webhook):
        self.webhook = webhook
        self._changed.notify_all()
        return True

    def _deleteWebhook(self):
        self.webhook = None
        return True

    def _getWebhookInfo(self):
        url = self.webhook["url"] if self.webhook else ""
        info = {"url": url, "has_custom_certificate": False, "pending_update_count": len(self.pending)}
        info |= self.webhook_error
        self.shown.append(("WebhookInfo", info))
        return info

    def _getFile(self, file_id):
        if file_id not in self._files:
            raise Refusal(400, "Bad Request: invalid file_id")
        path = f"photos/{file_id}.jpg" if file_id in self._photos else f"documents/{file_id}.pdf"
        file = {"file_id": file_id, "file_unique_id": f"unique-{file_id}", "file_path": path}
        self.shown.append(("File", file))
        return file

    def _setMyCommands(self, commands):
        self.commands = commands
        return True

    def _answerCallbackQuery(self, callback_query_id, text=""):
        require(callback_query_id in self._taps, "query ID is invalid")
        require(callback_query_id not in self.tap_answers, "query is already answered")
        self.tap_answers[callback_query_id] = text
        return True

    def _push_to_webhook(self):
        """Sends the oldest update until it gets a 2xx."""
        with httpx.Client(trust_env=False, verify=False) as client:
            for turn in itertools.count():
                with self._changed:
                    self._changed.wait_for(lambda: not self._open or (self.webhook and self.pending))
                    if not self._open:
                        return
                    update, webhook = self.pending[0], self.webhook
                headers = {"X-Telegram-Bot-Api-Secret-Token": webhook.get("secret_token", "")}
                servers, path = self.proxied_to, httpx.URL(webhook["url"]).path
                server = servers and servers[turn % len(servers)]
                with suppress(httpx.HTTPError):
                    if server and client.post(server + path, content=json.dumps(update), headers=headers).is_success:
                        self.taken_by[server] += 1
                        with self._changed:
                            self.pending.remove(update)
                        continue
                time.sleep(0.1)


class _Request(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        token, _, method = self.path.removeprefix("/bot").partition("/")
        length = int(self.headers.get("Content-Length", 0))
        if len(body := self.rfile.read(length)) < length:
            return
        try:
            answer = {"ok": True, "result": self.server.stand_in.call(token, method, *self._form(body))}
        except Refusal as refusal:
            answer = refusal.body
        except Silence as silence:
            time.sleep(silence.seconds)
            self.close_connection = True
            return
        content = json.dumps(answer).encode()
        self.send_response(answer.get("error_code", 200))
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def do_GET(self):
        """Serves a file whose content is its path, as in b"photos/file-7.jpg"."""
        token, _, path = unquote(self.path).removeprefix("/file/bot").partition("/")
        self.send_response(200 if token == TOKEN else 404)
        self.send_header("Content-Length", str(len(path)))
        self.end_headers()
        self.wfile.write(path.encode())

    def _form(self, body):
        kind = self.headers.get("Content-Type", "")
        if not kind.startswith("multipart/"):
            return dict(parse_qsl(body.decode(), keep_blank_values=True)), {}
        form, uploads = {}, {}
        whole = email.message_from_bytes(f"Content-Type: {kind}\r\n\r\n".encode() + body, policy=email.policy.HTTP)
        for part in whole.iter_parts():
            name, content = part.get_param("name", header="content-disposition"), part.get_payload(decode=True)
            form[name] = part.get_filename() or content.decode()
            if part.get_filename():
                uploads[name] = (part.get_filename(), content)
        return form, uploads

    def log_message(self, *_):
        pass
