"""The WhatsApp number that Loket answers for, and its secrets: from the settings, or else as an admin stored them."""

import hmac
from dataclasses import dataclass, field

from bot.channels.logs import keep_secret
from bot.settings import Settings
from knowledge_base.chats.chat_log import base_secret
from knowledge_base.delivery.permission import may_use_chat_services
from knowledge_base.errors import LoketError
from knowledge_base.storage import switches
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.switches import Switch

CHANNEL = "whatsapp"
_SHORTEST_HIDDEN = 12  # a verify token such as "loket" would blank that word out of every line of the log


@dataclass(frozen=True)
class WhatsAppAccount:
    """A phone number on the Cloud API, with what it takes to use it. Its secrets are kept out of the log."""

    phone_id: str
    token: str = field(repr=False)
    app_secret: str = field(repr=False)  # signs what Meta posts to the webhook

    def __post_init__(self) -> None:
        keep_secret(self.token)
        keep_secret(self.app_secret)

    def signed(self, content: bytes) -> str:
        """Signs content with the app secret, as Meta signs what it posts."""
        return hmac.new(self.app_secret.encode(), content, "sha256").hexdigest()


def fixed_account(settings: Settings) -> WhatsAppAccount | None:
    """Gives the account that the settings name, and raises if they name only a part of one."""
    phone_id, token, app_secret = settings.whatsapp_phone_id, settings.whatsapp_token, settings.whatsapp_app_secret
    if phone_id and token and app_secret:
        return WhatsAppAccount(phone_id, token.get_secret_value(), app_secret.get_secret_value())
    given = {"TOKEN": token, "PHONE_ID": phone_id, "APP_SECRET": app_secret}
    if any(given.values()):
        missing = " and ".join(f"LOKET_WHATSAPP_{name}" for name, value in given.items() if not value)
        raise LoketError(f"WhatsApp is only partly set up. Set {missing} too.")
    return None


def account_of(transaction: Transaction, settings: Settings) -> WhatsAppAccount | None:
    """Gives the account from the settings, or else the stored one."""
    if fixed := fixed_account(settings):
        return fixed
    stored = switches.read(transaction, Switch.WHATSAPP_ACCOUNT)
    return WhatsAppAccount(**stored) if stored else None


def account_in_use(transaction: Transaction, settings: Settings) -> WhatsAppAccount | None:
    """Gives the account, unless this server must stay off WhatsApp."""
    return account_of(transaction, settings) if settings.whatsapp and may_use_chat_services(transaction) else None


def store_account(transaction: Transaction, account: WhatsAppAccount | None) -> None:
    """Stores the account, or with None stops the channel. Running servers follow in a second or so."""
    if account:
        switches.put(transaction, Switch.WHATSAPP_ACCOUNT, vars(account))
    else:
        switches.clear(transaction, Switch.WHATSAPP_ACCOUNT)


def verify_token(transaction: Transaction, settings: Settings) -> str:
    """Gives what Meta must send to register the webhook. Every process on the database derives the same."""
    if chosen := settings.whatsapp_verify_token:
        token = chosen.get_secret_value()
    else:
        token = hmac.new(base_secret(transaction), b"whatsapp:verify", "sha256").hexdigest()[:32]
    if len(token) >= _SHORTEST_HIDDEN:
        keep_secret(token)
    return token
