import pytest
from docx import Document

from knowledge_base.formats.entries.reading import read_entries
from knowledge_base.formats.notices import Kind
from tests.support.documents import pdf_file, text_file, word_file, zip_file

PAIRS = [("Kapan toga dibagikan?", "Sehari sebelum gladi, di aula."), ("Bolehkah toga dibeli?", "Boleh, Rp300.000.")]
LINES = [line for pair in PAIRS for line in pair]
MARKDOWN = "# Toga\n\n" + "".join(f"## {question}\n\n{answer}\n\n" for question, answer in PAIRS)


def word(lines):
    document = Document()
    for line in lines:
        document.add_paragraph(line)
    return word_file(document)


@pytest.mark.parametrize(
    "file",
    [
        word(LINES),
        pdf_file([LINES]),
        text_file("a.md", MARKDOWN),
        zip_file("a.zip", {"a.md": MARKDOWN}),
        text_file("a.html", "".join(f"<h3>{question}</h3><p>{answer}</p>" for question, answer in PAIRS)),
        text_file("a.txt", "".join(f"Tanya: {question}\nJawab: {answer}\n\n" for question, answer in PAIRS)),
    ],
    ids=lambda file: file.suffix,
)
def test_document_of_questions_and_answers_gives_an_entry_for_each(file):
    reading = read_entries([file])
    assert ([(*one.phrasings, one.answer) for one in reading.entries], reading.skipped) == (PAIRS, ())


def test_text_outside_the_pairs_is_reported_and_a_document_of_mostly_such_text_is_refused():
    (skipped,) = read_entries([text_file("a.md", f"Disusun panitia wisuda.\n\n{MARKDOWN}")]).skipped
    assert "Disusun panitia" in skipped.worded()
    (refused,) = read_entries([text_file("a.md", "Wisuda diatur oleh rektor.\n\n" * 9 + MARKDOWN)]).refused
    assert refused.kind is Kind.NOT_A_LIST


def test_question_inside_an_answer_is_pointed_out():
    (note,) = read_entries([text_file("a.md", f"{MARKDOWN}Ukurannya apa saja?\n\nS sampai XL.")]).notes
    assert (note.kind, note.values["text"]) == (Kind.INNER_QUESTION, "Ukurannya apa saja?")
