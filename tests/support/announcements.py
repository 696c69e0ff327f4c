"""Announcements posted as the command line posts them, and the questions of an outage."""

from dataclasses import replace
from datetime import timedelta

from bot.announcing.previews import draft_for, preview, publish
from bot.office.clock import now
from knowledge_base.content.announcements import Reach

OUTAGE = (
    "portal error dari tadi",
    "kak portalnya down ya",
    "nama saya Budi Santoso, portal gabisa dibuka, wa 081234567890",
    "siakad kok error",
    "portal lemot banget punya Wulandari juga",
    "portal kapan normal lagi",
)


def announce(live_base, text, *, greets=True, age=timedelta(0), lasts=timedelta(hours=1), **reach):
    fields = {"text": text, "greets": greets, "written": now() - age, "ends": now() + lasts, "reach": Reach(**reach)}
    tried = preview(live_base, replace(draft_for(None, "test"), **fields))
    with live_base.database.write() as transaction:
        return publish(transaction, tried)
