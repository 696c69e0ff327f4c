import gzip
import socket
import time
from contextlib import ExitStack

import pytest

from knowledge_base.content.snapshot import take_snapshot
from knowledge_base.crawling import site as site_module
from knowledge_base.crawling.crawl import crawl
from knowledge_base.formats.notices import Kind, Refused
from knowledge_base.records import Status
from knowledge_base.sites.schedule import CrawlLimits
from tests.support.documents import pdf_file
from tests.support.website import HTML, page, website

QUICK = CrawlLimits(pages=50, minutes=1, delay=0)


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda pages: stack.enter_context(website(pages))


def paths(site, result):
    return [article.id.removeprefix(site.url) for article in result.reading.articles]


@pytest.mark.parametrize("front", [page("", "a"), '<meta name="robots" content="noindex">' + page("Beranda", "a")])
def test_front_page_that_is_no_article_still_leads_to_the_others(serve, front):
    site = serve({"/": front, "/a": page("Biaya wisuda Rp900.000.")})
    result = crawl(site.url, QUICK)
    assert (paths(site, result), len(result.reading.skipped)) == (["/a"], 1)


def test_crawl_keeps_to_its_site_its_folder_and_robots_txt(serve):
    other = serve({"/": page("Lain")})
    links = [
        "a#atas",
        "a?utm_source=x",
        "salinan",
        "x-rahasia",
        "pindah",
        "/berita",
        "/f/sk.pdf",
        "foto.jpg",
        other.url,
    ]
    site = serve(
        {
            "/robots.txt": "User-agent: *\nDisallow: /*rahasia",
            "/pmb/": page("Awal", *links, "http://[", "mailto:a@example.org"),
            "/pmb/a": page("Biaya", "./"),
            "/pmb/salinan": page("Biaya"),
            "/pmb/pindah": (302, {"Location": other.url}),
        }
    )
    site.pages["/f/sk.pdf"] = pdf_file([["Surat keputusan"]]).content
    result = crawl(f"{site.url}/pmb/", QUICK)
    assert paths(site, result) == ["/pmb/", "/pmb/a", "/f/sk.pdf"]
    assert result.reading.articles[2].text == "Surat keputusan"
    assert [notice.kind for notice in result.reading.skipped] == [Kind.DISALLOWED, Kind.OTHER_SITE]
    assert site.requests == ["/robots.txt", "/pmb/", "/pmb/a", "/pmb/salinan", "/pmb/pindah", "/f/sk.pdf"]
    assert other.requests == []


def test_only_a_real_request_or_a_real_move_keeps_a_page_out(serve):
    site = serve(
        {
            "/pmb/": '<meta name=robots content="max-image-preview:none">' + page("Awal", "a", "b", "c", "/f/SK.PDF"),
            "/pmb/a": '<meta name=robots content="NOINDEX,follow">' + page("Rahasia"),
            "/pmb/b": (302, {"Location": "/perbaikan"}),
            "/pmb/c": (301, {"Location": "/pmb/"}),
            "/perbaikan": (503, {}),
        }
    )
    site.pages["/f/SK.PDF"] = pdf_file([["Surat keputusan"]]).content
    result = crawl(f"{site.url}/pmb/", QUICK)
    assert paths(site, result) == ["/pmb/", "/f/SK.PDF"]
    assert result.gone == (f"{site.url}/pmb/a", f"{site.url}/pmb/c")


@pytest.mark.parametrize(
    ("header", "meta", "is_read"),
    [
        ("noindex", "", False),
        ("max-snippet: 20, Loket: none", "", False),
        ("googlebot: nofollow, noindex", "", True),
        ("all", '<meta name=robots content=noindex><meta name=robots content="max-snippet:-1">', False),
        ("all", "<meta name=loket content=noindex>", False),
        ("all", "<meta name=bingbot content=noindex>", True),
    ],
)
def test_page_that_asks_to_be_left_out_is_not_read_and_is_retired(serve, header, meta, is_read):
    site = serve({"/": page("Awal", "a"), "/a": (200, HTML | {"X-Robots-Tag": header}, meta + page("Draf tarif"))})
    result = crawl(site.url, QUICK)
    assert (paths(site, result), result.gone) == ((["/", "/a"], ()) if is_read else (["/"], (f"{site.url}/a",)))


def test_file_that_asks_to_be_left_out_is_not_read(serve):
    site = serve({"/": page("Awal", "a.txt"), "/a.txt": (200, {"X-Robots-Tag": "noindex"}, "Draf tarif")})
    assert paths(site, crawl(site.url, QUICK)) == ["/"]


