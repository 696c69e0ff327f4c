"""Reads Q&A files of any kind, and knows nothing of the base."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from knowledge_base.cleaning import tidy
from knowledge_base.formats.entries import dialogflow, documents, json_items, tables
from knowledge_base.formats.entries.gathering import Incoming, gather
from knowledge_base.formats.entries.glimpses import Glimpse
from knowledge_base.formats.entries.pointing import Pointers
from knowledge_base.formats.entries.rows import Findings
from knowledge_base.formats.files import File, folder_files, zipped_files
from knowledge_base.formats.notices import Kind, Notice, Place
from knowledge_base.formats.sheets import check_size, is_workbook

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_DELIMITED = (".csv", ".tsv", ".tab", ".txt")
_TABLES = (*_WORKBOOKS, *_DELIMITED, "")
_YAML = (".yml", ".yaml")
_IN_A_BUNDLE = (*_WORKBOOKS, ".csv", ".tsv", ".json", ".jsonl", *_YAML)
_UNREAD = {".sql": Kind.DATABASE, ".db": Kind.DATABASE, ".sqlite": Kind.DATABASE, ".aiml": Kind.AIML}
_OTHER_CONTENT = (Kind.NO_HEADER, Kind.NO_ENTRIES, Kind.BAD_SHAPE, Kind.NOT_A_LIST)  # a sound file that holds no Q&A
SUFFIXES = (*_WORKBOOKS, *_DELIMITED, ".json", ".jsonl", *_YAML, ".zip", *documents.SUFFIXES)


@dataclass(frozen=True)
class EntriesRead:
    """The entries that some files state, and what there is to say about those files."""

    entries: tuple[Incoming, ...] = ()
    skipped: tuple[Notice, ...] = ()
    refused: tuple[Notice, ...] = ()
    notes: tuple[Notice, ...] = ()
    glimpses: tuple[Glimpse, ...] = ()  # of each sheet, where a source is a workbook or a CSV file


def read_entries(sources: Iterable[Path | File], pointers: Pointers | None = None) -> EntriesRead:
    """Reads files, folders or uploads. A fault in one is a refusal in the result, not an exception.

    With `pointers`, each source must be a table, and is read by those columns.
    """
    listed = list(sources)
    loose_yaml = [source for source in listed if Path(source.name).suffix.lower() in _YAML]
    bundles = [[source] for source in listed if source not in loose_yaml]
    readings = [_reading(bundle, pointers) for bundle in [*bundles, loose_yaml] if bundle]
    return EntriesRead(
        entries=tuple(entry for one in readings for entry in one.entries),
        skipped=tuple(notice for one in readings for notice in one.skipped),
        refused=tuple(notice for one in readings for notice in one.refused),
        notes=tuple(notice for one in readings for notice in one.notes),
        glimpses=tuple(glimpse for one in readings for glimpse in one.glimpses),
    )


def _reading(sources: Sequence[Path | File], pointers: Pointers | None) -> EntriesRead:
    """Reads one source, or the YAML files of one Rasa project."""
    findings, first = Findings(), sources[0]
    place = Place(tidy(first.resolve().name if isinstance(first, Path) and first.is_dir() else first.name))
    entries: list[Incoming] = []
    with findings.refusing():
        is_folder = isinstance(first, Path) and first.is_dir()
        if pointers and (is_folder or Path(first.name).suffix.lower() not in _TABLES):
            raise place.refusal(Kind.NO_COLUMNS)
        if isinstance(first, Path) and is_folder:
            _read_folder(partial(folder_files, first), place, findings)
        else:
            files = [File.read(source) if isinstance(source, Path) else source for source in sources]
            if files[0].suffix in _YAML:
                _read_bundle(files, place, findings)
            elif pointers:
                _read_table(files[0], findings, pointers)
            else:
                _read_file(files[0], findings)
        check_size(place, rows=sum(len(row.questions) for row in findings.rows))
        entries = gather(findings, place.file)
        if not (entries or findings.refused):
            raise place.refusal(Kind.NO_ENTRIES)
    notices = tuple(findings.skipped), tuple(findings.refused), tuple(findings.notes)
    return EntriesRead(tuple(entries), *notices, tuple(findings.glimpses))


def _read_file(file: File, findings: Findings) -> None:
    if file.suffix == ".zip":
        _read_folder(partial(zipped_files, file), file.place, findings)
    elif file.suffix == ".json":
        json_items.read_json(file, findings)
    elif file.suffix == ".jsonl":
        json_items.read_json_lines(file, findings)
    elif file.suffix in _UNREAD:
        raise file.place.refusal(_UNREAD[file.suffix])
    elif file.suffix in documents.SUFFIXES or (file.suffix == ".txt" and documents.is_prose(file)):
        documents.read_document(file, findings)
    elif file.suffix not in _TABLES:
        raise file.place.refusal(Kind.WRONG_TYPE, types=", ".join(SUFFIXES))
    else:
        _read_table(file, findings)


def _read_table(file: File, findings: Findings, pointers: Pointers | None = None) -> None:
    if is_workbook(file):
        from knowledge_base.formats.workbooks.reading import read_workbook

        tables.read_sheets(read_workbook(file), file.place, findings, pointers)
    else:
        tables.read_delimited(file, findings, pointers)


def _read_folder(files_with: Callable[[Collection[str]], list[File]], place: Place, findings: Findings) -> None:
    """Reads a folder or a zip. Its documents count only if it has nothing better, as a project's README is no FAQ."""
    _read_bundle(files_with(_IN_A_BUNDLE), place, findings)
    if not (findings.rows or findings.refused):
        _read_bundle(files_with([*documents.SUFFIXES, *_UNREAD]), place, findings)


def _read_bundle(files: Sequence[File], place: Place, findings: Findings) -> None:
    """Reads files that are one agent, one project, or else a number of files among which some hold Q&A."""
    if dialogflow.is_agent(files):
        dialogflow.read_agent(files, place, findings)
        return
    if project := [file for file in files if file.suffix in _YAML]:
        from knowledge_base.formats.entries import rasa

        rasa.read_project(project, place, findings)
        if findings.rows or findings.skipped:
            return
    for file in files:
        own = Findings()
        with own.refusing():
            if file.suffix not in _YAML:
                _read_file(file, own)
        if own.rows or any(notice.kind not in _OTHER_CONTENT for notice in own.refused):
            findings.extend(own)
        else:
            findings.skipped.append(file.place.notice(Kind.NOT_QA))
        check_size(place, rows=len(findings.rows))
