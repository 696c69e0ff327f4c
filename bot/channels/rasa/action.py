"""Asks Loket, as a Rasa action, about what the student has just said or tapped."""

import asyncio
import json
from dataclasses import dataclass
from typing import Any

from rasa_sdk import Tracker
from rasa_sdk.events import SlotSet
from rasa_sdk.executor import CollectingDispatcher

from bot.answering.live_base import LiveBase
from bot.channels.immediate import button_id, conversation_on, links_of, tapped
from bot.conversation.events import Written
from bot.conversation.speaker import Response
from bot.conversation.turn import take_turn
from knowledge_base.delivery.messages import Tap
from knowledge_base.markup import plain_text

NAME = "action_ask_loket"
# Short, because Telegram gives a button's whole payload 64 bytes.
_BUTTON_INTENT, _BUTTON_ENTITY = "loket", "entry"


@dataclass(frozen=True)
class AskLoket:
    """Takes a turn for the tracker's latest message, and utters the response."""

    live_base: LiveBase

    async def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: dict[str, Any]) -> list[Any]:
        """Utters Loket's messages, and returns the slots to set. Rasa passes `domain`, which is not needed."""
        response = await asyncio.to_thread(self._take_turn, tracker)
        for message in response.messages:
            buttons = [_button(button.label, button.tap) for button in message.all_buttons if button.tap]
            dispatcher.utter_message(text=plain_text((*message.spans, *links_of(message))), buttons=buttons)
        if response.toast:
            dispatcher.utter_message(text=response.toast)
        return [
            SlotSet("loket_outcome", response.reply.outcome.value),
            SlotSet("loket_confidence", round(response.reply.confidence, 4)),
            SlotSet("loket_entry", response.reply.id),
        ]

    def _take_turn(self, tracker: Tracker) -> Response:
        with self.live_base.database.read() as transaction:
            conversation = conversation_on(transaction, "rasa", tracker.sender_id)
        is_tap = (tracker.latest_message.get("intent") or {}).get("name") == _BUTTON_INTENT
        if is_tap and (id := next(tracker.get_latest_entity_values(_BUTTON_ENTITY), None)):
            return take_turn(self.live_base, conversation, tapped(str(id)))
        return take_turn(self.live_base, conversation, Written.typed(tracker.latest_message.get("text") or ""))


def _button(label: str, tap: Tap) -> dict[str, str]:
    entities = json.dumps({_BUTTON_ENTITY: button_id(tap)}, separators=(",", ":"))
    return {"title": label, "payload": f"/{_BUTTON_INTENT}{entities}"}
