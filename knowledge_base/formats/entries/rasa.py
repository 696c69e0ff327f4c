"""Reads a Rasa 2 or 3 project: each intent's examples, and the responses that its rules or stories send next."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import yaml

from knowledge_base.formats.answers import link
from knowledge_base.formats.capped import capped
from knowledge_base.formats.entries.columns import STATUS_NAMES, Column
from knowledge_base.formats.entries.rows import Findings, Row
from knowledge_base.formats.files import File
from knowledge_base.formats.notices import Kind, Place, PositionUnit
from knowledge_base.formats.structured import as_text, as_texts, laid_out_as
from knowledge_base.records import Status

_FORMAT = "Rasa"
_TRAINING_DATA = re.compile(r"(?m)^(?:nlu|responses|rules|stories) *:")
_ENTITY = re.compile(r"\[([^\[\]]+)\](?:\([^()]*\)|\{[^{}]*\}|\[\s*\{[^\[\]]*\}\s*\])")
_SLOT = re.compile(r"\{\w+\}")
_RICH = ("buttons", "custom", "quick_replies", "elements", "attachment")

Actions = tuple[str, ...]


@dataclass
class _Project:
    examples: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    responses: dict[str, list[Any]] = field(default_factory=dict)
    # What follows an intent: in a rule, at the start of a story, or only further on in a conversation.
    ruled: dict[str, set[Actions]] = field(default_factory=lambda: defaultdict(set))
    opening: dict[str, set[Actions]] = field(default_factory=lambda: defaultdict(set))
    later: dict[str, set[Actions]] = field(default_factory=lambda: defaultdict(set))


def read_project(files: Sequence[File], place: Place, findings: Findings) -> None:
    """Reads a row for each intent whose response does not depend on the conversation so far."""
    project = capped(_project, files, place)
    for intent, examples in project.examples.items():
        here = Place(place.file, position=intent, unit=PositionUnit.INTENT)
        actions = _actions(project, intent)
        if intent in ("nlu_fallback", "out_of_scope"):
            findings.skipped.append(here.notice(Kind.NOT_QA))
        elif actions is None:
            findings.skipped.append(here.notice(Kind.NEEDS_CONTEXT))
        else:
            with findings.refusing(), laid_out_as(_FORMAT, here):
                findings.rows.append(Row(here, examples, _cells(project, actions, here, findings)))


def _project(files: Sequence[File]) -> _Project:
    project = _Project()
    for file in files:
        if "tests" in file.path.parts or not _TRAINING_DATA.search(text := file.text()):
            continue
        with laid_out_as(_FORMAT, file.place):
            data = _load(text, file)
            for item in data.get("nlu") or []:
                if "intent" in item:
                    project.examples[as_text(item["intent"])] += _examples(item.get("examples") or "")
            project.responses |= data.get("responses") or {}
            for rule in data.get("rules") or []:
                _follow(rule, project.later if rule.get("condition") else project.ruled, project)
            for story in data.get("stories") or []:
                _follow(story, project.opening, project)
    return project


def _load(text: str, file: File) -> Any:
    try:
        return yaml.load(text, yaml.CBaseLoader)  # all text: intents called "yes" and "no" keep their names
    except yaml.YAMLError as error:
        mark, cause = getattr(error, "problem_mark", None), getattr(error, "problem", "a control character")
        place = Place(file.name, position=mark.line + 1 if mark else "", unit=PositionUnit.LINE)
        raise place.refusal(Kind.BAD_SYNTAX, language="YAML", cause=cause) from error


def _examples(examples: Any) -> list[str]:
    if isinstance(examples, str):
        texts = [line[1:] for line in map(str.strip, examples.splitlines()) if line.startswith("-")]
    else:
        texts = [item["text"] if isinstance(item, dict) else item for item in examples]
    return as_texts([_ENTITY.sub(r"\1", text) for text in texts])


def _follow(story: Any, first: dict[str, set[Actions]], project: _Project) -> None:
    """Records the actions that follow each intent of a rule or story. Those of its opening turn go in `first`."""
    turns: list[tuple[list[str], list[str]]] = [([], [])]  # the intents of each turn, and the actions after them
    for step in story.get("steps") or []:
        if intents := [as_text(one["intent"]) for one in step.get("or") or [step] if "intent" in one]:
            turns.append((intents, []))
        elif "action" in step or ("checkpoint" in step and len(turns) == 1):
            turns[-1][1].append(as_text(step.get("action")))
    is_preceded = bool(turns[0][1])  # by an action or a checkpoint
    for number, (intents, actions) in enumerate(turns):
        sequels = first if number == 1 and not is_preceded else project.later
        for intent in intents if actions else []:
            sequels[intent].add(tuple(actions))


def _actions(project: _Project, intent: str) -> Actions | None:
    """Finds the actions that follow an intent. Gives None where they depend on the conversation so far."""
    named = f"utter_{intent}"
    if "/" in intent:
        return (named,)
    known = project.ruled.get(intent) or project.opening.get(intent)
    if known and len(known) == 1:
        return next(iter(known))
    known = known or project.later.get(intent)
    if not known:
        return (named,)
    # Many projects write every question as "greet, then ask". There the response bears the intent's name.
    return (named,) if all(named in actions for actions in known) else None


def _cells(project: _Project, actions: Actions, place: Place, findings: Findings) -> dict[Column, str]:
    texts, is_fixed = [], True
    for action in actions:
        variants = project.responses.get(action) or []
        general = [one for one in variants if not one.get("condition") and one.get("channel") in (None, "telegram")]
        general.sort(key=lambda one: "channel" not in one)
        texts.append(findings.first_response([_text(one) for one in [*general, *variants]], place))
        is_fixed &= bool(general) or action == "action_listen"
        if any(key in one for one in general[:1] for key in _RICH):
            findings.notes.append(place.notice(Kind.RICH_CONTENT))
    cells = {Column.TAG: str(place.position), Column.ANSWER: "\n\n".join(filter(None, texts))}
    if cells[Column.ANSWER] and (not is_fixed or _SLOT.search(cells[Column.ANSWER])):
        findings.notes.append(place.notice(Kind.NEEDS_VALUES))
        cells[Column.STATUS] = STATUS_NAMES[Status.DRAFT]
    return cells


def _text(variant: Any) -> str:
    return f"{as_text(variant.get('text'))}\n{link('', as_text(variant.get('image')))}".strip()
