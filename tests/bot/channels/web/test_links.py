import random

import pytest

from bot.channels.web.links import with_links
from knowledge_base.markup import Span, parse


@pytest.mark.parametrize(
    ("text", "urls"),
    [
        ("Buka https://pmb.kampus.ac.id/a?b=1&c=2.", ["https://pmb.kampus.ac.id/a?b=1&c=2"]),
        ("(lihat http://10.0.0.5:8080/a_(b)), ya", ["http://10.0.0.5:8080/a_(b)"]),
        ("di **siakad.kampus.ac.id**, atau www.kampus.sch!", ["https://siakad.kampus.ac.id", "https://www.kampus.sch"]),
        ("Surel: baak.pusat@kampus.ac.id.", ["mailto:baak.pusat@kampus.ac.id"]),
        ("“bit.ly/Daftar27” atau wa.me/62811", ["https://bit.ly/Daftar27", "https://wa.me/62811"]),
        ("[kampus.ac.id](https://example.org/a)", ["https://example.org/a"]),
        ("Dr. Ani, S.Si., M.Com.Sc, S.Kom; Rp1.500.000; panduan.pdf; s.d. 08.00; kartu.identitas", []),
        ("javascript:alert(1) data:text/html,a https:// @kampus.id", []),
    ],
)
def test_plain_addresses_become_links(text, urls):
    assert [span.url for span in with_links(parse(text)) if span.url] == urls


def test_linking_keeps_every_character_and_makes_only_safe_links():
    draw = random.Random(1)
    pieces = ["https://", "www.", "a", ".id", ".", "@", "/", "(", ")", " ", "javascript:", "\n", '"', "*"]
    for _ in range(2000):
        text = "".join(draw.choices(pieces, k=12))
        spans = with_links([Span(text, bold=True)])
        assert "".join(span.text for span in spans) == text
        assert all(span.bold and (span.url or "mailto:").startswith(("https://", "mailto:")) for span in spans)
