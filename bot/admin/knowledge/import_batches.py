"""Describes an import's preview by its address: which uploads it shows, how they are read, and which wait."""

from typing import Annotated, Literal, Self
from urllib.parse import urlencode

from pydantic import BaseModel, Field, StringConstraints

from knowledge_base.formats.entries.columns import Column
from knowledge_base.formats.entries.glimpses import MOST_COLUMNS
from knowledge_base.formats.entries.pointing import Pointers
from knowledge_base.formats.files import File
from knowledge_base.formats.sheets import column_letter
from knowledge_base.formats.sorting import holds_only_articles, holds_only_entries

RecordKind = Literal["entri", "artikel"]
_Waiting = Annotated[str, StringConstraints(pattern=r"^(entri|artikel):\w+$")]

# What the editor may choose for any column. One that was recognised as something else may also stay that.
POINTABLE = (Column.QUESTION, Column.ANSWER, Column.CATEGORY, Column.TITLE, Column.ID)
COLUMNS = {column: column.replace("_", " ").capitalize() for column in Column} | {Column.NUMBER: "Nomor urut"}


class Batch(BaseModel, frozen=True):
    """The uploads in one preview. Its fields are those of the page's query string."""

    jenis: RecordKind
    berkas: list[str] = Field(min_length=1, max_length=100)
    nanti: list[_Waiting] = Field(default=[], max_length=100)  # uploads for later previews, each after its kind
    panduan: bool = False  # the upload came from the set-up guide
    kolom: list[Column | Literal[""]] = Field(default=[], max_length=MOST_COLUMNS)  # what each column holds, from A on
    mulai: int | None = Field(default=None, ge=1)  # the row of the first question
    sheet: str = ""

    @classmethod
    def first_of(cls, waiting: list[str], *, from_guide: bool) -> Self:
        """Takes the waiting uploads that are of the first one's kind."""
        kind: RecordKind = "artikel" if waiting[0].startswith("artikel") else "entri"
        ids = [one.partition(":")[2] for one in waiting if one.startswith(kind)]
        return cls(
            jenis=kind, berkas=ids, nanti=[one for one in waiting if not one.startswith(kind)], panduan=from_guide
        )

    @property
    def ids(self) -> list[str]:
        return [*self.berkas, *(one.partition(":")[2] for one in self.nanti)]

    @property
    def pointers(self) -> Pointers | None:
        letters = [(column_letter(index), held) for index, held in enumerate(self.kolom)]
        columns = {column: [letter for letter, held in letters if held == column] for column in Column}
        return Pointers(columns, self.mulai, self.sheet) if self.kolom else None

    @property
    def address(self) -> str:
        return "/admin/impor/pratinjau?" + urlencode(self.model_dump(exclude_defaults=True), doseq=True)

    @property
    def afterwards(self) -> str:
        """The page that follows this preview."""
        if self.nanti:
            return self.first_of(self.nanti, from_guide=self.panduan).address
        return "/admin/" if self.panduan else f"/admin/{self.jenis}"

    @property
    def as_other_kind(self) -> "Batch":
        kind: RecordKind = "artikel" if self.jenis == "entri" else "entri"
        return Batch(jenis=kind, berkas=self.berkas, nanti=self.nanti, panduan=self.panduan)

    def starting_with(self, id: str) -> "Batch":
        """Previews one of the uploads alone, and lets the others wait."""
        others = [f"{self.jenis}:{other}" for other in self.berkas if other != id]
        return Batch(jenis=self.jenis, berkas=[id], nanti=[*others, *self.nanti], panduan=self.panduan)


def kind_of(file: File, offered_as: RecordKind) -> RecordKind:
    """Takes a file for what it was offered as, unless it can only be the other kind."""
    if offered_as == "entri":
        return "artikel" if holds_only_articles(file) else "entri"
    return "entri" if holds_only_entries(file) else "artikel"
