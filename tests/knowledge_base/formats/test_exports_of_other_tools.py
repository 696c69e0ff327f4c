import json

import pytest

from knowledge_base.formats.entries.reading import read_entries
from knowledge_base.formats.files import File
from knowledge_base.formats.notices import Kind
from knowledge_base.records import Status
from tests.support.documents import text_file, zip_file


def found(reading):
    assert reading.refused == ()
    return {entry.name: (entry.phrasings, entry.answer) for entry in reading.entries}


def named(notices):
    return {(notice.place.position, notice.kind) for notice in notices}


def folder(path, members):
    for name, text in members.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_text(text)
    return path


@pytest.mark.parametrize(
    "data",
    [
        [{"q": "UKT?", "a": "Rp3 juta"}],
        {"UKT?": "Rp3 juta"},
        {"faq": {"UKT?": ["Rp3 juta"]}},
        [{"keywords": ["UKT?"], "answer": "Rp3 juta"}],
        {"faq": [{"Question": "UKT?", "Answer": "Rp3 juta"}]},
        [["UKT?", "Rp3 juta"]],
        [{"data": {"questions": {"id": ["UKT?"], "en": ["Fee?"]}, "answers": {"id": ["Rp3 juta"]}}}],
        {"qnaDocuments": [{"questions": ["UKT?"], "answer": "Rp3 juta"}]},
    ],
)
def test_lists_of_pairs(data):
    assert found(read_entries([text_file("a.json", json.dumps(data))])) == {"": (("UKT?",), "Rp3 juta")}


def test_intents_json_gives_an_entry_for_each_intent_with_patterns():
    intents = [
        {"tag": "ukt", "patterns": ["UKT?", "SPP?", ""], "responses": ["<b>Rp3</b> juta", "Tiga juta"]},
        {"tag": "kosong", "patterns": [], "responses": ["Maaf"]},
        {"tag": "ya", "patterns": ["ya"], "responses": ["Baik"], "context_filter": "ukt"},
        {"tag": "asrama", "patterns": ["Asrama?"], "responses": []},
    ]
    reading = read_entries([text_file("intents.json", json.dumps({"intents": intents}))])
    assert found(reading) == {"ukt": (("UKT?", "SPP?"), "**Rp3** juta"), "asrama": (("Asrama?",), "")}
    assert named(reading.skipped) == {("kosong", Kind.NO_PHRASINGS), ("ya", Kind.NEEDS_CONTEXT)}
    assert named(reading.notes) == {("ukt", Kind.ALTERNATIVES)}


RASA = {
    "config.yml": "language: id",
    "data/nlu.yml": """version: "2.0"
nlu:
- intent: faq/ukt
  examples: |
    - UKT [S1](jenjang)?
    # - contoh lama
    - biaya [sarjana]{"entity": "jenjang", "value": "S1"}
- intent: kantin
  examples:
  - text: di mana kantin
- intent: yes
  examples: |
    - ya
- intent: nilai
  examples: |
    - nilai saya
- synonym: S1
  examples: |
    - sarjana
""",
    "data/stories.yml": """stories:
- story: makan
  steps: [{intent: kantin}, {action: utter_lokasi}, {action: utter_jam}, {intent: yes}, {action: utter_jam}]
rules:
- rule: nilai
  steps: [{intent: nilai}, {action: utter_nilai}]
""",
    "domain.yml": """responses:
  utter_faq/ukt: [{text: Rp3 juta}, {text: Tiga juta}]
  utter_lokasi: [{text: Gedung C.}]
  utter_jam: [{text: Buka pukul 7.}]
  utter_nilai: [{text: "IPK Anda {ipk}"}]
""",
}


def test_rasa_project_as_a_folder_or_as_loose_files(tmp_path):
    for sources in ([folder(tmp_path, RASA)], [tmp_path / name for name in RASA]):
        reading = read_entries(sources)
        assert found(reading) == {
            "faq/ukt": (("UKT S1?", "biaya sarjana"), "Rp3 juta"),
            "kantin": (("di mana kantin",), "Gedung C.\n\nBuka pukul 7."),
            "nilai": (("nilai saya",), "IPK Anda {ipk}"),
        }
        assert reading.entries[2].stated == {"status": Status.DRAFT}
        assert named(reading.skipped) == {("yes", Kind.NEEDS_CONTEXT)}
        assert named(reading.notes) == {("faq/ukt", Kind.ALTERNATIVES), ("nilai", Kind.NEEDS_VALUES)}


def test_broken_yaml_is_named_with_its_line():
    (notice,) = read_entries([text_file("nlu.yml", "nlu:\n- intent: a\n\texamples: b")]).refused
    assert notice.worded().startswith("nlu.yml, line 3: is not valid YAML")


