"""Writes an import's plan as lines to print. A dry run lists everything, and a real run the first few."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from knowledge_base.cleaning import printable_line
from knowledge_base.formats.notices import Notice
from knowledge_base.markup import shorten

if TYPE_CHECKING:
    from knowledge_base.importing.articles import ArticlePlan
    from knowledge_base.importing.decisions import Decision
    from knowledge_base.importing.entries import Plan
    from knowledge_base.records import Entry

_FIRST_FEW = 20
_DRY_RUN = "Dry run: nothing was changed."


def entry_preview(plan: "Plan", *, dry_run: bool, retire_missing: bool) -> Iterator[str]:
    """Yields the lines that describe an import of entries."""
    if dry_run:
        yield from _section("Added", [_addition(one) for one in plan.added], dry_run)
    yield from _section("Changed", [_change(one.old, one.new) for one in plan.changed], dry_run)
    yield from _section("Conflicts", [_conflict(one) for one in plan.decisions if one.is_conflict], whole=True)
    lookalikes = [one.notice.worded() for one in plan.decisions if not one.is_conflict]
    yield from _section("Added as new (retire the old entry if it is outdated)", lookalikes, whole=True)
    fate = "retired" if retire_missing else "kept; --retire-missing retires them"
    missing = [_line(one.id, one.title) for one in plan.missing]
    yield from _section(f"Missing from the file ({fate})", missing, whole=True)
    yield from _notices(plan.skipped, plan.notes, dry_run)
    counts = _counts(plan) + (f", {len(missing)} {'retired' if retire_missing else 'missing'}" if missing else "")
    yield f"Entries: {counts}."
    if dry_run:
        yield _DRY_RUN


def article_preview(plan: "ArticlePlan", *, dry_run: bool) -> Iterator[str]:
    """Yields the lines that describe an import of articles."""
    changed = [
        _line(one.new.id, one.new.title) + (f" (now {one.new.status})" if one.new.status != one.old.status else "")
        for one in plan.changed
    ]
    if dry_run:
        yield from _section("Added", [_line(one.id, one.title) for one in plan.added], dry_run)
    yield from _section("Changed", changed, dry_run)
    yield from _notices(plan.skipped, plan.notes, dry_run)
    yield f"Articles: {_counts(plan)}."
    if dry_run:
        yield _DRY_RUN


def _counts(plan: "Plan | ArticlePlan") -> str:
    counts = f"{len(plan.added)} added, {len(plan.changed)} changed, {len(plan.unchanged)} unchanged"
    return f"{counts}, {len(plan.skipped)} skipped" + (f", {len(plan.refused)} refused" if plan.refused else "")


def _addition(entry: "Entry") -> str:
    phrasings = (f"+ {printable_line(text)}" for text in entry.phrasings)
    return "\n    ".join([_line(entry.id, entry.title), f"new: {printable_line(entry.answer)}", *phrasings])


def _change(old: "Entry", new: "Entry") -> str:
    return "\n    ".join([_line(new.id, new.title), *_differences(old, new, "old", "new")])


def _conflict(decision: "Decision") -> str:
    outcome = {None: [], False: ["Kept the base's; --prefer file takes the file's."], True: ["Took the file's."]}
    differences = _differences(decision.kept, decision.overwritten, "base", "file")
    return "\n    ".join([decision.notice.worded(), *differences, *outcome[decision.overwrite]])


def _differences(old: "Entry", new: "Entry", old_label: str, new_label: str) -> Iterator[str]:
    if old.answer != new.answer:
        yield from (f"{old_label}: {printable_line(old.answer)}", f"{new_label}: {printable_line(new.answer)}")
    if old.title != new.title or old.given_title != new.given_title:
        yield printable_line(f"title: {old.title} -> {new.title}")
    kept = set(old.phrasings) & set(new.phrasings)
    yield from (f"+ {printable_line(text)}" for text in new.phrasings if text not in kept)
    yield from (f"- {printable_line(text)}" for text in old.phrasings if text not in kept)
    for name, before in vars(old).items():
        if name not in ("answer", "phrasings", "given_title") and (after := getattr(new, name)) != before:
            yield printable_line(f"{name}: {before or 'none'} -> {after or 'none'}")


def _notices(skipped: Sequence[Notice], notes: Sequence[Notice], whole: bool) -> Iterator[str]:
    yield from _section("Skipped", [notice.worded() for notice in skipped], whole)
    yield from _section("Notes", [notice.worded() for notice in notes], whole)


def _section(title: str, items: Sequence[str], whole: bool) -> Iterator[str]:
    shown = items if whole else items[:_FIRST_FEW]
    if items:
        yield f"{title}:"
        yield from (f"  {item}" for item in shown)
    if len(shown) < len(items):
        yield f"  and {len(items) - len(shown)} more"


def _line(id: str, title: str) -> str:
    return f"{printable_line(id)}  {printable_line(shorten(title, 80))}"
