"""Nests an article's lines: text under its heading, items under their lead-in, rows under their caption."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from retrieval.structure.lines import BULLET, CLAUSE, UNMARKED, LineKind, Numbering, TextLine, is_title, split_marker

# Lists that seem to nest deeper than this are misread, and are laid side by side.
DEEPEST = 16
# With more words than this, an item that ends in a colon is a lead-in and no heading.
LONGEST_LABEL = 4
# These styles number a document's parts, and never a list inside a clause.
_OF_PARTS = ("A.", "I.", "1.1")


@dataclass(eq=False)
class Block:
    """A line with all that stands under it."""

    line: TextLine
    count: Numbering | None = None
    goes_on: bool = False  # whether a later item continues this item's list
    children: list["Block"] = field(default_factory=list)

    def lines(self) -> Iterator[TextLine]:
        yield self.line
        for child in self.children:
            yield from child.lines()

    @property
    def length(self) -> int:
        return sum(len(line.text) + 1 for line in self.lines())

    @property
    def is_titled(self) -> bool:
        """Whether it is an item that reads as a heading, such as "B. Cuti Akademik"."""
        return _is_titled(self.line)


def outline(lines: Sequence[TextLine]) -> list[Block]:
    """Nests lines under each other, and returns the outermost blocks in order."""
    root = Block(TextLine(LineKind.HEADING, "", None, level=0))
    path = [root]  # the blocks that are still open, outermost first
    for line, goes_on in zip(lines, _continued(lines), strict=True):
        count = None
        if line.kind is LineKind.ITEM:
            depth, count = _place_of_item(path, line)
        elif line.kind is LineKind.ROW:
            depth = _below(path)
        elif _is_marked(line):
            depth = sum(_is_marked(block.line) and block.line.level < line.level for block in path)
        else:
            depth = _place_of_text(path, line)
        del path[min(depth, DEEPEST) :]
        path[-1].children.append(Block(line, count, goes_on))
        path.append(path[-1].children[-1])
    return root.children


def _is_marked(line: TextLine) -> bool:
    return line.kind is LineKind.HEADING and line.level < UNMARKED


def _is_titled(line: TextLine) -> bool:
    name = split_marker(line.text)[1]
    if not line.counts or line.counts[0].style.startswith((BULLET, CLAUSE)):
        return False
    return is_title(name.rstrip(": ")) and not (name.endswith(":") and len(name.split()) > LONGEST_LABEL)


def _continued(lines: Sequence[TextLine]) -> list[bool]:
    """Says for each line whether the next item of its style, before any marked heading, has the next number."""
    following: dict[str, int] = {}
    continued = []
    for line in reversed(lines):
        continued.append(any(following.get(style) == number + 1 for style, number in line.counts))
        following = {} if _is_marked(line) else following | dict(line.counts)
    return continued[::-1]


def _place_of_item(path: Sequence[Block], line: TextLine) -> tuple[int, Numbering]:
    """Finds an item's depth, and how to read its marker.

    It goes beside the open item that it follows, or else starts a new list.
    """
    open_items = [(depth, block.count) for depth, block in enumerate(path) if block.count][::-1]
    for depth, (style, number) in open_items:
        for count in line.counts:
            if count.style == style and (count.number == number + 1 or style.startswith(BULLET)):
                return depth, count
    count, last = line.counts[0], path[-1]
    if count.number > 1:  # a number was skipped or misread
        return next((depth for depth, other in open_items if other.style == count.style), _below(path)), count
    if count.style in _OF_PARTS and _is_titled(line) and last.count and not (last.is_titled or _leads_in(last)):
        return _place_of_text(path, replace(line, kind=LineKind.PARAGRAPH)), count
    starts_again = last.count and last.count.style == count.style and not (last.is_titled or _leads_in(last))
    return len(path) - 1 if starts_again else _below(path), count


def _below(path: Sequence[Block]) -> int:
    """Gives the depth under the last line, or beside it if that is a row."""
    return len(path) - (path[-1].line.kind is LineKind.ROW)


def _place_of_text(path: Sequence[Block], line: TextLine) -> int:
    """Finds the depth of a paragraph or an unmarked heading.

    It closes the lists above, but for an item it is part of.
    """
    for depth in range(len(path) - 1, 0, -1):
        block = path[depth]
        if block.line.kind is LineKind.HEADING:
            is_subtitle = not block.children and not block.line.text.endswith("?")
            if line.kind is not LineKind.HEADING or _is_marked(block.line) or is_subtitle:
                return depth + 1
        elif block.count and (block.goes_on or _leads_in(block) or _heads_text(block, path[depth - 1])):
            return depth + 1
    return 1


def _leads_in(block: Block) -> bool:
    return block.line.text.endswith(":") and all(child.line.kind is LineKind.PARAGRAPH for child in block.children)


def _heads_text(item: Block, parent: Block) -> bool:
    """Whether the last item of a list is a heading, as the one before it was."""
    return item.is_titled and (len(parent.children) < 2 or bool(parent.children[-2].children))
