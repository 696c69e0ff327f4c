import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta

import pytest

from bot.office.clock import now
from bot.server.recrawling import crawl_due_sites
from knowledge_base.backups.files import Stopped
from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import ARTICLES
from knowledge_base.records import Article, Status
from knowledge_base.sites.changes import accept, decline, waiting_changes
from knowledge_base.sites.pages import wording
from knowledge_base.sites.schedule import save_site, watched_sites
from knowledge_base.storage import tables
from tests.support.admin import client_for, words
from tests.support.forms import send
from tests.support.website import page, website

FEES = "UKT Rp3 juta</p><p>Bayar di bank</p><p>Denda Rp50 ribu"


class Watched:
    """A site of four pages that was added on the command line."""

    def __init__(self, server, database, loket):
        self.server, self.database, self.loket, self.url = server, database, loket, server.url
        self.pages = server.pages
        assert "every 7 days" in self.add()

    def add(self, *options):
        return self.loket("articles", "add", self.url, "--delay", 0, *options).stdout

    def waiting(self):
        with self.database.read() as transaction:
            return {change.page.id.removeprefix(self.url): change for change in waiting_changes(transaction)}

    def crawl(self):
        self.result = self.loket("sites", "crawl")
        return {path: change.kind for path, change in self.waiting().items()}

    def accept(self, **options):
        keys = [change.key for change in self.waiting().values()]
        with editing(self.database, author="editor", summary="Impor perubahan situs") as edit:
            accept(edit, keys, **options)

    def decline(self):
        keys = [change.key for change in self.waiting().values()]
        with self.database.write() as transaction:
            decline(transaction, keys)

    def article(self, path):
        with self.database.read() as transaction:
            return ARTICLES.get(transaction, self.url + path)

    def edit(self, path, old="", new="", **changes):
        article = self.article(path)
        with editing(self.database, author="editor", summary="Ubah artikel") as edit:
            edit.put(ARTICLES, [replace(article, text=article.text.replace(old, new), **changes)])

    def change(self, old, new):
        self.pages["/ukt"] = self.pages["/ukt"].replace(old, new)

    def make_due(self):
        with self.database.write() as transaction:
            save_site(transaction, replace(watched_sites(transaction)[0], due=now()))
        self.server.requests.clear()

    def schedule(self):
        with self.database.read() as transaction:
            return watched_sites(transaction)


@pytest.fixture
def site(database, loket, monkeypatch):
    monkeypatch.setattr("bot.cli.articles._embed", lambda _: None)  # which only warms a cache
    pages = {
        "/": page("Awal", "ukt", "krs", "cuti", "baru"),
        "/ukt": page(FEES),
        "/krs": page("KRS"),
        "/cuti": page("Cuti"),
    }
    with website(pages) as server:
        yield Watched(server, database, loket)


def test_changes_wait_until_an_editor_accepts(site):
    assert site.crawl() == {}
    site.change("Rp3", "Rp4")
    site.pages["/baru"] = page("Beasiswa")
    del site.pages["/cuti"]
    assert site.crawl() == {"/ukt": "changed", "/cuti": "gone", "/baru": "new"}
    assert "1 changed, 1 gone, 1 new" in site.result.stdout
    assert ("Rp3" in site.article("/ukt").text, site.article("/baru")) == (True, None)
    site.accept()
    assert ("Rp4" in site.article("/ukt").text, site.article("/baru").text) == (True, "Beasiswa")
    assert (site.article("/cuti").status, site.crawl()) == (Status.RETIRED, {})
    site.pages["/cuti"] = page("Cuti")
    assert site.crawl() == {"/cuti": "back"}
    site.accept()
    assert site.article("/cuti").status is Status.LIVE


def test_declined_change_stays_away_until_the_page_changes_again(site):
    site.change("Rp3", "Rp4")
    site.pages["/baru"] = page("Beasiswa")
    del site.pages["/cuti"]
    site.crawl()
    site.decline()
    assert site.crawl() == {}
    site.change("bank", "kantor pos")
    assert site.crawl() == {"/ukt": "changed"}
    assert "Rp4" in site.waiting()["/ukt"].result.text


def test_change_that_the_site_takes_back_stops_waiting(site):
    site.change("Rp3", "Rp4")
    site.pages["/baru"] = page("Beasiswa")
    site.crawl()
    site.change("Rp4", "Rp3")
    del site.pages["/baru"]
    assert site.crawl() == {}


