"""Markdown as an article, with the `title:`, `date:` and other lines of its front matter."""

import re
from dataclasses import replace

from markdown_it import MarkdownIt

from knowledge_base.formats.articles.pages import parse_page
from knowledge_base.formats.articles.records import described
from knowledge_base.formats.files import File, tidy
from knowledge_base.records import Article

_FRONT_MATTER = re.compile(r"--- *\n(\w+ ?:.*?)\n--- *(?:\n|$)", re.DOTALL)


def read_markdown(file: File) -> Article:
    text, values = tidy(file.text()), {}
    if found := _FRONT_MATTER.match(text):
        values = {key: value.strip(" \"'") for key, value in re.findall(r"(?m)^(\w+) ?:(.*)$", found[1])}
        text = text[found.end() :]
    rendered = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"]).render(text)
    article = parse_page(f"<main>{rendered}</main>", file).article
    return replace(article, **described(values, file.place))
