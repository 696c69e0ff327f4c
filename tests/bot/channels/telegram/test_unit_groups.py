"""Each unit's staff group, through the real Telegram channel."""

import pytest

from bot.office import staff_texts
from bot.tickets.group import new_link_code
from tests.support.telegram import TOKEN
from tests.support.telegram_people import Person
from tests.support.units import BAAK, FINANCE, SATGAS, add_units


@pytest.fixture
def member_of(database, telegram, channel):
    """Links a group, or a topic in one, to a unit, and gives one of its members."""

    def link(unit, group, topic=None):
        with database.write() as transaction:
            code = new_link_code(transaction, unit.id)
        member = Person(telegram, f"Petugas {unit.name}", group=group, topic=topic)
        assert f"grup petugas {unit.name}" in member.ask(f"/hubungkan {code}").text
        return member

    with database.write() as transaction:
        add_units(transaction)
    with channel(telegram_token=TOKEN):
        yield link
    assert telegram.violations == []


def test_transferred_ticket_is_the_new_groups_alone(member_of, telegram):
    baak, finance, student = member_of(BAAK, -1001), member_of(FINANCE, -1002), Person(telegram)
    student.ask("/petugas UKT per semester saya salah")
    old_post = finance.read("UKT per semester")
    assert baak.ask("/tiket").text == staff_texts.NONE_OPEN
    assert [baak.ask(f"/{command} 1").text for command in ("tiket", "tutup", "alihkan")] == [staff_texts.OTHER_UNIT] * 3

    finance.tap(old_post, "Alihkan")
    finance.tap(finance.read(staff_texts.WHERE_TO), "BAAK")
    assert "ditangani oleh BAAK" in student.read().text
    new_post = baak.read("UKT per semester")
    finance.write("Sudah lunas.", reply_to=old_post)
    finance.read(staff_texts.OTHER_UNIT)
    assert finance.tap(old_post, "Tutup") == staff_texts.OTHER_UNIT

    baak.write("Bawa KTM ke loket.", reply_to=new_post)
    assert "Bawa KTM ke loket." in student.read().text
    baak.write("/alihkan ke keuangan", reply_to=new_post)
    assert "Bawa KTM ke loket." in finance.read("Dialihkan ke sini oleh Petugas BAAK").text


def test_report_is_transferred_only_after_a_warning(member_of, telegram):
    satgas, finance = member_of(SATGAS, -1001), member_of(FINANCE, -1002)
    Person(telegram).ask("/petugas saya dilecehkan petugas loket UKT")
    satgas.read("dilecehkan")
    warning = satgas.ask("/alihkan 1 Keuangan")
    assert ("laporan kekerasan" in warning.text, finance.ask("/tiket").text) == (True, staff_texts.NONE_OPEN)
    satgas.tap(warning, "Keuangan")
    finance.read("dilecehkan")


def test_units_may_share_a_group_with_a_topic_each(member_of, telegram):
    baak, finance = member_of(BAAK, -1003, topic=7), member_of(FINANCE, -1003, topic=8)
    Person(telegram).ask("/petugas UKT per semester saya salah")
    assert finance.read("UKT per semester").request["message_thread_id"] == 8
    baak.write("/tiket")
    baak.read(staff_texts.NONE_OPEN)
    finance.write("/alihkan 1 BAAK")
    assert baak.read("Dialihkan ke sini").request["message_thread_id"] == 7
