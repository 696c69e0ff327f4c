"""Does the steps of setting up that Meta's dashboard has no page for, or that are easy to get wrong there."""

from typing import Any

from bot.channels.whatsapp import faults, template
from bot.channels.whatsapp.api import GraphError, WhatsAppApi
from bot.channels.whatsapp.payloads import Error

APPROVED = "APPROVED"


async def owners(api: WhatsAppApi) -> dict[str, dict[str, Any]]:
    """Gives the id and health of the number, its account and its app, as PHONE_NUMBER, WABA and APP."""
    health = (await api.about_number("health_status")).get("health_status", {})
    return {entity.get("entity_type"): entity for entity in health.get("entities", [])}


async def find_template(api: WhatsAppApi, business_account: str, name: str) -> dict[str, Any] | None:
    """Finds the Indonesian template of this name, with its status at Meta."""
    found = await api.call("GET", f"{business_account}/message_templates", params={"name": name})
    return next((one for one in found["data"] if (one["name"], one["language"]) == (name, template.LANGUAGE)), None)


async def finish_set_up(api: WhatsAppApi, template_name: str, pin: str) -> str:
    """Registers the number if a PIN is given, subscribes the app and submits the template. Returns that one's status.

    Doing it again is harmless.
    """
    if pin:
        await api.call("POST", f"{api.account.phone_id}/register", json={"messaging_product": "whatsapp", "pin": pin})
    if not (business_account := (await owners(api)).get("WABA", {}).get("id")):
        raise GraphError(Error(code=faults.UNKNOWN_TO_META, message="Meta does not name the number's account"))
    await api.call("POST", f"{business_account}/subscribed_apps")
    found = await find_template(api, business_account, template_name)
    path, definition = f"{business_account}/message_templates", template.definition(template_name)
    return str((found or await api.call("POST", path, json=definition))["status"])
