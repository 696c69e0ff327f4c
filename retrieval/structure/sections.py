"""Cuts an article into sections that make sense alone, each with the headings and lead-ins that it stands under."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import groupby, islice

from nlu.text.analyser import standardise
from nlu.text.qualifiers import HOW, NEEDS, asked_for
from nlu.text.stop_words import STOP_WORDS
from retrieval.scope import differ_in_scope
from retrieval.structure.lines import CLAUSE, LineKind, TextLine, read_lines, split_marker
from retrieval.structure.outline import Block, outline
from retrieval.structure.sentences import split_sentences

# Indonesian runs at about 4.5 characters a token, and the default encoder reads 128 tokens.
SECTION_CHARACTERS = 560
LONGEST_HEADING = 150
LONGEST_LEAD = 300
# A paragraph this long stands alone, and shorter ones share a section. Without a heading it needs more of its own.
WHOLE_PARAGRAPH = 150
WHOLE_UNHEADED_PARAGRAPH = 280
# A list item shorter than this says too little to be found without the others.
SHORT_ITEM = 70
# Numbered titles under a lead-in are headings, and not its items, if all that they hold is longer than this.
LONGEST_TITLED_LIST = 1500

_DEFINES_TERMS = re.compile(r"(?i)\bdimaksud(?:kan)? dengan ?:")
_CITES_A_CLAUSE = re.compile(r"(?P<article>[Pp]asal \d+ )?ayat ?\(?(?P<number>\d\d?)")
_PROGRAMME_COLUMN = re.compile(r"(?i)^(?:nama )?(?:program studi|prodi)$")
_FRAGMENT = re.compile(r"[a-z]|Me[mn][a-z]+\b")
# "sebagaimana dimaksud pada ayat (1) huruf a Peraturan ini", and the words in "2 (dua) semester".
_LEGAL_PADDING = re.compile(
    r",? (?:sebagaimana|seperti)(?: yang)?(?: (?:di|ter)\w+)?(?: (?:pada|dalam|di))?"
    r"(?: (?:dan |atau )?(?:[Pp]asal \d+|ayat ?\(?\d+\)?|huruf \(?[a-z]\b\)?),?)+(?: (?i:pasal|peraturan) ini)?"
    r"|(?<=[\d%]) ?\((?:(?i:nol|satu|dua|tiga|empat|lima|enam|tujuh|delapan|se[a-z]+|puluh|belas|ratus|ribu|juta|koma"
    r"|persen|rupiah)\b ?){1,16}\)"
)


@dataclass(frozen=True)
class Document:
    """An article. Its text may have `#` heading lines, and a form feed between pages."""

    id: str
    title: str
    text: str


class Form(Enum):
    """What kind of text a section is."""

    PROSE = auto()
    CLAUSE = auto()  # numbered, and complete without its neighbours
    LIST = auto()  # all of a list's items
    ITEM = auto()  # some of a longer list's items
    ROW = auto()


@dataclass(frozen=True)
class Section:
    """A clause, a short list, an item of a long one, a table row or a paragraph."""

    title: str
    headings: tuple[str, ...] = ()  # outermost first
    leads: tuple[str, ...] = ()  # the lead-ins and captions above it, outermost first
    sentences: tuple[str, ...] = ()
    page: int | None = None
    form: Form = Form.PROSE

    @property
    def text(self) -> str:
        return "".join(self.sentences).strip()

    @property
    def names(self) -> list[str]:
        """The headings without their numbers, and without those that are only a number or repeat the title."""
        names = dict.fromkeys(_in_title_case(split_marker(heading)[1].rstrip(": ")) for heading in self.headings)
        return [name for name in names if name and name.casefold() != self.title.casefold()]

    @property
    def cells(self) -> list[str]:
        """A row's cells, each with its column's name if it has one."""
        return re.split(r"; | \| ", self.text.rstrip("."))

    @property
    def row_name(self) -> str:
        """What a row is about: its label, its programme, or else its first cell that is no number."""
        if len(self.cells) == 1:
            return self.text.partition(": ")[0]
        named = [cell.rpartition(": ") for cell in self.cells if ": " in cell] or [("", "", one) for one in self.cells]
        programmes = [value for column, _, value in named if _PROGRAMME_COLUMN.search(column)]
        return next(iter(programmes + [value for _, _, value in named if not value.isdigit()]), named[0][2])

    def in_context(self) -> str:
        """Writes the section as it is indexed: after the title, headings and lead-ins."""
        return self._after(self.title, self.names)

    def in_brief(self) -> str:
        """Writes it shorter for the cross-encoder, whose time goes by the word.

        Deep in a document the title is dropped.
        """
        is_deep = len(self.names) > 1 or len(self.headings) > 2
        return self._after("" if is_deep else self.title, self.names[-2:])

    def _after(self, title: str, names: list[str]) -> str:
        labels = filter(None, [_in_title_case(title), " > ".join(names)[-LONGEST_HEADING:]])
        leads = " ".join(map(plain, self.leads))[-LONGEST_LEAD:]
        return ". ".join([*labels, f"{leads} {plain(self.text)}".lstrip()])


def plain(text: str) -> str:
    """Drops a text's first marker, cross-references and numbers spelt out, which only distract a model."""
    return _LEGAL_PADDING.sub("", split_marker(text)[1] or text)


