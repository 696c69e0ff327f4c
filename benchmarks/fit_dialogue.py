"""Fits how a message is read in its conversation, and reports figures with whole campuses left out of the fit.

    python -m benchmarks.fit_dialogue

It needs the torch extra, takes about five minutes on two cores, and rewrites nlu/dialogue/dialogue.json. Run it after
`benchmarks.fit_confidence`, whose probabilities are among its signals.
"""

import json
import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from platformdirs import user_cache_path
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks.suites import (
    DIALOGUES,
    JUDGE_CAMPUSES,
    PRACTICE,
    Question,
    csv_rows,
    read_suite,
    read_suites,
    read_topics,
)
from benchmarks.training import Training, fit_network
from bot.answering.sentences import sentences_of
from nlu.dialogue.cues import Cues, TurnKind, cues_in
from nlu.dialogue.interpreter import WEIGHTS_FILE, DialogueWeights, Interpretation, Interpreter
from nlu.dialogue.options import OptionFinder, Options, kind_signals
from nlu.dialogue.state import Answer, Move, State
from nlu.dialogue.utterance import Utterance
from nlu.matching.match import Match, Topic
from nlu.matching.matcher import HybridMatcher
from nlu.models.embedding_cache import EmbeddingCache
from nlu.models.loading import load_models
from nlu.models.provenance import default_models
from nlu.text.analyser import Analyser

KINDS = {
    "awal": TurnKind.NEW,
    "ganti": TurnKind.NEW,
    "asked alone": TurnKind.NEW,
    "lanjut": TurnKind.NEIGHBOUR,
    "sama": TurnKind.DETAIL,
    "ralat": TurnKind.CORRECTION,
    "potongan": TurnKind.PIECE,
    "pecah": TurnKind.REST,
}
LEANING = ("lanjut", "sama", "ralat", "pecah")
FOLDS = 3
TRAINING = Training(hidden=48, weight_decay=0.4, dropout=0.08)
CAMPUSES_WITH_A_CUE = 3  # a word that fewer campuses use says more about them than about conversation
UNTAPPED = 0.1  # the share of questions that get choices, of which the student taps none
WITH_HALF_THE_ENTRIES, WITH_NO_ENTRIES = 0.3, 0.12  # the shares of dialogues that are played again so
ASKED_ALONE = 60  # a campus's test questions with no answer, and as many with one, are put as changes of subject
OFF_TOPIC = 20  # and so are this many questions that no campus answers
WITHOUT_JUDGE = 0.1  # the share of turns that are taught again as under another encoder, which has no judge

Row = dict[str, str]


@dataclass(frozen=True)
class Turn:
    """One labelled message, with the conversation before it and the readings that the bot would choose among."""

    campus: str
    kind: str  # as labelled
    message: Utterance
    right: tuple[str, ...]
    quote: str  # a phrase of the answer that holds a detail
    state: State
    alone: Match
    options: Options | None  # None at the start of a conversation
    is_varied: bool = False

    @property
    def right_row(self) -> int:
        """The row of `Options.table` to choose, or -1."""
        if self.kind == "sama" and self.state.answer and self.state.answer.id in self.right:
            return 0
        return next((row for row, id in enumerate(self.options.ids, start=1) if id in self.right), -1)