@pytest.mark.parametrize(
    "broken",
    [
        {"/": (503, {})},
        {"/": (404, {})},
        {"/robots.txt": "User-agent: *\nDisallow: /"},
        dict.fromkeys(["/ukt", "/krs", "/cuti"], (404, {})),
        dict.fromkeys(["/ukt", "/krs", "/cuti"], (301, {"Location": "/"})),
        dict.fromkeys(["/", "/ukt", "/krs", "/cuti"], page("Situs sedang diperbaiki")),
    ],
)
def test_broken_site_proposes_nothing_and_is_tried_the_next_day(site, broken):
    site.pages |= broken
    assert (site.crawl(), site.result.exit_code) == ({}, 1)
    assert "Failed: " in site.result.stdout
    assert site.schedule()[0].due - now() < timedelta(days=1)


def test_pages_that_a_crawl_missed_are_named_and_not_taken_for_gone(site):
    site.pages["/ukt"] = (500, {})
    site.loket("sites", "watch", site.url, "--max-pages", 3)
    assert (site.crawl(), site.result.exit_code, site.schedule()[0].limits.delay) == ({}, 0, 0)
    assert ("HTTP 500" in site.result.stdout, "limit of 3 pages" in site.result.stdout) == (True, True)


@pytest.mark.parametrize("is_from_the_release", [False, True])
def test_editors_edits_outlast_each_change_of_the_site(site, is_from_the_release):
    if is_from_the_release:
        with site.database.write() as transaction:
            for table in (tables.sites, tables.site_pages):
                transaction.execute(table.delete())
        assert f"Not watched: {site.url}/ (4 articles)" in site.loket("sites", "list").stdout
    site.edit("/ukt", "di bank", "di BNI", title="Biaya kuliah", category="Biaya")
    site.edit("/krs", status=Status.RETIRED)
    site.loket("sites", "watch", site.url, "--delay", 0)
    assert site.crawl() == {}
    site.pages["/krs"] = page("KRS daring")
    for old, new in [("Rp3", "Rp4"), ("Rp50", "Rp75")]:
        site.change(old, new)
        assert site.crawl() == {"/ukt": "changed"}
        site.accept()
    site.change("Rp4", "Rp5")
    site.add()
    kept = site.article("/ukt")
    assert kept.text.split() == "UKT Rp5 juta Bayar di BNI Denda Rp75 ribu".split()
    assert (kept.title, kept.category, site.article("/krs").status) == ("Biaya kuliah", "Biaya", Status.RETIRED)
    site.change("bank", "loket")
    assert "an editor had edited" in site.add()


def test_removed_page_is_not_offered_again_and_a_removed_site_is_not_crawled(site):
    site.loket("articles", "remove", f"{site.url}/krs")
    assert (site.crawl(), len(site.schedule())) == ({}, 1)
    assert "no longer crawled" in site.loket("articles", "remove", f"{site.url}/*").stdout
    assert site.schedule() == []


def test_stopped_site_keeps_its_articles_and_drops_its_changes(site):
    site.change("Rp3", "Rp4")
    site.crawl()
    assert "is not watched" in site.loket("sites", "stop", f"{site.url}/lain").stderr
    assert "not a web address" in site.loket("sites", "watch", "ftp://kampus").stderr
    site.loket("sites", "stop", site.url)
    assert (site.waiting(), site.schedule(), site.article("/ukt").status) == ({}, [], Status.LIVE)
    site.add("--every-days", 0)
    assert site.schedule() == []


def test_servers_crawl_a_due_site_once_between_them(site):
    site.change("Rp3", "Rp4")
    site.make_due()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(crawl_due_sites, [site.database] * 4))
    crawl_due_sites(site.database)
    assert (site.server.requests.count("/ukt"), list(site.waiting())) == (1, ["/ukt"])
    assert site.schedule()[0].due - now() > timedelta(days=6)


def test_stopping_server_leaves_a_due_site_for_the_next(site):
    site.make_due()
    (stop := threading.Event()).set()
    with pytest.raises(Stopped):
        crawl_due_sites(site.database, stop)
    assert (site.server.requests, site.schedule()[0].due < now()) == ([], True)