def split_sections(document: Document) -> list[Section]:
    """Cuts an article into sections, in order. One that has only headings or a title is still found by them."""
    above = Section(" ".join(document.title.split())[:LONGEST_HEADING])
    sections = list(_sections(outline(_without_preamble(read_lines(document.text))), above))
    return sections or ([replace(above, sentences=(above.title,))] if above.title else [])


def _in_title_case(text: str) -> str:
    """Recases a text that is in capitals, in which the models know few words. A short word may be an acronym."""
    return " ".join(map(_cased, text.split())) if text.isupper() else text


def _cased(word: str) -> str:
    return word.lower() if word.lower() in STOP_WORDS else word.title() if len(word) > 3 else word


def _without_preamble(lines: list[TextLine]) -> list[TextLine]:
    """Drops a regulation's recitals, which cite other rules and state none."""
    openings = [line.text[:10].casefold().rstrip(" :") for line in lines]
    if "menimbang" in openings and "memutuskan" in openings[(start := openings.index("menimbang")) :]:
        return lines[:start] + lines[openings.index("memutuskan", start) + 1 :]
    return lines


def _sections(blocks: Sequence[Block], above: Section) -> Iterator[Section]:
    """Cuts blocks into sections. `above` holds the title, headings and lead-ins that the blocks stand under."""
    for (kind, has_children), grouped in groupby(blocks, _grouping):
        run = list(grouped)
        if kind is LineKind.HEADING or (kind is LineKind.ITEM and _are_headings(run, above)):
            for block in run:
                yield from _under_heading(block, above)
        elif kind is LineKind.ITEM:
            yield from _items(run, above)
        elif kind is LineKind.ROW:
            for block in run:
                yield from _cut([block.line], replace(above, form=Form.ROW))
        elif has_children:
            for block in run:
                yield from _under_paragraph(block, above)
        else:
            yield from _paragraphs([block.line for block in run], above)


def _grouping(block: Block) -> tuple[LineKind, bool]:
    return block.line.kind, block.line.kind is LineKind.PARAGRAPH and bool(block.children)


def _are_headings(items: Sequence[Block], above: Section) -> bool:
    if 2 * sum(item.is_titled and bool(item.children) for item in items) <= len(items):
        return False
    is_in_a_clause = any(split_marker(lead)[0] for lead in above.leads)
    return not above.leads or (not is_in_a_clause and sum(item.length for item in items) > LONGEST_TITLED_LIST)


def _under_heading(block: Block, above: Section) -> Iterator[Section]:
    """Cuts what stands under a heading into sections. A heading with nothing under it is its own text."""
    below = replace(above, headings=(*above.headings, block.line.text[:LONGEST_HEADING]), leads=())
    if block.children:
        yield from _sections(block.children, below)
    elif block.count or not split_marker(block.line.text)[0]:
        yield from _cut([block.line], below)


def _under_paragraph(block: Block, above: Section) -> Iterator[Section]:
    """Cuts a list or table into sections, with the paragraph above as their lead-in, or its last sentence if long."""
    *before, lead = split_sentences(block.line.text, longest=SECTION_CHARACTERS)
    if len(block.line.text) <= LONGEST_LEAD:
        before, lead = [], block.line.text
    below = list(_sections(block.children, replace(above, leads=(*above.leads, lead.strip()))))
    if not any(section.leads for section in below):
        before = [block.line.text]
    if before:
        yield from _cut([replace(block.line, text="".join(before).strip())], above)
    yield from below


