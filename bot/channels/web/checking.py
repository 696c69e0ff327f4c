"""Tries the web chat at its public address, as a student's browser would. It asks no question and changes nothing."""

from collections.abc import AsyncIterator

import httpx

from bot.channels.findings import PROBE_SECONDS, Finding, Level, not_loket, out_of_reach
from bot.channels.web.channel import is_open
from bot.channels.web.keys import new_key
from bot.channels.web.website import Website
from bot.settings import Settings
from knowledge_base.storage.database import Database

_LOOPBACK = ("localhost", "127.0.0.1")  # which browsers trust without HTTPS


async def check_web_chat(settings: Settings, database: Database, public_url: str | None) -> AsyncIterator[Finding]:
    """Yields what `loket check` finds. Without a public address, the chat cannot be tried."""
    with database.read() as transaction:
        is_on, website = is_open(transaction, settings), Website.stored(transaction)
    if not is_on:
        yield Finding(Level.OFF, "It is off under Pengaturan." if settings.web_chat else "LOKET_WEB_CHAT is false.")
    elif not public_url:
        yield Finding(Level.WARNING, "It is on, and was not tried. Give the address that students open, with --url.")
    else:
        try:
            async with httpx.AsyncClient(base_url=public_url, timeout=PROBE_SECONDS) as client:
                async for finding in _findings(client, public_url, website):
                    yield finding
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            yield out_of_reach(public_url, error, Level.FAULT)


async def _findings(client: httpx.AsyncClient, url: str, website: Website) -> AsyncIterator[Finding]:
    for step in (_readiness, _chat):
        yield (finding := await step(client))
        if finding.level is Level.FAULT:
            return
    if client.base_url.scheme == "http" and client.base_url.host not in _LOOPBACK:
        advice = "Put an HTTPS proxy in front of it, and give students that address."
        yield Finding(Level.FAULT, f"{url} is not encrypted, and no HTTPS site can show its button. {advice}")
    if website.origins:
        yield await _widget(client, website)
    else:
        yield Finding(Level.OFF, "No site may show the chat button. List one under Pengaturan > Situs web.")


async def _readiness(client: httpx.AsyncClient) -> Finding:
    response = await client.get("/readyz")
    match _json_of(response):
        case {"status": "ok", "failed": parts}:
            advice = "The admin site's home page and the server's log say why."
            return Finding(Level.FAULT, f"The server could not rebuild its {' and '.join(parts)}. {advice}")
        case {"status": "ok", "rebuilding": _}:
            return Finding(Level.GOOD, "The server is ready.")
        case {"status": "database unavailable"}:
            return Finding(Level.FAULT, "The server cannot write to its database. Check its disk, and read its log.")
    return not_loket(str(response.url), response)


async def _chat(client: httpx.AsyncClient) -> Finding:
    """Collects the replies of a student who has none, and loads the page and its script."""
    collected = await client.post("/api/replies", json={"key": new_key()})
    match collected.status_code, _json_of(collected):
        case 404, {"error": _}:
            advice = "Restart `loket serve` with these settings, and check that the address leads to it."
            return Finding(Level.FAULT, f"The server at that address has the chat switched off. {advice}")
        case 200, {"bubbles": _}:
            fault = await _first_missing(client, "/", "/static/chat.js")
            return fault or Finding(Level.GOOD, f"The page and the API work at {client.base_url}.")
    return not_loket(str(collected.url), collected)


async def _widget(client: httpx.AsyncClient, website: Website) -> Finding:
    if fault := await _first_missing(client, "/widget.js", "/widget"):
        return fault
    headers = (await client.get("/widget")).headers
    policies = headers.get_list("Content-Security-Policy", split_commas=True)
    rules = (rule.split() for policy in policies for rule in policy.split(";"))
    framers = [set(rule) for rule in rules if rule[:1] == ["frame-ancestors"]]
    # A browser obeys every policy, and looks at X-Frame-Options only if none of them speaks of frames.
    if not framers or any(not {"*", origin} & allowed for allowed in framers for origin in website.origins):
        advice = "Make the proxy pass on Loket's Content-Security-Policy for /widget, and add none of its own."
        return Finding(Level.FAULT, f"The proxy changes which sites may show the chat button. {advice}")
    return Finding(Level.GOOD, f"The chat button may be shown on {', '.join(website.origins)}.")


async def _first_missing(client: httpx.AsyncClient, *paths: str) -> Finding | None:
    for path in paths:
        if (response := await client.get(path)).status_code != httpx.codes.OK:
            return not_loket(str(response.url), response)
    return None


def _json_of(response: httpx.Response) -> object:
    try:
        return response.json()
    except ValueError:
        return None
