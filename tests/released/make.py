"""Made the files in this folder. It runs only on the code of commit b47ea94: see README.md."""

import gzip
import subprocess
import sys
import tempfile
from contextlib import chdir, closing
from datetime import UTC, date, datetime
from pathlib import Path

from bot import backups, pause
from bot.telegram.receiving import store_updates
from bot.telegram.status import store_token
from bot.tickets.group import new_link_code
from bot.tuning import adoption, exams, marks, recipes, results
from knowledge_base import accounts, counts, passwords, records, shelves, uploads
from knowledge_base.attachments import store_attachment
from knowledge_base.backups.making import back_up
from knowledge_base.chat_log import recent_exchanges
from knowledge_base.database import Database
from knowledge_base.delivery import inbox
from knowledge_base.editing import editing
from knowledge_base.grades import Verdict
from knowledge_base.records import Entry, Status
from knowledge_base.schema import metadata
from nlu.matching.recipe import EntryRecipe
from tests.support.postgres import Cluster, programs
from tests.support.server import Server, wait_until
from tests.support.telegram import BOT, TOKEN, Refusal, StandIn, chat_of
from tests.support.telegram_people import Person

GROUP, TOPIC = -1_000_000_000_001, 3
PASSWORD = "kata sandi contoh"


def fill_content(database):
    with editing(database, author="Ratna (ratna)", summary="Isi awal") as edit:
        pdf = store_attachment(edit.transaction, "brosur.pdf", b"%PDF-1.7 brosur beasiswa")
        fee = {"id": "ukt", "category": "Biaya", "phrasings": ("Berapa UKT per semester?", "biaya kuliah berapa")}
        edit.put(shelves.ENTRIES, [Entry(**fee, answer="UKT Rp4.000.000.")])
    scheduled = {"next_answer": "UKT Rp6.000.000.", "next_answer_from": date(2099, 8, 1)}
    entries = [
        Entry(**fee, **scheduled, answer="UKT **Rp5.000.000**.", follow_ups=("brosur",), origin="biaya.csv"),
        Entry(id="brosur", category="Biaya", phrasings=("Minta brosur beasiswa",), answer="Ini dia.", attachment=pdf),
        Entry(id="catur", category="Kampus", phrasings=("Kapan latihan catur?",), answer="Tiap Sabtu 🙂"),
        Entry(id="wisuda", phrasings=("Kapan wisuda?",), answer="1 Maret 2020.", valid_until=date(2020, 3, 1)),
        Entry(id="parkir", phrasings=("Di mana parkir motor?",), answer="Di belakang.", status=Status.DRAFT),
    ]
    for name in ("Informatika", "Farmasi"):
        phrasings = (f"Akreditasi {name}", "Apa akreditasi prodinya?")
        entries.append(Entry(id=name.lower(), category="Akademik", phrasings=phrasings, answer=f"{name} Unggul."))
    text = "# Jam malam\n\nPintu asrama dikunci pukul 22.00. Penghuni yang terlambat melapor kepada satpam."
    article = records.Article(id="asrama", title="Aturan asrama", text=text, published=date(2026, 8, 17))
    preferences = {"campus": "Universitas Contoh", "retention_days": "3650", "holidays": "2027-08-17"}
    with editing(database, author="Ratna (ratna)", summary="Melengkapi isi") as edit:
        edit.put(shelves.ENTRIES, entries)
        edit.put(shelves.ARTICLES, [article])
        edit.put(shelves.SYNONYMS, [records.SynonymGroup("ukt", ("UKT", "SPP"))])
        edit.put(shelves.OUT_OF_SCOPE, [records.OutOfScope("cuaca", ("Besok hujan tidak?",))])
        edit.put(shelves.PREFERENCES, [records.Preference(*item) for item in preferences.items()])


def fill_accounts(database):
    with database.write() as transaction:
        admin = accounts.add_account(transaction, "ratna", "Ratna", accounts.Role.ADMIN)
        accounts.set_password(transaction, admin, passwords.hash_password(PASSWORD, username="ratna"))
        invited = accounts.add_account(transaction, "dodi", "Dodi", accounts.Role.EDITOR)
        accounts.issue_pass(transaction, invited, accounts.Pass.INVITATION)
        uploads.keep_upload(transaction, uploads.Upload("baru.csv", b"pertanyaan,jawaban\nAda kantin?,Ada.\n"))
    passwords.log_in(database, "ratna", PASSWORD, address="192.0.2.1")
    passwords.log_in(database, "ratna", "salah", address="192.0.2.1")


def fill_tuning(database):
    live, proposed = EntryRecipe(depth=2), EntryRecipe(depth=5)
    adoption.adopt(database, live, instead_of=EntryRecipe(), tuned_with=(), author="command line")
    before, after = marks.Figures(60, 2, 70, 90, 50, 80, 5), marks.Figures(70, 2, 80, 95, 60, 90, 6)
    table = results.Table(
        recipes.Part.ENTRIES,
        datetime.now(UTC),
        exams.Source.FILE,
        (exams.Question("ukt berapa ya", frozenset(["ukt"])),),
        1,
        (results.Row(proposed, after), results.Row(live, before, is_stale=True)),
        60,
        results.Proposal(proposed, live, marks.Verdict(1, before, after, 0.01, None)),
    )
    with database.write() as transaction:
        results.save_table(transaction, table)


