"""The action: it asks Loket what the student has just said, or tapped."""

import asyncio
import json
from dataclasses import dataclass
from typing import Any

from rasa_sdk import Tracker
from rasa_sdk.events import SlotSet
from rasa_sdk.executor import CollectingDispatcher

from bot.answering.live_base import Desk
from bot.answering.reply import Choice, Reply
from knowledge_base.markup import plain_text

NAME = "action_ask_loket"
# Short, because Telegram gives a button's whole payload 64 bytes.
_BUTTON_INTENT, _BUTTON_ENTITY = "loket", "entry"


@dataclass(frozen=True)
class AskLoket:
    desk: Desk

    async def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: dict[str, Any]) -> list[Any]:
        reply = await asyncio.to_thread(self._reply, tracker)
        for part in reply.parts:
            buttons = [_button(choice) for choice in (*part.choices, *part.follow_ups)]
            dispatcher.utter_message(text=plain_text(part.body), buttons=buttons)
        return [
            SlotSet("loket_outcome", reply.outcome.value),
            SlotSet("loket_confidence", round(reply.confidence, 4)),
            SlotSet("loket_entry", reply.id),
        ]

    def _reply(self, tracker: Tracker) -> Reply:
        student, message = self.desk.student("rasa", tracker.sender_id), tracker.latest_message
        is_tap = (message.get("intent") or {}).get("name") == _BUTTON_INTENT
        if is_tap and (id := next(tracker.get_latest_entity_values(_BUTTON_ENTITY), None)):
            return self.desk.logged(student, self.desk.cascade.chosen(str(id)))
        return self.desk.converse(student, message.get("text") or "")


def _button(choice: Choice) -> dict[str, str]:
    entities = json.dumps({_BUTTON_ENTITY: choice.id}, separators=(",", ":"))
    return {"title": choice.label, "payload": f"/{_BUTTON_INTENT}{entities}"}
