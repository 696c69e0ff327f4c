import json

import ir_measures
import pytest

from knowledge_base.content.snapshot import take_snapshot
from knowledge_base.errors import LoketError
from knowledge_base.formats.beir import read_judged

CORPUS = {
    "ukt": "Uang kuliah dibayar di bank sebelum semester dimulai.",
    "toga": "Biaya sewa toga untuk wisuda lima puluh ribu rupiah.",
    "kos": "Sewa kamar di dekat kampus dibayar tiap bulan.",
}
QUERIES = {"q1": "bayar uang kuliah", "q2": "sewa kamar", "q3": "resep rendang"}
QRELS = {"q1": {"kos": 1, "toga": 0}, "q2": {"kos": 1, "toga": 2}}


def write_lines(path, texts):
    path.write_text("".join(json.dumps({"_id": id, "text": text}) + "\n" for id, text in texts.items()))


@pytest.fixture
def suite(tmp_path):
    folder = tmp_path / "suite"
    folder.mkdir()
    write_lines(folder / "corpus.jsonl", CORPUS)
    write_lines(folder / "queries.jsonl", QUERIES)
    rows = (f"{query}\t{id}\t{grade}\n" for query, grades in QRELS.items() for id, grade in grades.items())
    (folder / "qrels.tsv").write_text("query-id\tcorpus-id\tscore\n" + "".join(rows))
    return folder


@pytest.fixture
def search(loket, database, suite):
    loket("articles", "add", suite / "corpus.jsonl")
    return lambda *arguments, **more: loket("search", *arguments, **more)


def found(result, key="hits"):
    return [hit["id"] for hit in json.loads(result.stdout)[key]]


def test_method_expansion_and_quotas_are_options(search):
    assert found(search("sewa NOT toga", "--method", "boolean", "--json")) == ["kos"]
    assert found(search("ongkos", "--method", "ql", "--expand", "synonyms", "--json")) == ["toga"]
    assert found(search("sewa kamar", "--quota", "bm25=1", "--quota", "dense=0", "--json")) == ["kos"]


def test_compare_shows_three_rankings_side_by_side(search):
    lines = search("sewa toga wisuda", "--compare", COLUMNS="120").stdout.splitlines()
    assert lines[0].split() == ["BM25", "Bi-encoder", "Cross-encoder"]
    assert lines[3].count("1. ") == 3 and max(map(len, lines)) <= 120
    listed = search("sewa toga wisuda", "--compare", "--json")
    assert [len(found(listed, key)) for key in ("bm25", "dense", "rerank")] == [2, 3, 3]


def test_eval_agrees_with_ir_measures_on_what_search_returns(loket, search, suite):
    row = json.loads(loket("eval", suite, "--method", "bm25", "--json").stdout)
    hits = {id: json.loads(search(QUERIES[id], "--method", "bm25", "--json").stdout)["hits"] for id in QRELS}
    run = {id: {hit["id"]: hit["score"] for hit in own} for id, own in hits.items()}
    names = {"mrr": "RR@10", "map": "AP@10", "ndcg10": "nDCG@10", "precision": "P@10", "recall": "R@10"}
    for name, measure in names.items():
        assert row[name] == pytest.approx(ir_measures.parse_measure(measure).calc_aggregate(QRELS, run))
    assert row["queries"] == 2 and row["ndcg10"] < 1


def test_eval_lists_every_method_that_needs_no_extra_and_leaves_the_base_alone(loket, database, suite):
    rows = loket("eval", suite).stdout.splitlines()[3:]
    assert [row.split()[0] for row in rows] == "boolean tfidf bm25 ql graph dense hybrid rerank".split()
    assert take_snapshot(database).articles == ()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("search x --compare --method bm25", "no --method"),
        ("search x --quota 7", "SOURCE=COUNT"),
        ("search x --quota bm25=-1", "SOURCE=COUNT"),
        ("search x --quota {suite}/lost=5", "no folder"),
        ("search x --quota graph=5", "has no quota"),
        ("eval --method bm25", "BEIR"),
        ("eval {suite} --method paper", "ranks no articles"),
        ("tune {suite}", "loket articles add"),
    ],
)
def test_a_mistaken_command_gets_one_line(loket, database, suite, arguments, message):
    result = loket(*arguments.format(suite=suite).split())
    assert result.exit_code and message in result.stderr


def test_judgements_saved_by_a_spreadsheet_read_the_same(suite):
    clean = read_judged(suite)
    text = (suite / "qrels.tsv").read_text().replace("\t", ";").replace("query-id", "Query ID")
    (suite / "qrels.tsv").write_text(f"Penilaian\n\n{text}", encoding="utf-16", newline="\r\n")
    assert read_judged(suite) == clean


def test_a_query_outside_the_test_split_is_not_taken_for_unanswerable(suite):
    assert [bool(query.relevant) for query in read_judged(suite)] == [True, True, False]
    (suite / "qrels").mkdir()
    (suite / "qrels.tsv").rename(suite / "qrels/test.tsv")
    assert len(read_judged(suite)) == 2


@pytest.mark.parametrize(
    ("row", "message"),
    [("q9\tkos\t1", "q9"), ("q1\tkos\t2", "two scores"), ("q1\tukt\tya", "row 6"), ("q1\tukt\t0,5", "row 6")],
)
def test_a_faulty_judgement_is_named(suite, row, message):
    with (suite / "qrels.tsv").open("a") as file:
        file.write(row)
    with pytest.raises(LoketError, match=message):
        read_judged(suite)
