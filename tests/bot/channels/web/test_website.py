"""What an admin chooses for the campus's site, and which pages may then be framed."""

import pytest

from bot.channels.web.website import origin_of
from tests.support.admin import client_for, soup, words
from tests.support.forms import send

HERE = "/admin/pengaturan/situs"


def framers(response):
    return response.headers["Content-Security-Policy"].partition("frame-ancestors ")[2]


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        ("PMB.Kampus.ac.id", "https://pmb.kampus.ac.id"),
        ("https://kampus.ac.id:443/pmb/?a=1#b", "https://kampus.ac.id"),
        ("http://localhost:8080/", "http://localhost:8080"),
        *(
            (bad, None)
            for bad in ["*", "https://*.ac.id", "kampus", "ftp://a.id", "a@b.id", "a.id;script-src", "'self'"]
        ),
    ],
)
def test_address_is_read_as_its_origin(typed, origin):
    assert origin_of(typed) == origin


def test_only_the_widget_is_framed_and_only_by_listed_sites(small_base):
    admin = client_for(small_base, "admin")
    assert framers(admin.get("/widget")) == "'none'"
    saved = send(admin, admin.get(HERE), "Simpan", situs="kampus.ac.id/pmb,\r\nhttp://a.id:81 https://kampus.ac.id")
    assert soup(saved).select_one("[readonly]").text == '<script src="http://loket.test/widget.js" async></script>'
    assert framers(admin.get("/widget")) == "https://kampus.ac.id http://a.id:81"
    assert {framers(admin.get(path)) for path in ("/", "/admin/", "/admin/masuk", HERE, "/tiada")} == {"'none'"}
    assert client_for(small_base, "editor").get(HERE).status_code == 403


def test_wrong_or_overtaken_form_saves_nothing_and_keeps_what_was_typed(small_base):
    admin = client_for(small_base, "admin")
    opened = admin.get(HERE)
    assert "“*.ac.id” bukan alamat situs" in words(send(admin, opened, "Simpan", situs="a.id *.ac.id"))
    assert "lebih gelap" in words(send(admin, admin.get(HERE), "Simpan", warna="#ffd700"))
    opened = admin.get(HERE)
    send(admin, admin.get(HERE), "Simpan", situs="b.id")
    refused = send(admin, opened, "Simpan", situs="c.id")
    assert (refused.status_code, framers(admin.get("/widget"))) == (409, "https://b.id")
    send(admin, refused, "Simpan")
    assert framers(admin.get("/widget")) == "https://c.id"
