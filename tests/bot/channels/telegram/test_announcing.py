"""Posting and ending announcements in the staff group."""

from datetime import timedelta

import pytest

from bot.announcing.rushes import look_for_rushes
from bot.office import staff_texts
from bot.office.clock import now
from bot.tickets.group import new_link_code
from knowledge_base.content.announcements import announcements_in_force
from tests.support.announcements import OUTAGE
from tests.support.telegram import BOT, TOKEN
from tests.support.telegram_people import Person

PORTAL = "Portal <sedang> gangguan."


@pytest.fixture
def staff(channel, telegram, database):
    with database.write() as transaction:
        code = new_link_code(transaction)
    with channel(telegram_token=TOKEN):
        member = Person(telegram, "Budi", group=-1_000_000_000_001)
        member.ask(f"/hubungkan {code}")
        yield member
    assert telegram.violations == []


def in_force(database):
    with database.read() as transaction:
        return announcements_in_force(transaction, now())


def test_rush_becomes_an_announcement_by_a_tap_and_a_reply(staff, telegram, small_base, database):
    for text in OUTAGE:
        Person(telegram).ask(text)
    look_for_rushes(database, small_base.coverage, now())
    alert = staff.read("Lonjakan")
    staff.tap(alert, "Buat pengumuman")
    prompt = staff.read()
    assert "tidak terbaca" in staff.ask(f"sampai pulih: {PORTAL}", reply_to=prompt).text
    receipt = staff.ask(PORTAL, reply_to=prompt)
    assert PORTAL in Person(telegram).ask("siakad error ya").text

    assert staff.ask("siap, makasih", reply_to=prompt).text == staff.tap(alert, "Buat") == staff_texts.RUSH_OVER
    assert [(one.text, one.author) for one in in_force(database)] == [(PORTAL, "Budi")]
    staff.tap(receipt, "Akhiri")
    assert ("diakhiri" in staff.read().text, in_force(database)) == (True, [])
    assert "sudah berakhir" in staff.tap(receipt, "Akhiri")


def test_only_the_staff_group_announces_by_command(staff, telegram, database):
    for outsider in (Person(telegram), Person(telegram, group=-5)):
        outsider.ask(f"/umumkan@{BOT['username']} Besok libur.")
    assert "Untuk membuat pengumuman" in staff.ask("/umumkan").text
    assert in_force(database) == []
    receipt = staff.ask("/umumkan sampai 1 menit: Lusa latihan catur libur.")
    assert "berakhir sebelum hari itu" in receipt.text
    assert "Lusa latihan catur libur." in staff.ask("/umumkan").text
    staff.write("/umumkan Lusa kuliah libur.")
    assert "berakhir sebelum" not in staff.read("Lusa kuliah libur.").text
    assert in_force(database)[0].ends - now() > timedelta(days=2, minutes=-1)
