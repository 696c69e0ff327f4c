"""Tries the number's credentials, its set-up at Meta and its webhook. It sends no message and changes nothing."""

import secrets
from collections.abc import AsyncIterator, Awaitable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

import httpx

from bot.channels.findings import PROBE_SECONDS, RESTORED_COPY, Finding, Level, not_loket, out_of_reach
from bot.channels.logs import describe
from bot.channels.whatsapp import faults, setting_up
from bot.channels.whatsapp.account import account_of, verify_token
from bot.channels.whatsapp.api import CHECK_SECONDS, GraphError, WhatsAppApi
from bot.channels.whatsapp.faults import Trouble
from bot.channels.whatsapp.health import WhatsAppHealth, health
from bot.channels.whatsapp.routes import PATH, SIGNATURE_HEADER
from bot.office.clock import now
from bot.settings import Settings
from knowledge_base.delivery.permission import may_use_chat_services
from knowledge_base.errors import LoketError
from knowledge_base.storage.database import Database

_SOON = timedelta(days=7)
_LATELY = timedelta(hours=1)
_FINISH = "Press Selesaikan under Pengaturan > WhatsApp."
_RESTART = "Restart `loket serve` with these settings, and check that the address leads to it."
# Only sending a message shows these troubles. The check finds the others by itself.
_MET_IN_SENDING = (Trouble.PERMISSION, Trouble.RESTRICTED, Trouble.PAYMENT)


async def check_whatsapp(settings: Settings, database: Database, public_url: str | None) -> AsyncIterator[Finding]:
    """Yields what `loket check` finds. Nothing more is tried once the credentials fail."""
    try:
        with database.read() as transaction:
            account = account_of(transaction, settings) if settings.whatsapp else None
            is_copy, known = not may_use_chat_services(transaction), health(transaction)
            verification = verify_token(transaction, settings)
    except LoketError as error:
        yield Finding(Level.FAULT, str(error))
        return
    if not account:
        yield Finding(Level.OFF, "It has no token." if settings.whatsapp else "LOKET_WHATSAPP is false.")
        return
    async with WhatsAppApi(account, settings, seconds=CHECK_SECONDS) as api:
        yield (credentials := await _credentials(api))
        if credentials.level is Level.FAULT:
            return
        if is_copy:
            yield RESTORED_COPY
            return
        async for finding in _Check(api, settings, known, verification, public_url).findings():
            yield finding


async def _credentials(api: WhatsAppApi) -> Finding:
    try:
        return Finding(Level.GOOD, f"The token, phone id and app secret are those of {await api.identify()}.")
    except GraphError as refusal:
        trouble = faults.trouble_in_asking(refusal.error)
        mend = trouble.value.mend if trouble else "Meta refuses to describe the number."
        return Finding(Level.FAULT, f"{mend} ({refusal})")


