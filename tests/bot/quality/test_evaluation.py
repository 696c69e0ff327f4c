import json

BASE = """id,kategori,pertanyaan,jawaban
ukt,Biaya,Berapa biaya kuliah?,Rp5.000.000 per semester.
ukt,Biaya,Berapa biaya kuliah per semester?,Rp5.000.000 per semester.
wisuda,Lulus,Kapan wisuda?,Setiap April.
wisuda,Lulus,Kapan jadwal wisuda?,Setiap April.
"""
# Stored phrasings, so the replies are certain: the second and third are labelled to be wrong.
LABELLED = """Uji coba bot

Pertanyaan;ID
Berapa biaya kuliah?;ukt
Kapan wisuda?;ukt
Kapan jadwal wisuda?;
resep rendang;
"""


def load(loket, tmp_path, base=BASE):
    (tmp_path / "base.csv").write_text(base)
    (tmp_path / "test.csv").write_text(LABELLED)
    assert loket("import", tmp_path / "base.csv").exit_code == 0


def test_figures_match_a_small_file_worked_out_independently(loket, tmp_path):
    load(loket, tmp_path)
    output = loket("eval", tmp_path / "test.csv", "--json", "--method", "default", "--method", "paper").stdout
    default, paper = map(json.loads, output.splitlines())
    figures = ["classification_accuracy", "answer_accuracy", "precision", "coverage", "reach"]
    assert [default[name] for name in figures] == [50, 50, 33.3, 50, 50]
    assert default["confused"] == [{"entries": ["ukt", "wisuda"], "count": 1}]
    assert [failure["question"] for failure in default["failures"]] == ["Kapan wisuda?", "Kapan jadwal wisuda?"]
    assert (paper["method"], paper["precision"]) == ("paper", 25)  # it answers "resep rendang" too


def test_cross_validation_asks_each_phrasing_once(loket, tmp_path):
    load(loket, tmp_path)
    lines = loket("eval").stdout.splitlines()
    assert lines[2].startswith("answer accuracy")
    assert "100.0% (4/4)" in lines[2]


def test_a_question_cannot_send_commands_to_the_terminal(loket, tmp_path):
    load(loket, tmp_path)
    (tmp_path / "test.csv").write_text("pertanyaan,id\nKapan wisuda?\x9b,ukt\n")
    assert "  Kapan wisuda?\n" in loket("eval", tmp_path / "test.csv").stdout


def test_nothing_to_measure_gets_a_message_that_names_the_cause(loket, tmp_path):
    load(loket, tmp_path, "id,kategori,pertanyaan,jawaban\nwisuda,,Kapan wisuda?,April.\n")
    assert "No entry has two phrasings" in loket("eval").stderr
    assert "no live entry has that id" in loket("eval", tmp_path / "test.csv").stderr
    (tmp_path / "test.csv").write_text("a,b\n1,2\n")
    assert "columns pertanyaan and id" in loket("eval", tmp_path / "test.csv").stderr
