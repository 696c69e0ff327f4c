"""Makes calls to Meta's Graph API."""

from typing import Any

import httpx
from pydantic import ValidationError

from bot.channels.logs import describe
from bot.channels.whatsapp.account import WhatsAppAccount
from bot.channels.whatsapp.payloads import Error
from bot.settings import Settings

TIMEOUT_SECONDS = 15.0
CHECK_SECONDS = 5.0  # where a person waits for the answer
_NO_ANSWER = 2  # Meta's own code for a service that is down for a while


class GraphError(Exception):
    """Meta refused a request, or gave no answer that can be read."""

    def __init__(self, error: Error) -> None:
        super().__init__(describe(error))
        self.error = error


class WhatsAppApi(httpx.AsyncClient):
    """A client that carries one account's token."""

    def __init__(self, account: WhatsAppAccount, settings: Settings, *, seconds: float = TIMEOUT_SECONDS) -> None:
        super().__init__(
            base_url=f"{settings.whatsapp_api_url}/{settings.whatsapp_api_version}/",
            headers={"Authorization": f"Bearer {account.token}"},
            timeout=httpx.Timeout(seconds, connect=5),
        )
        self.account = account

    async def call(self, method: str, path: str, **request: Any) -> dict[str, Any]:
        """Gives Meta's answer, or raises `GraphError`."""
        try:
            response = await self.request(method, path, **request)
        except httpx.HTTPError as error:
            raise GraphError(Error(code=_NO_ANSWER, message=str(error) or type(error).__name__)) from None
        try:
            match response.json():
                case {"error": error}:
                    raise GraphError(Error.model_validate(error))
                case dict(answer) if response.is_success:
                    return answer
        except (ValueError, ValidationError):
            pass  # a proxy's error page, most likely
        raise GraphError(Error(code=_NO_ANSWER, message=f"An answer that is not Meta's, HTTP {response.status_code}"))

    async def post_message(self, body: dict[str, Any]) -> dict[str, Any]:
        """Sends a message, or a read receipt, from the account's number."""
        return await self.call(
            "POST", f"{self.account.phone_id}/messages", json={"messaging_product": "whatsapp", **body}
        )

    async def about_number(self, fields: str, **query: str) -> dict[str, Any]:
        """Asks for some fields of the number, named with commas between them."""
        return await self.call("GET", self.account.phone_id, params={"fields": fields, **query})

    async def identify(self) -> str:
        """Gives the number as people dial it. Meta refuses unless the token, phone id and app secret are all right."""
        proof = self.account.signed(self.account.token.encode())
        about = await self.about_number("display_phone_number", appsecret_proof=proof)
        return describe(about.get("display_phone_number", ""))