@pytest.mark.parametrize(
    ("served", "is_stored"),
    [
        ((302, {"Location": "/akun"}), False),
        ((301, {"Location": "/akun"}), True),
        ((303, {"Location": "/sso/mulai"}), False),
        ((307, {"Location": "/perbaikan"}), True),
        ((302, {"Location": "/hilang"}), True),
        ("<p>Masuk dulu</p><input type=password>", True),
    ],
)
def test_log_in_or_temporary_page_is_not_read_and_retires_nothing(serve, served, is_stored):
    others = {"/akun": "<p>Masuk</p><input type=password>", "/sso/mulai": page("Masuk"), "/perbaikan": page("Sabar")}
    site = serve({"/": page("Awal", "a"), "/a": served} | others)
    result = crawl(site.url, QUICK, known=[f"{site.url}/a"] * is_stored)
    assert (paths(site, result), result.gone, len(result.reading.skipped)) == (["/"], (), 1)


def test_front_page_and_download_link_may_redirect_for_the_time_being(serve):
    site = serve({"/": (302, {"Location": "/id/"}), "/id/": page("Awal", "/unduh")})
    site.pages |= {"/unduh": (302, {"Location": "/sk.txt"}), "/sk.txt": (200, {}, "Surat keputusan")}
    assert paths(site, crawl(site.url, QUICK)) == ["/id/", "/sk.txt"]


def test_sitemap_gives_only_the_pages_that_it_lists(serve):
    site = serve({"/a": page("Satu", "/b"), "/b": page("Dua")})
    space = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"'
    site.pages["/sitemap.xml"] = f"<sitemapindex {space}><sitemap><loc>{site.url}/s.gz</loc></sitemap></sitemapindex>"
    site.pages["/s.gz"] = gzip.compress(f"<urlset {space}><url><loc> {site.url}/a </loc></url></urlset>".encode())
    assert paths(site, crawl(f"{site.url}/sitemap.xml", QUICK)) == ["/a"]


def test_crawl_waits_between_requests_and_stops_at_its_limits(serve, monkeypatch):
    site = serve({f"/{n or ''}": page(f"Halaman {n}", "besar", n + 1) for n in range(9)} | {"/besar": "x" * 2000})
    site.pages["/robots.txt"] = "User-agent: *\nCrawl-delay: 0.05"
    monkeypatch.setattr(site_module, "PAGE_BYTES", 1000)
    start = time.monotonic()
    result = crawl(site.url, CrawlLimits(pages=3, minutes=1, delay=0))
    assert time.monotonic() - start >= 0.15
    assert paths(site, result) == ["/", "/1"]
    assert [notice.kind for notice in (*result.reading.skipped, *result.reading.notes)] == [
        Kind.TOO_LARGE,
        Kind.CRAWL_CUT_SHORT,
    ]
    site.pages["/robots.txt"] = "User-agent: *\nCrawl-delay: 3600"
    with pytest.raises(Refused, match="time"):
        crawl(site.url, QUICK)


@pytest.mark.parametrize(("robots", "cause"), [((503, {}), "HTTP 503"), ("User-agent: *\nDisallow: /", "robots")])
def test_site_that_does_not_allow_crawling_is_left_alone(serve, robots, cause):
    site = serve({"/robots.txt": robots, "/": page("Awal")})
    with pytest.raises(Refused, match=cause):
        crawl(site.url, QUICK)
    assert site.requests == ["/robots.txt"]


def test_site_that_is_down_gets_one_line(loket):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        result = loket("articles", "add", f"http://127.0.0.1:{closed.getsockname()[1]}/")
    assert result.exit_code == 1
    assert "could not be fetched" in result.stderr.splitlines()[-1]


def test_adding_a_site_again_updates_what_changed_and_retires_what_is_gone(serve, loket, database):
    site = serve({"/": page("Awal", "/a", "/b"), "/a": page("UKT Rp3 juta"), "/b": page("Lama")})
    assert "3 added" in loket("articles", "add", site.url, "--delay", 0).stdout
    site.pages = {"/": page("Awal", "/a"), "/a": page("UKT Rp4 juta")}
    assert "0 added, 2 changed, 1 unchanged" in loket("articles", "add", site.url, "--delay", 0).stdout
    assert [(article.text, article.status) for article in take_snapshot(database).articles] == [
        ("Awal", Status.LIVE),
        ("UKT Rp4 juta", Status.LIVE),
        ("Lama", Status.RETIRED),
    ]
    assert f"{site.url}/b\tretired" in loket("articles", "list").stdout
    site.pages["/b"] = page("Lama")
    loket("articles", "add", site.url, "--delay", 0)
    assert f"{site.url}/b\tlive" in loket("articles", "list").stdout
    assert loket("articles", "remove", f"{site.url}/a", "typo").exit_code == 1
    assert "3 removed" in loket("articles", "remove", f"{site.url}/*").stdout
