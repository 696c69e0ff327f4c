"""Staff's switch that stops automatic answers. Tickets and the notice for emergencies go on."""

from dataclasses import dataclass

from bot.office.texts import Texts
from knowledge_base.markup import Span, parse
from knowledge_base.storage import switches
from knowledge_base.storage.database import Transaction
from knowledge_base.storage.switches import Switch

PAUSED = "paused"  # the outcome in the chat log of a question that got the notice


@dataclass(frozen=True)
class Pause:
    """Who stopped automatic answers, and what students are told meanwhile."""

    notice: str  # plain text for students; empty for the bot's own
    by: str

    def spans(self, texts: Texts) -> tuple[Span, ...]:
        return (Span(self.notice),) if self.notice else parse(texts.paused)


def pause(transaction: Transaction, notice: str, *, by: str) -> None:
    """Stops automatic answers on every channel, and has students told `notice` in their place."""
    switches.put(transaction, Switch.PAUSE, vars(Pause(notice.strip(), by)))


def resume(transaction: Transaction) -> None:
    """Starts automatic answers again."""
    switches.clear(transaction, Switch.PAUSE)


def current_pause(transaction: Transaction) -> Pause | None:
    """Gives the pause that is in force, if any."""
    stored = switches.read(transaction, Switch.PAUSE)
    return Pause(**stored) if stored else None
