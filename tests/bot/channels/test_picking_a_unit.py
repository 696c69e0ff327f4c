"""How a student's ticket finds its unit, whichever channel they write in."""

import re

import pytest

from bot.channels.telegram.status import ConnectionState, report
from bot.tickets.organising import MAX_UNITS
from knowledge_base.content.units import Unit
from knowledge_base.errors import ChangeRefused
from tests.bot.channels.test_every_channel import in_the_terminal, on_telegram, on_the_web, on_whatsapp, through_rasa
from tests.support.units import add_units


@pytest.mark.parametrize("driver", [on_telegram, on_whatsapp, on_the_web])
def test_student_picks_the_unit_in_doubt_and_is_not_asked_otherwise(driver, request, small_base, database):
    say = driver(request, small_base)
    with database.write() as transaction:
        add_units(transaction)
    assert "ditangani oleh BAAK" in say("/petugas ijazah saya hilang").tap("BAAK").text
    say("/hapus").tap("Ya, hapus")
    assert "ditangani oleh Keuangan" in say("/petugas UKT per semester saya salah").text
    assert "ditangani oleh Satgas" in say("/petugas saya dilecehkan petugas loket UKT").text


@pytest.mark.parametrize("driver", [through_rasa, in_the_terminal])
def test_student_picks_the_unit_by_its_link_where_no_ticket_can_be_opened(driver, request, small_base, database):
    say = driver(request, small_base)
    with database.write() as transaction:
        add_units(transaction)
        report(transaction, ConnectionState.WORKING, "", "kampus_bot")
    assert re.findall(r"start=([\w-]+)", say("/petugas UKT per semester saya salah").text) == ["petugas"]
    (link,) = re.findall(r"Keuangan.*start=([\w-]+)", say("/petugas ijazah saya hilang").text)
    assert "ditangani oleh Keuangan" in on_telegram(request, small_base)(f"/start {link}").text


@pytest.mark.parametrize("driver", [on_telegram, on_whatsapp])
def test_the_most_units_fit_a_chat_and_one_with_no_button_can_be_typed(driver, request, small_base, database):
    say = driver(request, small_base)
    with database.write() as transaction:
        add_units(transaction, *(Unit(name=f"Fakultas {number}") for number in range(MAX_UNITS)))
        with pytest.raises(ChangeRefused):
            add_units(transaction, Unit(name="Satu lagi"))
    assert len(say("/petugas resep rendang").buttons) == 9
    assert "ditangani oleh Fakultas 49." in say("fakultas 49").text
