"""Measures which questions announcements cover. With `--fit`, it first refits the weights on `fitted.toml`."""

import argparse
import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, replace
from statistics import fmean

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.announcements.cases import Case, cascade_of, default_models, read_cases, reply_to
from bot.answering.covering import Coverage
from bot.conversation.announcing import Announcer
from knowledge_base.content.announcements import Reach
from nlu.announcing.relating import WEIGHTS_FILE, Weights, fitted
from nlu.models.loading import Models

SAMPLES = 3  # related questions that staff give, as they do when posting from a rush
# The threshold is the lowest at which no more than these shares of the fitted half's questions are covered wrongly.
MOST_WRONG = {"near": 0.08, "unrelated": 0.005}
FORMAL = (
    "PENGUMUMAN\nAssalamualaikum wr. wb. Dengan hormat, kami sampaikan kepada seluruh mahasiswa bahwa {} "
    "Atas perhatiannya kami ucapkan terima kasih."
)


def fit(cases: Sequence[Case], models: Models) -> Weights:
    """Fits on each question's best phrasing, which is chosen again as the weights settle."""
    kinds, signals = [], []
    for case in cases:
        relater = Coverage.of(cascade_of(case.campus), models).relater
        phrasings = relater.matter(case.text).phrasings
        for kind, text in case.questions():
            kinds.append(kind)
            signals.append(relater.signals(relater.read(text), phrasings))
    labels, weights = np.array(kinds), np.eye(signals[0].shape[1])[0]
    for _ in range(3):
        best = np.array([rows[np.argmax(rows @ weights)] for rows in signals])
        model = LogisticRegression(C=3).fit(best[:, :-1], labels == "related")
        weights = np.append(model.coef_[0], model.intercept_)
    chances = model.predict_proba(best[:, :-1])[:, 1]
    least = max(np.quantile(chances[labels == kind], 1 - share) for kind, share in MOST_WRONG.items())
    found = Weights(weights.round(3).tolist(), round(float(least), 3), 1.0)
    return replace(found, entry_from=_entry_threshold(cases, models, found))


def _entry_threshold(cases: Sequence[Case], models: Models, weights: Weights) -> float:
    """Finds the threshold that leaves staff the fewest ticks to correct."""
    scored = []
    for case in cases:
        relater = replace(Coverage.of(cascade_of(case.campus), models).relater, trial_weights=weights)
        near = Coverage(cascade_of(case.campus), relater).entries_near(case.announcement())
        scored += [(score, 1 if id in case.entries else -1) for id, score in near.items() if id not in case.either_way]
    return max(range(20, 95, 5), key=lambda at: (sum(gain for score, gain in scored if score >= at / 100), at)) / 100


def measure(cases: Sequence[Case], models: Models, *, form: str = "{}", samples: int = 0, ticked: bool = False) -> str:
    """Posts each announcement with the entries proposed, or `ticked` as labelled, and counts what it covers."""
    hits: dict[str, list[bool]] = defaultdict(list)
    for case in cases:
        coverage, given = Coverage.of(cascade_of(case.campus), models), tuple(case.related[:samples])
        draft = replace(case.announcement(Reach(questions=given)), text=form.format(case.text))
        near = coverage.entries_near(draft)
        proposed = coverage.proposed(near)
        wrong = tuple(id for id in proposed if id not in (*case.entries, *case.either_way))
        reach = Reach(tuple(case.entries), wrong, given) if ticked else Reach(tuple(proposed), (), given)
        announcer = Announcer([replace(draft, reach=reach)], coverage)
        for kind, text in [*case.questions(), *(("sent its entries", text) for text in case.sent_its_entries())]:
            if text not in given:
                reply = announcer.added_to(reply_to(case.campus, text))
                hits[kind].append(any(part.announcements for part in reply.parts))
        hits["entries listed"] += [id in near for id in case.entries]
        hits["entries proposed"] += [id in proposed for id in case.entries]
        hits["proposals right"] += [id not in wrong for id in proposed]
    return ", ".join(f"{kind} {fmean(found):.1%} of {len(found)}" for kind, found in hits.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fit", action="store_true", help="refit and write the weights, as after retraining the judge")
    parser.add_argument("--half", choices=["held_out", "fitted"], default="held_out", help="the half to measure")
    parser.add_argument("--no-judge", action="store_true", help="as under another encoder, with the reranker")
    chosen = parser.parse_args()
    models = replace(default_models(), judge=None) if chosen.no_judge else default_models()
    if chosen.fit:
        stored = json.loads(WEIGHTS_FILE.read_text())
        stored["reranker" if chosen.no_judge else "judge"] = asdict(fit(read_cases("fitted"), models))
        WEIGHTS_FILE.write_text(json.dumps(stored) + "\n")
        fitted.cache_clear()
    cases = read_cases(chosen.half)
    print("As proposed:", measure(cases, models))
    if not chosen.no_judge:
        print("In a formal letter:", measure(cases, models, form=FORMAL))
        print("With the entries corrected:", measure(cases, models, ticked=True))
        print(f"With {SAMPLES} sample questions:", measure(cases, models, samples=SAMPLES))


if __name__ == "__main__":
    main()
