"""Articles as JSON Lines: `_id`, `title` and `text`, with `source`, `category`, `date` and `summary` if known."""

import json
from datetime import date
from pathlib import Path

from knowledge_base.errors import LoketError
from knowledge_base.formats.files import read_text
from knowledge_base.records import Article


def read_articles(path: Path) -> list[Article]:
    articles = []
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        if line.strip():
            try:
                articles.append(_article(json.loads(line)))
            except (ValueError, KeyError, TypeError, RecursionError) as error:
                raise LoketError(f'{path}, line {number}: expected a JSON object with "_id" and "text".') from error
    return articles


def _article(item: dict[str, str]) -> Article:
    return Article(
        id=str(item["_id"]),
        text=str.strip(item["text"]),
        title=item.get("title") or "",
        source=item.get("source") or "",
        category=item.get("category") or None,
        published=date.fromisoformat(item["date"]) if item.get("date") else None,
        summary=item.get("summary") or "",
    )
