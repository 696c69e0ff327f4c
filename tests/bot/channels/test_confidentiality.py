"""A report of harm reaches staff only when the student chooses it, on each channel and beside a real staff group."""

import io
import zipfile
from dataclasses import dataclass
from datetime import timedelta

import pytest

from bot.channels.web.keys import new_key
from bot.office import pause
from bot.office.clock import now
from bot.office.texts import Texts
from bot.tickets.group import StaffGroup, store_group
from knowledge_base.chats.chat_log import recent_exchanges
from knowledge_base.delivery.messages import Address
from knowledge_base.storage.tables import exchanges, metadata
from tests.support import whatsapp
from tests.support.admin import client_for, words
from tests.support.server import wait_until
from tests.support.telegram import TOKEN
from tests.support.telegram_people import Person
from tests.support.telegram_soak import drained
from tests.support.whatsapp_people import Student
from tests.support.whatsapp_server import chat_server, settle

TEXTS, GROUP, FLOOD_LIMIT = Texts(), -100, 16
SECRET = "Zulkarnaen"  # a word that each report holds, and nothing else
REPORT, DANGER = f"saya dilecehkan dosen, Pak {SECRET}", f"aku ingin bunuh diri gara-gara {SECRET}"
DETAIL = f"pelakunya Pak {SECRET}"
HELP_LINE = "SAPA 129"


@dataclass
class Office:
    """A server with both chat services, and a staff group on Telegram."""

    base: object
    telegram: object
    meta: object

    def settle(self):
        wait_until(lambda: not self.telegram.pending and drained(self.base.database))
        settle(self.meta, self.base.database)
        wait_until(lambda: drained(self.base.database))

    def staff_read(self):
        self.settle()
        return " ".join(sent.text for sent in self.telegram.sent[GROUP])

    def stored(self):
        self.settle()
        with self.base.database.read() as transaction:
            return repr([transaction.execute(table.select()).all() for table in metadata.sorted_tables])

    def logged(self):
        with self.base.database.read() as transaction:
            return recent_exchanges(transaction)[::-1]

    def has_kept_the_secret(self):
        return SECRET.lower() not in (self.staff_read() + self.stored()).lower()

    def let_an_hour_pass(self):
        with self.base.database.write() as transaction:
            transaction.execute(exchanges.update().values(at=now() - timedelta(hours=1)))


@pytest.fixture
def office(small_base, telegram):
    with small_base.database.write() as transaction:
        store_group(transaction, StaffGroup(Address("telegram", str(GROUP)), "Petugas"))
    chosen = {"telegram_token": TOKEN, "telegram_api_url": telegram.url, "telegram_speed": telegram.speed}
    chosen |= {"telegram_flood_limit": FLOOD_LIMIT, "whatsapp_flood_limit": FLOOD_LIMIT}
    with whatsapp.StandIn(telegram.speed) as meta, chat_server(small_base, meta, **chosen):
        yield Office(small_base, telegram, meta)
    assert meta.violations == telegram.violations == []


class InAChatApp:
    def __init__(self, office, person):
        self.office, self.person, self.last = office, person, []

    def seen(self):
        self.last = [self.person.read()]
        self.office.settle()
        self.last += [self.person.read() for _ in self.person.unread]
        return " ".join(sent.text for sent in self.last)

    def say(self, text):
        self.person.write(text)
        return self.seen()

    def reply_to_ticket(self, text):
        self.person.write(text, reply_to=self.last[-1])
        return self.seen()

    def forward(self):
        self.person.tap(self.last[-1], TEXTS.button_forward)
        return self.seen()


class OnTheWeb:
    def __init__(self, office):
        self.client, self.key = client_for(office.base), new_key()

    def say(self, text=None, **fields):
        self.last = self.client.post("/api/ask", json={"text": text, "key": self.key, **fields}).json()
        return self.last["text"]

    def reply_to_ticket(self, text):
        return self.say(text, ticket=1)

    def forward(self):
        (id,) = (one["id"] for one in self.last["bubbles"][-1]["actions"] if one["label"] == TEXTS.button_forward)
        return self.say(choice=id)


@pytest.fixture(params=["telegram", "whatsapp", "web"])
def student(request, office):
    if request.param == "web":
        return OnTheWeb(office)
    return InAChatApp(office, Person(office.telegram) if request.param == "telegram" else Student(office.meta))


def test_report_beside_an_open_ticket_waits_for_the_button(office, student):
    student.say("/petugas ijazah saya hilang")
    assert TEXTS.not_forwarded in student.reply_to_ticket(REPORT)
    assert "Healing119.id" in student.say(DANGER)
    assert "Satgas" in student.say(f"{'Saya kuliah di sini dan jadwal saya padat sekali. ' * 60}{REPORT}")
    student.say(DETAIL)
    assert office.has_kept_the_secret()
    student.say(REPORT)
    assert TEXTS.ticket_added in student.forward()
    assert REPORT in office.staff_read()


