"""A base that files are imported into, edited by hand, and exported from."""

from dataclasses import replace
from datetime import date

from knowledge_base.content.editing import editing
from knowledge_base.content.record_stores import ENTRIES
from knowledge_base.content.snapshot import take_snapshot
from knowledge_base.formats.entries.reading import read_entries
from knowledge_base.formats.entries.writing import export_bytes
from knowledge_base.formats.files import File
from knowledge_base.importing.entries import apply_import, plan_import
from knowledge_base.importing.exports import new_stamp
from knowledge_base.records import Status
from tests.support.documents import text_file


class Base:
    def __init__(self, database):
        self.database, self.today = database, date(2027, 1, 2)

    def plan(self, file, name="faq.csv", overwrite=None):
        """`file` is a File, or a CSV text with " / " between its rows."""
        reading = read_entries([file if isinstance(file, File) else text_file(name, file.replace(" / ", "\n"))])
        with self.database.read() as transaction:
            return plan_import(transaction, reading, today=self.today, overwrite=overwrite)

    def load(self, file, name="faq.csv", overwrite=None, **options):
        """Also checks that the same file again would change nothing."""
        plan = self.plan(file, name, overwrite)
        apply_import(self.database, plan, author="test", **options)
        again = self.plan(file, name, overwrite)
        assert (again.added, again.changed, again.refused) == ((), (), ())
        return plan

    def put(self, *entries):
        with editing(self.database, author="editor", summary="Ubah entri") as edit:
            edit.put(ENTRIES, entries)

    def edit(self, id, **changes):
        self.put(replace(self[id], **changes))

    def export(self, name="ekspor.csv"):
        with self.database.read() as transaction:
            return File(name, export_bytes(ENTRIES.all(transaction), name, new_stamp(transaction, self.today)))

    def entries(self):
        return {entry.id: entry for entry in take_snapshot(self.database).entries}

    def __getitem__(self, id):
        return self.entries()[id]

    def live(self):
        return sorted(entry.answer for entry in self.entries().values() if entry.status is Status.LIVE)