@dataclass(frozen=True)
class _Check:
    """What is left to try once Meta knows the token. Each step stands alone, since a token may not be allowed all."""

    api: WhatsAppApi
    settings: Settings
    known: WhatsAppHealth
    verify_token: str
    public_url: str | None

    async def findings(self) -> AsyncIterator[Finding]:
        yield await _tried("when the token expires", self._expiry())
        yield await _tried("that the number is registered", self._registration())
        try:
            owners = await setting_up.owners(self.api)
        except GraphError:
            owners = {}
        yield await _tried("the account's standing", self._may_send(owners))
        yield await _tried("the webhook", self._webhook())
        yield await _tried("the webhook's fields", self._fields(owners))
        yield await _tried("the app's subscription", self._subscription(owners))
        yield await _tried("the template", self._template(owners))
        for trouble, seen in self.known.troubles.items():
            if trouble in _MET_IN_SENDING:
                since = f"No message has got through since {seen.at:%Y-%m-%d %H:%M} UTC."
                yield Finding(Level.FAULT, f"{since} {trouble.value.mend} Then write to the number. ({seen.detail})")
        if heard := self.known.heard:
            yield Finding(Level.GOOD, f"Meta last posted at {heard:%Y-%m-%d %H:%M} UTC.")
        else:
            yield Finding(Level.WARNING, "No message has arrived yet. Make the app Live, and write to the number.")

    async def _expiry(self) -> Finding:
        about = await self.api.call("GET", "debug_token", params={"input_token": self.api.account.token})
        if not (seconds := about["data"].get("expires_at")):
            return Finding(Level.GOOD, "The token never expires.")
        expires = datetime.fromtimestamp(seconds, UTC)
        text = f"The token expires at {expires:%Y-%m-%d %H:%M} UTC. Generate a system user's token that never expires."
        return Finding(Level.FAULT if expires - now() < _SOON else Level.WARNING, text)

    async def _registration(self) -> Finding:
        if (state := (await self.api.about_number("status"))["status"]) == "CONNECTED":
            return Finding(Level.GOOD, "The number is registered.")
        trouble = Trouble.REGISTRATION if state in ("PENDING", "DISCONNECTED", "UNVERIFIED") else Trouble.RESTRICTED
        return Finding(Level.FAULT, f"{trouble.value.mend} (Its status is {state}.)")

    async def _may_send(self, owners: dict[str, dict[str, Any]]) -> Finding:
        blocked = [one for one in owners.values() if one["can_send_message"] == "BLOCKED"]
        if not blocked and owners["PHONE_NUMBER"]:
            return Finding(Level.GOOD, "Meta lets the number send.")
        errors = (error for one in blocked for error in one.get("errors", []))
        said = (
            describe(error.get(part, "")) for error in errors for part in ("error_description", "possible_solution")
        )
        return Finding(Level.FAULT, f"Meta blocks sending: {' '.join(said) or 'WhatsApp Manager says why.'}")

    async def _webhook(self) -> Finding:
        """Tries the address that Meta posts to. The number's own wins over its account's, and that over its app's."""
        named = (await self.api.about_number("webhook_configuration")).get("webhook_configuration", {})
        url = named.get("phone_number") or named.get("whatsapp_business_account") or named.get("application")
        wanted = self.public_url and self.public_url + PATH
        advice = f"Enter {wanted or f'https://YOUR-SERVER{PATH}'} as the callback URL in the app's WhatsApp settings."
        if url and wanted and url != wanted:
            return Finding(Level.FAULT, f"Meta posts to {url}. {advice}")
        if not (url := url or wanted):
            return Finding(Level.WARNING, f"Meta names no webhook, so none was tried. {advice}")
        try:
            return await self._probe(url)
        except (httpx.HTTPError, httpx.InvalidURL) as error:  # a firewall may admit Meta alone
            gets_through = self.known.heard and now() - self.known.heard < _LATELY
            return out_of_reach(url, error, Level.WARNING if gets_through else Level.FAULT)

    async def _probe(self, url: str) -> Finding:
        """Does what Meta does: it verifies the webhook, and posts a signed batch, which is empty."""
        challenge, batch = secrets.token_hex(8), b'{"object": "whatsapp_business_account", "entry": []}'
        query = {"hub.mode": "subscribe", "hub.verify_token": self.verify_token, "hub.challenge": challenge}
        async with httpx.AsyncClient(timeout=PROBE_SECONDS) as client:
            verified = await client.get(url, params=query)
            if verified.status_code == httpx.codes.FORBIDDEN:
                return Finding(Level.FAULT, f"{url} refuses the verify token. {_RESTART}")
            if verified.text != challenge:
                return not_loket(url, verified)
            signed = {SIGNATURE_HEADER: f"sha256={self.api.account.signed(batch)}"}
            posted = await client.post(url, content=batch, headers=signed)
        if posted.status_code == httpx.codes.FORBIDDEN:
            return Finding(Level.FAULT, f"{url} refuses a post that is signed with the app secret. {_RESTART}")
        is_taken = posted.status_code == httpx.codes.OK
        return Finding(Level.GOOD, f"The webhook works at {url}.") if is_taken else not_loket(url, posted)

    async def _fields(self, owners: dict[str, dict[str, Any]]) -> Finding:
        app = owners["APP"]["id"]
        as_app = {"Authorization": f"Bearer {app}|{self.api.account.app_secret}"}
        webhooks = (await self.api.call("GET", f"{app}/subscriptions", headers=as_app))["data"]
        ours = (one for one in webhooks if one["object"] == "whatsapp_business_account" and one["active"])
        if any(field["name"] == "messages" for one in ours for field in one.get("fields", [])):
            return Finding(Level.GOOD, "The webhook is subscribed to `messages`.")
        advice = "In the app's WhatsApp settings, enter the webhook and subscribe it to `messages`."
        return Finding(Level.FAULT, f"Meta posts no messages. {advice}")

    async def _subscription(self, owners: dict[str, dict[str, Any]]) -> Finding:
        apps = (await self.api.call("GET", f"{owners['WABA']['id']}/subscribed_apps"))["data"]
        if any(app.get("whatsapp_business_api_data", app)["id"] == owners["APP"]["id"] for app in apps):
            return Finding(Level.GOOD, "The app is subscribed to the account.")
        return Finding(Level.FAULT, f"The app is not subscribed to the account, so no message arrives. {_FINISH}")

    async def _template(self, owners: dict[str, dict[str, Any]]) -> Finding:
        name, loss = self.settings.whatsapp_template, "so students are not told of a reply after 24 hours"
        if not (found := await setting_up.find_template(self.api, owners["WABA"]["id"], name)):
            return Finding(Level.FAULT, f"The template {name} is missing, {loss}. {_FINISH}")
        if found["status"] != setting_up.APPROVED:
            level = Level.WARNING if found["status"] == "PENDING" else Level.FAULT
            return Finding(level, f"The template {name} is {found['status'].lower()}, {loss}. See WhatsApp Manager.")
        if found["category"] != "UTILITY":
            advice = "That costs more, and may not be delivered. Appeal in WhatsApp Manager."
            return Finding(Level.WARNING, f"Meta counts the template {name} as {found['category'].lower()}. {advice}")
        return Finding(Level.GOOD, f"The template {name} is approved.")


async def _tried(subject: str, step: Awaitable[Finding]) -> Finding:
    """Awaits one step of the check. If Meta will not say, the finding is a warning that names the `subject`."""
    try:
        return await step
    except (GraphError, LookupError, TypeError) as error:  # the last two, if its answer has another shape
        cause = error if isinstance(error, GraphError) else "Meta does not say"
        return Finding(Level.WARNING, f"Could not check {subject} ({cause}).")