def test_editor_sees_each_difference_and_decides_only_on_what_they_saw(live_base, site):
    filler = "".join(f"</p><p>Aturan nomor {number} tetap berlaku" for number in range(300))
    site.change("Bayar di bank", "Bayar di bank" + filler)
    site.add()
    site.edit("/ukt", "Rp50", "Rp60")
    site.change("Rp3", "Rp4")
    site.change("Rp50", "Rp75 &lt;b&gt;")
    site.crawl()
    editor = client_for(live_base, "editor")
    assert "1 perubahan di situs" in words(editor.get("/admin/"))
    assert "Terima" not in words(client_for(live_base, "viewer").get("/admin/artikel/situs"))
    shown = editor.get("/admin/artikel/situs")
    marked = [one.text.strip() for one in editor.read("/admin/artikel/situs").select("dd:last-child :is(del, ins)")]
    assert marked == ["Rp3", "Rp4", "Rp60", "Rp75 <b>"]
    site.change("Rp4", "Rp9")
    site.crawl()
    stale = send(editor, shown, "Terima, timpa suntingannya")
    assert ("Belum diterima" in words(stale), "Rp3" in site.article("/ukt").text) == (True, True)
    done = send(editor, stale, "Terima, timpa suntingannya")
    assert ("Tidak ada perubahan yang menunggu" in words(done), "Rp9" in site.article("/ukt").text) == (True, True)
    send(editor, done, "Urungkan")
    assert "Rp60" in site.article("/ukt").text


def test_undone_changes_wait_again_with_an_editors_edits(live_base, site):
    site.edit("/ukt", "Rp50", "Rp60")
    site.change("Rp3", "Rp4")
    site.pages["/baru"] = page("Beasiswa")
    del site.pages["/cuti"]
    found, editor = site.crawl(), client_for(live_base, "editor")
    offered = {path: change.result for path, change in site.waiting().items()}
    send(editor, send(editor, editor.get("/admin/artikel/situs"), "Terima 3 perubahan di atas"), "Urungkan")
    assert {path: change.result for path, change in site.waiting().items()} == offered
    assert site.crawl() == found


def test_redone_changes_count_as_the_sites_own(live_base, site):
    site.change("Rp3", "Rp4")
    site.pages["/baru"] = page("Beasiswa")
    del site.pages["/cuti"]
    site.crawl()
    editor = client_for(live_base, "editor")
    accepted = send(editor, editor.get("/admin/artikel/situs"), "Terima 3 perubahan di atas")
    send(editor, send(editor, accepted, "Urungkan"), "Urungkan")
    site.edit("/baru", "Beasiswa", "Beasiswa KIP")
    assert site.waiting() == {}
    site.change("Rp4", "Rp3")
    site.pages["/cuti"] = page("Cuti")
    assert site.crawl() == {"/ukt": "changed", "/cuti": "back"}


def test_undoing_an_add_makes_the_sites_text_wait(live_base, site):
    site.change("Rp3", "Rp4")
    site.add()
    editor = client_for(live_base, "editor")
    send(editor, editor.get("/admin/riwayat"), "Urungkan")
    assert ("Rp3" in site.article("/ukt").text, site.crawl()) == (True, {"/ukt": "changed"})


def test_adding_a_site_again_keeps_the_source_and_category_that_an_editor_typed(site):
    site.pages["/ukt"] = '<meta name="category" content="Berita">' + site.pages["/ukt"]
    site.add()
    assert site.article("/ukt").category == "Berita"
    site.edit("/ukt", source="SK Rektor 12", category="Biaya")
    site.add()
    assert (site.article("/ukt").source, site.article("/ukt").category) == ("SK Rektor 12", "Biaya")


@pytest.mark.parametrize(
    ("line", "is_change"),
    [
        ("Dibaca: {} kali", False),
        ("Berita ini telah dilihat sebanyak 1.{}00 kali.", False),
        ("Admin | 3 Mei 2027 | {} views | Akademik", False),
        ("Senin, 3 Mei 2027, {}x dibaca", False),
        ("Post Views: {}", False),
        ("Humas - Diperbarui {} hari yang lalu", False),
        ("Ikrar wisuda dibaca {} kali.", True),
        ("Dibaca {} kali oleh pembimbing sebelum sidang.", True),
        ("Sertifikat terbit paling lama {} tahun yang lalu.", True),
        ("Pengunjung: {} orang", True),
    ],
)
def test_a_counter_that_ticks_is_no_change_but_a_number_in_a_sentence_is(line, is_change):
    versions = {wording(Article(id="a", text=f"Syarat\n\n{line.format(number)}\n\nIjazah")) for number in (2, 3)}
    assert len(versions) == 1 + is_change
