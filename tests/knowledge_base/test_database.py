from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from knowledge_base.content.attachments import load_attachment, store_attachment
from knowledge_base.content.editing import EditCounts, editing
from knowledge_base.content.record_stores import ARTICLES, CATEGORIES, ENTRIES, PREFERENCES
from knowledge_base.content.snapshot import take_snapshot
from knowledge_base.content.synonyms import join_synonyms
from knowledge_base.errors import LoketError
from knowledge_base.records import Article, Entry, Preference, Status
from knowledge_base.storage.database import Database
from knowledge_base.storage.tables import metadata

FEE = Entry(id="ukt", phrasings=("Berapa UKT?", "biaya kuliah"), answer="Rp5.000.000", category="Biaya")


def edit(database):
    return editing(database, author="test", summary="test")


def test_migrations_build_the_tables_that_the_code_uses(database):
    with database.read() as transaction:
        assert compare_metadata(MigrationContext.configure(transaction), metadata) == []


def test_records_come_back_whole_and_in_the_order_added(database):
    dated = replace(FEE, id="a", status=Status.DRAFT, valid_until=date(2027, 7, 31), follow_ups=("ukt",))
    article = Article(id="d", title="Judul", text="Isi 🙂", published=date(2027, 1, 2))
    with edit(database) as change:
        change.put(ENTRIES, [FEE, dated])
        change.put(ARTICLES, [article])
    snapshot = take_snapshot(database)
    assert (snapshot.entries, snapshot.articles) == ((FEE, dated), (article,))
    with database.read() as transaction:
        assert [category.id for category in CATEGORIES.all(transaction)] == ["Biaya"]


def test_only_an_edit_that_changes_something_raises_the_revision(database):
    dearer = replace(FEE, answer="Rp6.000.000", phrasings=("UKT?",))
    for entry, tally, revision in [
        (FEE, EditCounts(1, 0, 0), 1),
        (FEE, EditCounts(0, 0, 1), 1),
        (dearer, EditCounts(0, 1, 0), 2),
    ]:
        with edit(database) as change:
            assert change.put(ENTRIES, [entry]) == tally
        assert (take_snapshot(database).revision, take_snapshot(database).entries) == (revision, (entry,))


def test_failed_edit_leaves_nothing(database):
    with pytest.raises(LoketError), edit(database) as change:
        change.put(ENTRIES, [FEE])
        join_synonyms(change, ["UKT", " ukt "])
    assert (take_snapshot(database).revision, take_snapshot(database).entries) == (0, ())


def test_edits_at_once_lose_no_update(database):
    def count(_):
        with edit(database) as change:
            last = PREFERENCES.get(change.transaction, "count")
            change.put(PREFERENCES, [Preference("count", str(int(last.value if last else 0) + 1))])

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(count, range(20)))
    assert take_snapshot(database).preferences == {"count": "20"}


def test_synonym_groups_that_share_a_term_become_one(database):
    with edit(database) as change:
        for terms in (["UKT", "SPP"], ["BPP", "uang kuliah"], ["spp", "Uang  Kuliah"]):
            join_synonyms(change, terms)
    (group,) = take_snapshot(database).synonyms
    assert sorted(group.terms) == ["BPP", "SPP", "UKT", "uang kuliah"]


def test_attachment_is_typed_by_its_content(database):
    with database.write() as transaction:
        id = store_attachment(transaction, "jadwal.png", b"%PDF-1.7")
        assert store_attachment(transaction, "jadwal.png", b"%PDF-1.7") == id
        assert load_attachment(transaction, id).media_type == "application/pdf"
        with pytest.raises(LoketError, match="not a PDF, PNG or JPEG"):
            store_attachment(transaction, "jadwal.pdf", b"<script>")


def test_database_from_a_newer_release_is_refused(database):
    with database.write() as transaction:
        transaction.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(LoketError, match="newer Loket"):
        Database.open(database.engine.url)


def test_file_that_is_no_database_gets_a_clear_error(tmp_path):
    (tmp_path / "loket.db").write_text("id,kategori\n" * 100)
    with pytest.raises(LoketError, match="not a database"):
        Database.open_file(tmp_path / "loket.db")