def _items(items: Sequence[Block], above: Section) -> Iterator[Section]:
    """Cuts a list into sections: one if it is short, and one for each item if it is long or mixes scopes."""
    if above.leads and _DEFINES_TERMS.search(above.leads[-1]):
        above, form = replace(above, leads=()), Form.CLAUSE
    else:
        form = Form.ITEM if above.leads or _is_list(items, above) else Form.CLAUSE
    is_mixed = differ_in_scope(line.text for item in items for line in item.lines())
    if form is Form.ITEM and not is_mixed and sum(item.length for item in items) <= SECTION_CHARACTERS:
        yield _whole([line for item in items for line in item.lines()], replace(above, form=Form.LIST))
        return
    for is_short, run in groupby(items, lambda item: form is Form.ITEM and not is_mixed and item.length < SHORT_ITEM):
        if is_short:
            yield from _cut([line for item in run for line in item.lines()], replace(above, form=form))
        else:
            for item in run:
                yield from _item(item, replace(above, form=form, leads=(*above.leads, *_cited(item, items))))


def _cited(clause: Block, clauses: Sequence[Block]) -> list[str]:
    """Finds the one earlier clause that this one leans on, as in "Cuti sebagaimana dimaksud pada ayat (1)", if any."""
    numbers = {int(found["number"]) for found in _CITES_A_CLAUSE.finditer(clause.line.text) if not found["article"]}
    if len(numbers) != 1 or not clause.count or (number := numbers.pop()) >= clause.count.number:
        return []
    cited = (other for other in clauses if other.count == (CLAUSE, number))
    return [other.line.text for other in islice(cited, 1) if not other.children and other.length <= LONGEST_LEAD]


def _is_list(items: Sequence[Block], above: Section) -> bool:
    """Whether items straight under a heading complete that heading, as steps do, rather than stand alone."""
    texts = [split_marker(item.line.text)[1] for item in items]
    if 2 * sum(bool(_FRAGMENT.match(text)) for text in texts) > len(texts):
        return True
    if items[0].count and items[0].count.style == CLAUSE:
        return False
    is_announced = asked_for(standardise(" ".join(above.names[-1:]))) & {HOW, NEEDS}
    return bool(is_announced) or 2 * sum(len(text) < SHORT_ITEM for text in texts) > len(texts)


def _item(item: Block, above: Section) -> Iterator[Section]:
    if all(child.line.kind is LineKind.PARAGRAPH and not child.children for child in item.children):
        yield from _cut(list(item.lines()), above)
        return
    lead = item.line.text
    if len(lead) > LONGEST_LEAD:
        yield from _cut([item.line], above)
    if len(lead) > SECTION_CHARACTERS:
        lead = split_sentences(lead, longest=SECTION_CHARACTERS)[-1].strip()
    yield from _sections(item.children, replace(above, leads=(*above.leads, lead), form=Form.PROSE))


def _paragraphs(lines: Sequence[TextLine], above: Section) -> Iterator[Section]:
    run: list[TextLine] = []
    whole = WHOLE_PARAGRAPH if above.headings else WHOLE_UNHEADED_PARAGRAPH
    for place, line in enumerate(lines, start=1):
        run.append(line)
        if place == len(lines) or min(len(line.text), len(lines[place].text)) >= whole:
            yield from _cut(run, above)
            run = []


def _whole(lines: Sequence[TextLine], above: Section) -> Section:
    return replace(above, sentences=tuple(line.text + "\n" for line in lines), page=lines[0].page)


def _cut(lines: Sequence[TextLine], above: Section) -> Iterator[Section]:
    """Cuts lines into sections of about equal length, so that a text does not end in a scrap with no context."""
    paged = [(one, line.page) for line in lines for one in split_sentences(line.text, longest=SECTION_CHARACTERS)]
    sentences, pages = zip(*paged, strict=True)
    remaining = sum(map(len, sentences))
    start = length = 0
    for end, sentence in enumerate(sentences):
        even_share = remaining / math.ceil(remaining / SECTION_CHARACTERS)
        is_full = length + len(sentence) - 1 > SECTION_CHARACTERS
        if length and (is_full or length + len(sentence) / 2 > even_share):
            yield replace(above, sentences=sentences[start:end], page=pages[start])
            remaining -= length
            start, length = end, 0
        length += len(sentence)
    yield replace(above, sentences=sentences[start:], page=pages[start])