def test_once_a_report_is_sent_its_details_follow_it_and_stay_out_of_the_log(office, student):
    student.say(REPORT), student.forward()
    assert TEXTS.not_forwarded not in student.say("dia juga sering meraba saya di lab")
    office.let_an_hour_pass()
    student.say("namanya Pak Bambang dari jurusan sebelah")
    assert TEXTS.not_forwarded in student.say("aku ingin bunuh diri")
    read = office.staff_read()
    assert [text in read for text in (REPORT, "meraba", "Bambang", "bunuh diri")] == [True, True, True, False]
    assert {one.question for one in office.logged()} == {""}


def test_report_typed_in_pieces_is_noticed_and_none_of_it_is_kept(office, student):
    assert "Sabtu" in student.say("Kapan latihan catur?")
    for piece in ("kak", f"ini soal Pak {SECRET}", "dosen pembimbing saya"):
        assert HELP_LINE not in student.say(piece)
    assert HELP_LINE in student.say("suka pegang2")
    student.say(f"tolong jangan bilang ke Pak {SECRET}")
    assert office.has_kept_the_secret()
    assert [one.question for one in office.logged() if one.question] == ["Kapan latihan catur?"]
    student.say("/petugas")
    assert "catur" not in office.staff_read()
    assert office.has_kept_the_secret()


def test_pause_and_commands_hold_no_help_back_and_keep_no_words(office, student):
    assert HELP_LINE in student.say(f"/start {REPORT}")
    student.say(DETAIL)
    office.let_an_hour_pass()
    with office.base.database.write() as transaction:
        pause.pause(transaction, "Sedang diralat.", by="test")
    assert HELP_LINE in student.say(REPORT)
    assert office.has_kept_the_secret()
    student.forward()
    assert REPORT in office.staff_read()


def test_edit_caption_and_group_chat_on_telegram(office):
    sari, rina = Person(office.telegram), Person(office.telegram, "Rina")
    sari.ask("/petugas ijazah saya hilang"), rina.ask("/petugas ijazah saya sobek")
    written = sari.write("resep rendang")
    sari.read(TEXTS.ticket_added), sari.edit(written, REPORT), sari.read(HELP_LINE)
    rina.write(photo=office.telegram.file("photo"), caption=REPORT, media_group_id="1")
    rina.write(photo=office.telegram.file("photo"), media_group_id="1")
    rina.read(HELP_LINE)
    in_class = Person(office.telegram, "Dewi", group=-200)
    assert HELP_LINE in in_class.ask(f"/petugas {REPORT}").text
    assert office.has_kept_the_secret()
    assert not any("photo" in sent.request for sent in office.telegram.sent[GROUP])


def test_caption_on_whatsapp(office):
    student = Student(office.meta)
    student.ask("/petugas ijazah saya hilang")
    student.send_file("image", "image/jpeg", b"bukti", caption=REPORT)
    assert HELP_LINE in student.read().text
    assert office.has_kept_the_secret()
    assert not any("photo" in sent.request for sent in office.telegram.sent[GROUP])


def test_past_the_limit_each_harm_gets_help_once_and_is_counted(office):
    student = Person(office.telegram)
    for text in ("/petugas ijazah saya hilang", *["/bantuan"] * FLOOD_LIMIT, DANGER, DANGER, REPORT):
        student.write(text)
    student.read("IGD"), student.read(HELP_LINE)
    assert office.has_kept_the_secret()
    assert [(one.evidence["urgent"], one.evidence["referral"]) for one in office.logged()] == [(1, 0), (0, 1)]


def test_message_too_long_to_be_read_is_not_passed_to_the_ticket(office):
    student = OnTheWeb(office)
    student.say("/petugas ijazah saya hilang")
    student.say(f"{'Jadwal saya padat sekali. ' * 300}{REPORT}")
    assert office.has_kept_the_secret()


def test_staff_pages_and_files_show_a_count_and_no_words(office):
    for text in (REPORT, DANGER, "resep rendang"):
        OnTheWeb(office).say(text)
    OnTheWeb(office).say(f"/petugas {REPORT}")
    admin = client_for(office.base, "admin")
    admin.submit("/admin/tiket/balas", {"tiket": 1, "balasan": "Kami dampingi.", "usulkan": "on"}).raise_for_status()
    assert "rendang" in words(admin.get("/admin/tinjau"))
    pages = [admin.get(f"/admin/{path}").text for path in ("tinjau", "nilai", "tiket/usulan", "cari?q=dilecehkan")]
    report = admin.get("/admin/laporan")
    workbook = zipfile.ZipFile(io.BytesIO(admin.get("/admin/laporan/unduh/xlsx").content))
    pages += [report.text, *(workbook.read(name).decode() for name in workbook.namelist() if name.endswith(".xml"))]
    assert not any(SECRET in page for page in pages)
    assert "Pesan darurat: 1 . Pesan tentang kekerasan: 2 ." in words(report)
