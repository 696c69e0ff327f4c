"""Keeps a cascade's confidence in step with staff's grades."""

from collections.abc import Sequence
from dataclasses import replace

from bot.answering.cascade import Cascade
from knowledge_base.chats.graded_evidence import GradedEvidence
from nlu.dialogue.interpreter import Interpreter
from nlu.matching.calibration import Calibration
from nlu.matching.match import Prediction
from nlu.matching.matcher import HybridMatcher

# Older grades describe a base that has since grown.
MOST_GRADES = 1000


def calibrated(cascade: Cascade, graded: Sequence[GradedEvidence]) -> Cascade:
    """Fits the matcher's calibration to the graded questions that the same weights, models and recipe answered."""
    if not isinstance(matcher := cascade.matcher, HybridMatcher):
        return cascade
    outcomes = []
    for one in graded:
        if logged := one.evidence.get("prediction"):
            prediction = Prediction(*logged)
            if prediction.version == matcher.version and prediction.entry == one.predicted_entry:
                outcomes.append((prediction.probability, prediction.entry == one.right_entry))
    if (calibration := Calibration.fit(outcomes)) == matcher.calibration:
        return cascade
    matcher = replace(matcher, calibration=calibration)
    return replace(cascade, matcher=matcher, interpreter=Interpreter.for_matcher(matcher))