def test_dialogflow_agent_as_a_zip_or_a_folder(tmp_path):
    def intent(name, says, *messages, **more):
        described = {"name": name, "responses": [{"messages": [{"type": "0", "lang": "id", **m} for m in messages]}]}
        files = {f"agen/intents/{name}.json": json.dumps(described | more)}
        phrases = json.dumps([{"data": [{"text": text} for text in says]}])
        return files | ({f"agen/intents/{name}_usersays_id.json": phrases} if says else {})

    agent = {
        "agen/package.json": "{}",
        "agen/entities/jenjang.json": "{}",
        **intent("Biaya UKT", ["UKT ", "S1", "?"], {"speech": ["Rp3 juta", "3 jt"]}, {"speech": "Per semester."}),
        **intent("Biaya UKT - yes", ["ya"], {"speech": ["Baik"]}, contexts=["BiayaUKT-followup"]),
        **intent("Asrama", ["Asrama?"], {}, {"lang": "en", "speech": ["Dormitory"]}),
        **intent("Fallback", [], {"speech": ["Maaf"]}, fallbackIntent=True),
    }
    for source in (zip_file("agen.zip", agent), folder(tmp_path, agent)):
        reading = read_entries([source])
        assert found(reading) == {
            "Biaya UKT": (("UKT S1?",), "Rp3 juta\n\nPer semester."),
            "Asrama": (("Asrama?",), ""),
        }
        assert named(reading.skipped) == {("Biaya UKT - yes", Kind.NEEDS_CONTEXT), ("Fallback", Kind.NOT_QA)}


def test_qna_maker_tsv_keeps_its_prompts_in_order():
    prompts = '[{"DisplayOrder":1,"QnaId":3,"DisplayText":"Bayar"},{"displayOrder":0,"qnaId":2,"displayText":"S2"}]'
    rows = [
        "Question\tAnswer\tSource\tMetadata\tSuggestedQuestions\tIsContextOnly\tPrompts\tQnaId",
        *(f'{q}\t"UKT"\\n* Rp3 juta\tEditorial\tkategori:Biaya\t[]\tfalse\t{prompts}\t1' for q in ("UKT?", "SPP?")),
        "S2\tRp9 juta\tEditorial\t\t[]\tTrue\t[]\t2",
        "Cara bayar?\tLewat bank\tEditorial\t\t[]\tFalse\t[]\t3",
        "Ya\tBaik\tEditorial\t\t[]\ttrue\t[]\t4",
    ]
    for source in (
        text_file("kb.tsv", "\n".join(rows)),
        zip_file("kb.zip", {"kb.tsv": "\n".join(rows), "Settings.tsv": "Key\tValue\nDefaultAnswer\tMaaf"}),
    ):
        reading = read_entries([source])
        assert found(reading) == {
            "1": (("UKT?", "SPP?"), '"UKT"\n• Rp3 juta'),
            "2": (("S2 (UKT?)",), "Rp9 juta"),
            "3": (("Cara bayar?",), "Lewat bank"),
        }
        assert reading.entries[0].stated == {"category": "Biaya", "follow_ups": ("2", "3")}
        assert (6, Kind.NEEDS_CONTEXT) in named(reading.skipped)


@pytest.mark.parametrize("wrapper", ['{"value": %s}', '{"Assets": {"Qnas": %s}}', "%s"])
def test_current_azure_json_keeps_a_context_only_answer_from_its_bare_word(wrapper):
    prompts = [{"displayOrder": 1, "qnaId": 2, "displayText": "Ya"}]
    pairs = [
        {"id": 1, "questions": ["Cuti?"], "answer": "Sudah bayar?", "metadata": {}, "dialog": {"prompts": prompts}},
        {"Id": 2, "Questions": ["Ya"], "Answer": "Isi formulir.", "Dialog": {"IsContextOnly": True}},
    ]
    reading = read_entries([text_file("a.json", wrapper % json.dumps(pairs))])
    assert found(reading) == {"1": (("Cuti?",), "Sudah bayar?"), "2": (("Ya (Cuti?)",), "Isi formulir.")}


@pytest.mark.parametrize(
    ("members", "kind"),
    [
        ({"domain.yml": "responses:\n  utter_a:\n  - text: A", "data/nlu.md": "## intent:a\n- toga"}, Kind.RASA_1),
        ({"nlu.json": '{"rasa_nlu_data": {}}'}, Kind.RASA_1),
        ({"bot.sql": "INSERT INTO faq VALUES (1);"}, Kind.DATABASE),
        ({"bot.aiml": "<aiml/>"}, Kind.AIML),
    ],
)
def test_format_that_is_not_read_is_named(members, kind):
    assert [notice.kind for notice in read_entries([zip_file("bot.zip", members)]).refused] == [kind]


def test_json_key_with_two_values_is_refused_by_name():
    twice = b'{"Berapa UKT?": "Rp4.000.000", "Kapan libur?": "Juli", "Berapa UKT?": "Rp5.000.000"}'
    (refusal,) = read_entries([File("faq.json", twice)]).refused
    assert refusal.values["cause"] == '"Berapa UKT?" stands twice'
