from hypothesis import given
from hypothesis import strategies as st

from knowledge_base.markup import Span, parse, plain_text


def test_bold_and_links_become_spans():
    assert parse("**Bayar di [portal](https://example.org/a_(b))** ya") == (
        Span("Bayar di ", bold=True),
        Span("portal", bold=True, url="https://example.org/a_(b)"),
        Span(" ya"),
    )


def test_plain_text_keeps_the_address():
    assert plain_text(parse("[portal](https://example.org)")) == "portal (https://example.org)"


def test_everything_else_is_literal():
    for text in [
        "*123*1#",
        "0812****1234",
        "2 ** 3 ** 4",
        "<b>x</b>",
        "nama_file_akhir",
        "[klik](javascript:alert(1))",
    ]:
        assert parse(text) == (Span(text),)


@given(st.text("ab *[]()\n"))
def test_parsing_drops_nothing_but_asterisks(text):
    assert plain_text(parse(text)).replace("*", "") == text.replace("*", "")
