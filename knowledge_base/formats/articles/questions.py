"""Finds the questions in a document that is a list of questions and answers."""

import re
from collections.abc import Sequence

from knowledge_base.formats.articles.markers import MARKER

LONGEST_QUESTION = 300  # characters
_QUESTION_LABEL = re.compile(r"(?i)(?:Q|T|P|Tanya|Pertanyaan|Question) ?\d* ?: *|(?:Q|Pertanyaan) ?\d+[.)] *")
_ANSWER_LABEL = re.compile(r"(?i)(?:A|J|Jawab|Jawaban|Answer) ?\d* ?: *|Jawab(?:an)?$")
_ASKING = re.compile(r"(?:Apa|Bagaimana|Berapa|Kapan|Siapa|Mengapa|Kenapa|Di ?mana|Ke ?mana|[A-Z]\w+kah)\b")
_QUESTION_END = re.compile(r"\?(?: ?\([^()]*\))?$")
_NUMBER = re.compile(r"\d+[.)] ")
_HEADING = re.compile(r"(#{1,6}) +")


def question_pairs(text: str) -> list[tuple[str, str]]:
    """Lists each question of an article's text, with the lines that answer it."""
    pairs: list[tuple[str, list[str]]] = []
    level = 0  # of the question that is being answered
    for line in filter(str.strip, re.split(r"[\n\f]", text)):
        heading = _HEADING.match(line)
        words = line[heading.end() :] if heading else line
        if heading and _QUESTION_END.search(words):
            level = len(heading[1])
            pairs.append((_unlabelled(words), []))
        elif heading and len(heading[1]) <= level:
            level = 0
        elif level:
            pairs[-1][1].append(words)
    return [(question, "\n".join(answer)) for question, answer in pairs if answer]


def as_question(words: str) -> str:
    """Makes words end in a question mark."""
    return words if _QUESTION_END.search(words) else f"{words.rstrip('.')}?"


def opens_pair(line: str, *, after: str) -> bool:
    """Whether a printed line starts a question or an answer, and so does not go on from the one above."""
    is_question = _ASKING.match(line) and (line.endswith("?") or after.endswith("."))
    return bool(is_question or _QUESTION_LABEL.match(line) or _ANSWER_LABEL.match(line))


def mark_questions(text: str) -> str:
    """Makes a heading of each question that has its answer after it, and drops labels such as "Tanya:"."""
    parts = re.split(r"([\n\f]+)", text)
    lines = parts[::2]
    asked = [_question(line) for line in lines]
    # Where the questions are headings, or are numbered, another line that ends in "?" is part of an answer.
    for sign in (_HEADING, _NUMBER):
        marked = [one if sign.match(line) else "" for one, line in zip(asked, lines, strict=True)]
        if sum(map(bool, marked)) > max(1, sum(map(bool, asked)) / 2):
            asked = marked
            break
    found = [index for index in range(len(lines) - 1) if _is_answered(lines, asked, index)]
    if len(found) < 2 and not any(_ANSWER_LABEL.match(lines[index + 1]) for index in found):
        return text
    for index in found:
        heading = _HEADING.match(lines[index])
        parts[2 * index] = f"{heading[1] if heading else '######'} {asked[index]}"
        if label := _ANSWER_LABEL.match(answer := lines[index + 1].lstrip("#• ")):
            parts[2 * index + 2] = answer[label.end() :]
    return "".join(parts)


def _question(line: str) -> str:
    """Gives the question that a line asks, without its number or label. Empty if it asks none."""
    words = line.lstrip("# ")
    is_labelled = _QUESTION_LABEL.match(words[marker.end() :].strip() if (marker := MARKER.match(words)) else words)
    if (
        not (is_labelled or _QUESTION_END.search(words))
        or len(words) > LONGEST_QUESTION
        or not (words := _unlabelled(words))
    ):
        return ""
    return as_question(words)


def _is_answered(lines: Sequence[str], asked: Sequence[str], index: int) -> bool:
    """Whether a line is a question with its answer below. The last question of a checklist is not one."""
    below = lines[index + 1]
    if not asked[index] or _HEADING.match(lines[index]) or _ANSWER_LABEL.match(below.lstrip("#• ")):
        return bool(asked[index])
    is_listed = index > 1 and asked[index - 1] and asked[index - 2]
    is_unanswered = (
        asked[index + 1] and index > 1 and asked[index - 2] and not asked[index - 1] and _NUMBER.match(lines[index])
    )
    return bool(is_unanswered) or (bool(below) and not (is_listed or asked[index + 1] or _HEADING.match(below)))


def _unlabelled(words: str) -> str:
    for label in (MARKER, _QUESTION_LABEL):
        if found := label.match(words):
            words = words[found.end() :].strip()
    return words
