"""Reads an exported Dialogflow ES agent."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from knowledge_base.formats.answers import link
from knowledge_base.formats.entries.columns import STATUS_NAMES, Column
from knowledge_base.formats.entries.rows import Findings, Row
from knowledge_base.formats.files import File
from knowledge_base.formats.notices import Kind, Place, PositionUnit
from knowledge_base.formats.structured import as_text, as_texts, laid_out_as, load_json
from knowledge_base.records import Status

_FORMAT = "Dialogflow ES"
_SETTINGS = ("agent.json", "package.json")
_USER_SAYS = re.compile(r"(.*)_usersays_([\w-]+)\.json")
_PARAMETER = re.compile(r"(?<!\w)(?:\$[A-Za-z_]|#[\w-]+\.[A-Za-z_])")


def is_agent(files: Sequence[File]) -> bool:
    """Whether the files of a folder or zip are a Dialogflow agent."""
    return any(_USER_SAYS.fullmatch(file.name) or file.path.name == "agent.json" for file in files)


def read_agent(files: Sequence[File], agent: Place, findings: Findings) -> None:
    """Reads a row for each intent that has examples and needs no earlier turn, and reports the others as skipped."""
    examples: dict[str, dict[str, File]] = defaultdict(dict)  # language -> the intent's file name -> its examples
    intents = []
    for file in files:
        if found := _USER_SAYS.fullmatch(file.name):
            examples[found[2]][f"{found[1]}.json"] = file
        elif file.suffix == ".json" and file.path.parent.name in ("intents", "") and file.name not in _SETTINGS:
            intents.append(file)
    language = _language(files, sorted(examples), agent)
    for file in intents:
        with findings.refusing(), laid_out_as(_FORMAT, file.place):
            intent = _load(file)
            place = Place(agent.file, position=as_text(intent["name"]), unit=PositionUnit.INTENT)
            says = examples[language].get(file.name)
            phrases = ["".join(part["text"] for part in phrase["data"]) for phrase in (_load(says) if says else [])]
            if intent.get("fallbackIntent") or intent.get("priority", 0) < 0:
                findings.skipped.append(place.notice(Kind.NOT_QA))
            elif intent.get("contexts") or intent.get("parentId"):
                findings.skipped.append(place.notice(Kind.NEEDS_CONTEXT))
            elif not phrases:
                findings.skipped.append(place.notice(Kind.NO_PHRASINGS))
            else:
                findings.rows.append(Row(place, as_texts(phrases), _cells(intent, language, place, findings)))


def _load(file: File) -> Any:
    return load_json(file.text(), file.place)


def _language(files: Sequence[File], languages: list[str], agent: Place) -> str:
    if "id" in languages or not languages:
        return "id"
    if len(languages) == 1:
        return languages[0]
    with laid_out_as(_FORMAT, agent):
        for file in files:
            if file.path.name == "agent.json" and (default := _load(file).get("language")) in languages:
                return str(default)
    raise agent.refusal(Kind.WHICH_LANGUAGE, languages=", ".join(languages))


def _cells(intent: Any, language: str, place: Place, findings: Findings) -> dict[Column, str]:
    """Reads an intent's cells. An intent sends all its messages in turn, and each message one of its alternatives."""
    messages = [
        message
        for response in intent.get("responses", [])[:1]
        for message in response.get("messages", [])
        if message.get("lang", language) == language
    ]
    for platform in ("telegram", None, *(message.get("platform") for message in messages)):
        chosen = [message for message in messages if message.get("platform") == platform]
        if any(map(_alternatives, chosen)):
            break
    answer = "\n\n".join(filter(None, (findings.first_response(_alternatives(one), place) for one in chosen)))
    if any(str(message.get("type")) not in ("0", "3", "message") for message in messages):
        findings.notes.append(place.notice(Kind.RICH_CONTENT))
    cells = {Column.TAG: str(place.position), Column.ANSWER: answer}
    if answer and (intent.get("webhookUsed") or _PARAMETER.search(answer)):
        findings.notes.append(place.notice(Kind.NEEDS_VALUES))
        cells[Column.STATUS] = STATUS_NAMES[Status.DRAFT]
    return cells


def _alternatives(message: Any) -> list[str]:
    if message.get("imageUrl") and str(message.get("type")) == "3":
        return [link("", as_text(message["imageUrl"]))]
    telegram = (message.get("payload") or {}).get("telegram") or {}
    return as_texts(message.get("speech") or telegram.get("text"))