def turns_of(folder: Path, finder_for: Callable[[list[Topic]], OptionFinder], off_topic: list[Question]) -> list[Turn]:
    """Plays a campus's dialogues, and then some of them again to an office that has documents in place of entries."""
    topics, chance = read_topics(folder), random.Random(folder.name)
    dialogues = [list(rows) for _, rows in groupby(csv_rows(folder / "dialogs.csv"), key=lambda row: row["dialog"])]
    finder, by_id = finder_for(topics), {topic.id: topic for topic in topics}
    turns = [turn for rows in dialogues for turn in _played(folder.name, rows, finder, by_id, chance)]
    states, varied = [turn.state for turn in turns if turn.state.is_answered and not turn.state.pieces], []
    for question in [*_asked_alone(folder, chance), *chance.sample(off_topic, OFF_TOPIC)]:
        if (state := chance.choice(states)).answer.id != question.id:
            row = {"pesan": question.text, "jenis": "asked alone", "id": question.id, "kutipan": ""}
            varied.append(_turn(folder.name, row, finder, state))
    start = chance.randrange(len(topics))  # neighbours in a base share a subject, so whole subjects go
    halved = (topics[start:] + topics[:start])[: len(topics) // 2]
    for kept, share in ((halved, WITH_HALF_THE_ENTRIES), ([], WITH_NO_ENTRIES)):
        finder = finder_for(kept)
        for rows in chance.sample(dialogues, int(share * len(dialogues))):
            varied += _played(folder.name, rows, finder, by_id, chance)
    return turns + [replace(turn, is_varied=True) for turn in varied]


def _played(
    campus: str, rows: list[Row], finder: OptionFinder, topics: dict[str, Topic], chance: random.Random
) -> Iterator[Turn]:
    """Plays a dialogue to a bot that is always right, though it sometimes only offers the answer.

    The answer of an entry that the finder lacks stands for an article's excerpt.
    """
    state = State()
    for row in (row for row in rows if Utterance.read(row["pesan"]).question):
        yield (turn := _turn(campus, row, finder, state))
        text, topic = turn.message.question, topics[turn.right[0]] if turn.right else None
        moves = {TurnKind.NEW: Move.NEW, TurnKind.PIECE: Move.PIECE} | (
            {TurnKind.DETAIL: Move.DETAIL} if state.is_answered else {}
        )
        move = moves.get(KINDS.get(turn.kind)) or state.leaning(state.read(text))
        if not topic or move is Move.PIECE or chance.random() < UNTAPPED:
            state = state.asked(text, move, tuple(offer.id for offer in turn.alone.offers))
        else:
            is_entry, sentences = topic.id in finder.places, tuple(one.text for one in sentences_of(topic.answer))
            answer = Answer(topic.id, topic.phrasings if is_entry else topic.phrasings[:1], sentences, is_entry)
            state = state.asked(text, move).answered(answer)


def _turn(campus: str, row: Row, finder: OptionFinder, state: State) -> Turn:
    message, right = Utterance.read(row["pesan"]), tuple(filter(None, row["id"].split("|")))
    alone = finder.matcher.match(message.text, message.words)
    options = None if state.is_empty else finder.options(message.question, alone, state)
    return Turn(campus, row["jenis"], message, right, row["kutipan"], state, alone, options)


def _asked_alone(folder: Path, chance: random.Random) -> list[Question]:
    questions = read_suite(folder).questions if (folder / "test.csv").exists() else []
    groups = [
        [one for one in questions if bool(one.id) is has and Utterance.read(one.text).question] for has in (True, False)
    ]
    return [one for group in groups for one in chance.sample(group, min(ASKED_ALONE, len(group)))]


def all_turns() -> list[Turn]:
    """Plays every practice campus's dialogues."""
    cache = user_cache_path("loket")
    models = load_models(cache_dir=cache)
    embeddings = EmbeddingCache(models.encoder, cache / "fit-dialogue")

    def finder_for(topics: list[Topic]) -> OptionFinder:
        matcher = HybridMatcher.build(topics, analyser=Analyser(), embeddings=embeddings, judge=models.judge)
        return OptionFinder.for_matcher(matcher)

    far = [one for suite in read_suites(JUDGE_CAMPUSES) for one in suite.questions if one.kind == "far"]
    folders = sorted(path.parent for folder in (PRACTICE, DIALOGUES) for path in folder.glob("*/dialogs.csv"))
    return [turn for folder in folders for turn in turns_of(folder, finder_for, far)]


def fit_cues(turns: Sequence[Turn]) -> Cues:
    """Fits what each word or mark says of a message's kind."""
    taught = [turn for turn in turns if turn.kind in KINDS and (turn.kind == "asked alone" or not turn.is_varied)]
    found, campuses = [cues_in(turn.message.text) for turn in taught], defaultdict(set)
    for turn, cues in zip(taught, found, strict=True):
        for cue in cues:
            campuses[cue].add(turn.campus)
    vectoriser = DictVectorizer()
    rows = vectoriser.fit_transform(
        {cue: 1 for cue in cues if len(campuses[cue]) >= CAMPUSES_WITH_A_CUE} for cues in found
    )
    model = LogisticRegression(C=0.4, fit_intercept=False, max_iter=300)
    model.fit(rows, [list(TurnKind).index(KINDS[turn.kind]) for turn in taught])
    weights = zip(vectoriser.feature_names_, model.coef_.T.round(2).tolist(), strict=True)
    return Cues({cue: own for cue, own in weights if max(map(abs, own)) >= 0.05 or cue == "always"})


def fit_weights(turns: Sequence[Turn], cues: Cues, unseen_cues: dict[str, Cues], *, members: int) -> DialogueWeights:
    """Fits both networks. They read cues that were fitted without the turn's campus, as a new office's will be."""
    taught = [turn for turn in turns if turn.options and turn.kind != "potongan"]
    taught += map(_without_judge, random.Random(0).sample(taught, int(WITHOUT_JUDGE * len(taught))))
    full = next(turn.options for turn in taught if turn.options.detail and turn.options.ids)
    names = list(full.entries | full.detail | full.turn | kind_signals(dict.fromkeys(TurnKind, 0.0)))
    tables = [turn.options.table(names, unseen_cues[turn.campus].chances(turn.message.text)) for turn in taught]
    readings = fit_network(
        names, tables, [turn.right_row for turn in taught], [1.0] * len(taught), members=members, training=TRAINING
    )
    details = [(turn, place) for turn in taught if not turn.right_row and (place := _quoted_sentence(turn)) is not None]
    tables, places = (
        [turn.options.sentence_table(list(full.sentences)) for turn, _ in details],
        [place for _, place in details],
    )
    sentences = fit_network(list(full.sentences), tables, places, [1.0] * len(places), members=1)
    return DialogueWeights(cues, readings, sentences, default_models("encoder"))


def _without_judge(turn: Turn) -> Turn:
    signals = {
        part: {name: values for name, values in getattr(turn.options, part).items() if "judge" not in name}
        for part in ("entries", "detail", "sentences", "turn")
    }
    return replace(turn, options=replace(turn.options, **signals))


def _quoted_sentence(turn: Turn) -> int | None:
    return next((place for place, text in enumerate(turn.state.answer.sentences) if turn.quote in text), None)


def interpret(turn: Turn, weights: DialogueWeights) -> Interpretation:
    """Reads a turn as the bot would, with the options that were found for it before."""
    finder = SimpleNamespace(options=lambda *_: turn.options, in_answer=lambda *_: turn.options)
    return Interpreter(finder, weights).interpret(turn.message, turn.alone, turn.state, may_wait=True)


def report(outcomes: Sequence[tuple[Turn, Interpretation]]) -> None:
    """Prints the figures for each kind of turn."""

    def sent(turn: Turn, found: Interpretation) -> str | None:
        if found.move is Move.DETAIL:
            return turn.state.answer.id
        return found.match.best.id if found.match.is_sure and found.move is not Move.PIECE else None

    def offered(found: Interpretation) -> set[str]:
        return set() if found.move in (Move.PIECE, Move.DETAIL) else {offer.id for offer in found.match.offers}

    def share(flags: Sequence[object]) -> str:
        return f"{100 * np.mean([bool(flag) for flag in flags]):8.1f}" if flags else f"{'-':>8}"

    played = [(turn, found, sent(turn, found)) for turn, found in outcomes if not turn.is_varied]
    rows = {kind: [one for one in played if one[0].kind == kind] for kind in [*KINDS, "tidak_ada"]}
    rows |= {"leaning": [one for one in played if one[0].kind in LEANING]}
    rows |= {"all but pieces": [one for one in played if one[0].kind != "potongan"]}
    for name, has in (("asked alone", True), ("alone, no answer", False)):
        rows[name] = [(t, f, sent(t, f)) for t, f in outcomes if t.kind == "asked alone" and bool(t.right) is has]
    print(f"{'':18}   turns precision  direct    reach    wrong    go on")
    for name, own in rows.items():
        columns = (
            [id in turn.right for turn, _, id in own if id],
            [id in turn.right for turn, _, id in own if turn.right],
            [{id, *offered(found)} & {*turn.right} for turn, found, id in own if turn.right],
            [id and id not in turn.right for turn, _, id in own],
            [found.move is Move.PIECE for _, found, _ in own],
        )
        print(f"{name:18}{len(own):8}", *map(share, columns))
    details = [
        (turn, found.held_by(turn.state.answer).sentences)
        for turn, found, _ in played
        if found.move is Move.DETAIL and turn.kind == "sama" and len(turn.state.answer.sentences) > 2
    ]
    held = share([place in places for turn, places in details if (place := _quoted_sentence(turn)) is not None])
    kept = np.mean([len(places) / len(turn.state.answer.sentences) for turn, places in details])
    print(f"Of answers with three sentences or more, {100 * kept:.0f}% is sent. It holds the detail in{held}%.")


def save(weights: DialogueWeights) -> None:
    """Writes the weights in place of those that ship with Loket."""
    networks = {"readings": weights.readings.as_json(), "sentences": weights.sentences.as_json()}
    saved = {"models": weights.models, "cues": weights.cues.weights, **networks}
    WEIGHTS_FILE.write_text(json.dumps(saved, separators=(",", ":")) + "\n")


def fit_and_report(turns: Sequence[Turn]) -> DialogueWeights:
    """Reports on campuses left out of the fit, and then fits on all of them."""
    campuses = sorted({turn.campus for turn in turns})
    folds = [campuses[start::FOLDS] for start in range(FOLDS)]
    others = [[turn for turn in turns if turn.campus not in fold] for fold in folds]
    unseen = {campus: cues for fold, cues in zip(folds, map(fit_cues, others), strict=True) for campus in fold}
    outcomes = []
    for fold, taught in zip(folds, others, strict=True):
        weights = fit_weights(taught, unseen[fold[0]], unseen, members=1)
        outcomes += [(turn, interpret(turn, weights)) for turn in turns if turn.campus in fold]
    report(outcomes)
    return fit_weights(turns, fit_cues(turns), unseen, members=3)


if __name__ == "__main__":
    save(fit_and_report(all_turns()))