def talk(database, telegram):
    """Tickets 1 to 4: closed with a drafted entry, answered with a drafted phrasing, taken, and waiting."""
    staff = Person(telegram, "Budi", group=GROUP, topic=TOPIC)
    sari, tono, wati, yoga = (Person(telegram, name) for name in ("Sari", "Tono", "Wati", "Yoga"))
    with database.write() as transaction:
        code = new_link_code(transaction)
    staff.ask(f"/hubungkan {code}")
    sari.tap(sari.ask("Berapa UKT per semester?"), "👍")
    tono.tap(tono.ask("Apa akreditasi prodinya?"), "Farmasi")
    tono.read()
    wati.ask("Pukul berapa pintu asrama dikunci?")

    sari.tap(sari.ask("Apakah sepeda boleh dititipkan? WA saya 081200000000"), "Tanya petugas")
    receipt = staff.ask("Boleh, di pos satpam.", reply_to=staff.read("sepeda"))
    staff.tap(receipt, "Jadikan draf")
    staff.tap(receipt, "Tutup")
    tono.ask("/petugas jadwal latihan catur kapan ya")
    card = staff.read("jadwal latihan catur")
    staff.tap(staff.ask("Tiap Sabtu pagi.", reply_to=card), "catur")
    wati.ask("/petugas ijazah saya hilang")
    card = staff.read("ijazah")
    staff.tap(card, "Ambil")
    yoga.ask("/petugas kartu mahasiswa saya patah")
    staff.read("patah")
    menu = sari.write("/menu") and sari.read("opik")

    def outage(method, request):
        if method.startswith(("send", "edit", "answer")):
            raise Refusal(500, "Internal Server Error")

    telegram.mishap = outage  # so that all which follows stays in the outbox
    sari.write("Minta brosur beasiswa")
    push_tap(sari, menu, "Biaya")
    yoga.write(photo=telegram.file("photo"), caption="Ini kartunya")
    staff.write(reply_to=card, document=telegram.file("document"), caption="Isi formulir kehilangan ini")
    wait_until(lambda: not telegram.pending and not read(database, inbox.waiting))
    return staff, sari, tono, card, menu


def push_tap(person, sent, label):
    data = next(value for text, value in sent.buttons.items() if label in text)
    id = str(next(person.telegram.numbers))
    tap = {"id": id, "from": person.user, "chat_instance": "1", "message": sent.message, "data": data}
    person.telegram.push("callback_query", tap)


def leave_in_inbox(database, telegram, staff, sari, tono, card, menu):
    sari.write("Kapan latihan catur?")
    sari.edit(sari.write("biaya kulia"), "biaya kuliah berapa")
    push_tap(sari, menu, "Akademik")
    tono.write(document=telegram.file("document"), caption="Ini formulir klubnya")
    tono.write("/bantuan")
    staff.write("Bawa juga surat dari polisi.", reply_to=card)
    member = {"status": "member", "user": BOT}
    change = {"chat": chat_of(-77), "from": staff.user, "date": card.message["date"], "old_chat_member": member}
    telegram.push("my_chat_member", change | {"new_chat_member": member | {"status": "left"}})
    with database.write() as transaction:
        store_updates(transaction, TOKEN, telegram.pending)


def finish(database):
    from bot.review.grading import Judgement, record_grade

    counts.catch_up(database)
    with database.write() as transaction:
        asked = {one.question: one for one in recent_exchanges(transaction)}
        slot = counts.slot_of(datetime.now(UTC))
        frame = counts.Slots(slot - 4, slot + 1)
        for start, judgement in [("Berapa", Judgement(Verdict.ENTRY, "ukt")), ("Apakah", Judgement(Verdict.NO_ANSWER))]:
            id = next(one.id for question, one in asked.items() if question.startswith(start))
            assert record_grade(transaction, id, judgement, frame=frame, grader="Ratna (ratna)")
        pause.pause(transaction, "Sistem akademik sedang diperbaiki.", by="Budi")
        store_token(transaction, TOKEN)
        new_link_code(transaction)
        backups._record(transaction, backups.Latest(datetime.now(UTC), "server:/var/lib/loket/backups/loket.db.gz"))
        assert [one.name for one in metadata.sorted_tables if not transaction.execute(one.select()).first()] == []


def read(database, function):
    with database.read() as transaction:
        return function(transaction)


def fill(url, backup):
    with closing(Database.open(url)) as database, StandIn(200) as telegram:
        fill_content(database)
        with Server(".", LOKET_DATABASE_URL=url, LOKET_BACKUPS_KEPT="0", **telegram.variables) as server:
            wait_until(lambda: "connected" in server.output, seconds=120)
            people = talk(database, telegram)
        leave_in_inbox(database, telegram, *people)
        fill_accounts(database)
        fill_tuning(database)
        finish(database)
        back_up(database, backup)


def main(folder):
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch), Cluster() as cluster:
        fill("sqlite:///loket.db", folder / "sqlite-backup.db.gz")
        assert not Path("loket.db-wal").exists()
        (folder / "sqlite.db.gz").write_bytes(gzip.compress(Path("loket.db").read_bytes()))
        with cluster.database(migrated=False) as url:
            fill(url, folder / "postgres-backup.db.gz")
            dump = subprocess.check_output([programs() / "pg_dump", "--inserts", "--no-owner", url])
        statements = b"".join(line for line in dump.splitlines(True) if not line.startswith((b"--", b"\\")))
        (folder / "postgres.sql.gz").write_bytes(gzip.compress(statements))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
