"""Reads Markdown as an article, with the `title:`, `date:` and other lines of its front matter."""

import re
from dataclasses import replace
from html import escape

from lxml import html
from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin

from knowledge_base.cleaning import tidy
from knowledge_base.formats.articles.pages import parse_page
from knowledge_base.formats.articles.records import article_fields
from knowledge_base.formats.files import File
from knowledge_base.markup import shorten
from knowledge_base.records import Article

_FRONT_MATTER = re.compile(r"--- *\n(\w+ ?:.*?)\n--- *(?:\n|$)", re.DOTALL)
_LONGEST_NOTE = 1000  # characters, since it is written out wherever it is cited


def read_markdown(file: File) -> Article:
    """Reads a Markdown file by rendering it as a web page. Its front matter overrides what the page gives."""
    text, values = tidy(file.text()), {}
    if found := _FRONT_MATTER.match(text):
        values = {key: value.strip(" \"'") for key, value in re.findall(r"(?m)^(\w+) ?:(.*)$", found[1])}
        text = text[found.end() :]
    parser = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"]).use(footnote_plugin)
    article = parse_page(f"<main>{_with_notes_in_place(parser.render(text))}</main>", file).article
    return replace(article, **article_fields(values, file.place))


def _with_notes_in_place(page: str) -> str:
    """Puts each footnote in brackets where it is cited, since it is part of the rule that it qualifies."""
    body, _, notes = page.partition('<hr class="footnotes-sep"')
    texts = {
        number: escape(" ".join(html.fromstring(f"<div>{note}</div>").text_content().replace("↩︎", "").split()))
        for number, note in re.findall(r'(?s)<li id="fn(\d+)" class="footnote-item">(.*?)(?=<li id="fn|\Z)', notes)
    }
    cited = r'<sup class="footnote-ref"><a href="#fn(\d+)"[^>]*>[^<]*</a></sup>'
    return re.sub(cited, lambda one: f" ({shorten(texts.get(one[1], ''), _LONGEST_NOTE)})", body)
