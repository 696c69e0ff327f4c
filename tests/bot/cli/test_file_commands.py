import csv

import pytest

from bot.sample import ENTRIES_FILE
from knowledge_base.content.snapshot import take_snapshot

HEADER = "id,kategori,pertanyaan,jawaban\n"


def one_line_error(result):
    assert result.exit_code == 1
    (line,) = result.stderr.splitlines()
    return line


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_plain_base_exports_the_four_columns_it_was_imported_from(loket, tmp_path):
    assert loket("import", ENTRIES_FILE).exit_code == 0
    assert loket("export", tmp_path / "out.csv").exit_code == 0
    assert [row[:-1] for row in rows(tmp_path / "out.csv")] == rows(ENTRIES_FILE)  # and the stamp
    assert "0 added, 0 changed" in loket("import", tmp_path / "out.csv").stdout


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_short_file_is_read_in_any_usual_encoding(loket, database, tmp_path, encoding):
    (tmp_path / "faq.csv").write_text(HEADER + "a,,Kafe?,Café “Biru”\n", encoding=encoding)
    loket("import", tmp_path / "faq.csv")
    assert take_snapshot(database).entries[0].answer == "Café “Biru”"


def test_conflict_is_shown_and_changes_nothing_until_a_side_is_preferred(loket, database, tmp_path):
    file, export = tmp_path / "faq.csv", tmp_path / "out.csv"
    for answer in ("Rp3", "Rp5"):
        file.write_text(HEADER + f"ukt,,UKT?,{answer}\n")
        loket("import", file)
        if not export.exists():
            loket("export", export)
    export.write_bytes(export.read_bytes().replace(b"Rp3", b"Rp4"))
    stopped = loket("import", export)
    assert (stopped.exit_code, "base: Rp5\n    file: Rp4" in stopped.stdout) == (1, True)
    for side, answer in [("base", "Rp5"), ("file", "Rp4")]:
        assert loket("import", export, "--prefer", side).exit_code == 0
        assert take_snapshot(database).entries[0].answer == answer


def test_exported_formula_stays_text(loket, tmp_path):
    (tmp_path / "faq.csv").write_text(HEADER + "a,,Rumus?,=1+1\n")
    loket("import", tmp_path / "faq.csv")
    loket("export", tmp_path / "out.csv")
    assert rows(tmp_path / "out.csv")[1][3] == "'=1+1"
    assert "1 unchanged" in loket("import", tmp_path / "out.csv").stdout


@pytest.mark.parametrize(
    "content",
    ["", "\0\1\2", "nama,nim\nAni,1\n", HEADER + 'a,,Kapan?,"Senin\nb,,Di mana?,Aula\n', HEADER + "a,,P?,X\na,,Q?,Y\n"],
)
def test_unreadable_file_gets_one_line_and_its_companions_are_not_imported(loket, database, tmp_path, content):
    (tmp_path / "bad.csv").write_text(content)
    assert "bad.csv" in one_line_error(loket("import", ENTRIES_FILE, tmp_path / "bad.csv"))
    assert take_snapshot(database).revision == 0


@pytest.mark.parametrize("line", ["{", "[1]", '{"_id": "b"}', '{"_id": "b", "text": {}}', "[" * 100_000], ids=range(5))
def test_bad_article_line_is_named_and_nothing_is_added(loket, database, tmp_path, line):
    (tmp_path / "a.jsonl").write_text('{"_id": "a", "text": "Isi."}\n' + line)
    assert "line 2" in one_line_error(loket("articles", "add", tmp_path / "a.jsonl"))
    assert take_snapshot(database).revision == 0


def test_empty_base_is_not_exported_over_a_file(loket, database, tmp_path):
    (tmp_path / "faq.csv").write_text(content := HEADER + "a,,Kapan?,Senin\n")
    assert "no entries" in one_line_error(loket("export", tmp_path / "faq.csv"))
    assert (tmp_path / "faq.csv").read_text() == content


def test_export_that_cannot_be_written_leaves_nothing_behind(loket, database, tmp_path):
    loket("import", ENTRIES_FILE)
    (tmp_path / "out" / "taken.csv").mkdir(parents=True)
    assert "taken.csv" in one_line_error(loket("export", tmp_path / "out" / "taken.csv"))
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["taken.csv"]


def test_dry_run_shows_old_and_new_answers_and_changes_nothing(loket, database, tmp_path):
    file = tmp_path / "faq.csv"
    file.write_text(HEADER + "ukt,,UKT?,Rp3\nkantin,,Kantin?,C\n")
    loket("import", file)
    file.write_text(HEADER + "ukt,,UKT?,Rp4\n")
    assert loket("import", file, "--dry-run").stdout.splitlines() == [
        "Changed:",
        "  ukt  UKT?",
        "    old: Rp3",
        "    new: Rp4",
        "Missing from the file (kept; --retire-missing retires them):",
        "  kantin  Kantin?",
        "Entries: 0 added, 1 changed, 0 unchanged, 0 skipped, 1 missing.",
        "Dry run: nothing was changed.",
    ]
    assert take_snapshot(database).revision == 1


def test_template_never_overwrites_a_file(loket, tmp_path):
    assert loket("import", "--template", tmp_path / "faq.csv").exit_code == 0
    assert rows(tmp_path / "faq.csv")[0][:4] == HEADER.strip().split(",")
    assert "already exists" in one_line_error(loket("import", "--template", tmp_path / "faq.csv"))


def test_unknown_header_names_the_options_that_read_it(loket, database, tmp_path):
    (file := tmp_path / "a.csv").write_text("Nama,Keluhan,Solusi\nsandi,Lupa sandi|gagal masuk,Hubungi admin")
    assert "--question-column and --answer-column" in one_line_error(loket("import", file))
    options = ("--question-column", "Keluhan", "--answer-column", "C", "--id-column", "nama")
    assert "+ gagal masuk" in loket("import", file, *options, "--dry-run").stdout
    assert loket("import", file, *options).exit_code == 0
    assert [(one.id, one.answer) for one in take_snapshot(database).entries] == [("sandi", "Hubungi admin")]
