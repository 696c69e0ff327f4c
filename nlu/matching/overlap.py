"""The signals of how far a question's words and an entry's cover each other."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from nlu.matching.coverage import Alignment, Vocabulary
from nlu.matching.features import Floats, Indices
from nlu.matching.signal_table import Signals, tabulate
from nlu.text.concepts import Role

RIVAL_SHARPNESS = 12.0  # a rival whose cosine is 0.1 lower counts a third as much
_BY_ROLE = tuple(f"{role} {fate}" for fate in ("left out", "shared", "missed") for role in Role.__members__)
_IS_ROLE = np.eye(len(Role), dtype=np.float32)


@dataclass(frozen=True)
class Overlap:
    """A question's words against all entries at once. That costs as much as against six, and serves each shortlist."""

    names: tuple[str, ...]
    table: Floats  # a row for each name, a column for each entry
    covered: Floats  # the share of the question that each entry has
    keys_left_out: Floats  # the share of each entry's key words that the question lacks
    phrased: Floats  # by word and entry: the word's weight, as far as the entry's phrasings have it
    omitted: Floats  # the weight of each entry's telling words that the question lacks
    exchanged: Floats

    @classmethod
    def of(cls, vocabulary: Vocabulary, aligned: Alignment) -> Self:
        weights, held = aligned.weights[:, np.newaxis], aligned.held
        anywhere, has_role = held.max(axis=1), _IS_ROLE.take(aligned.roles, axis=1)
        phrased, missed = weights * aligned.in_phrasings**2, weights * (1 - held)
        left_out, missed_by_role = vocabulary.keys.left_out(aligned.named), has_role @ missed
        covered, keys_left_out = aligned.shares @ held, left_out.sum(axis=0) / vocabulary.keys.totals
        signals: Signals = {
            "terms": np.log1p(len(anywhere)),
            "covered by the base": aligned.shares @ anywhere,
            "strangest word": 1 - anywhere.min(initial=1),
            "covered": covered,
            "covered by phrasings": aligned.shares @ aligned.in_phrasings,
            "covered by stems": aligned.shares @ np.floor(held),
            "weight covered": np.log1p(aligned.weights @ (held * held * held)),
            "chief word missed": missed.max(axis=0, initial=0),
            "chief word of another": (weights * (anywhere[:, np.newaxis] - aligned.in_phrasings)).max(0, initial=0),
            "keys left out": keys_left_out,
            _BY_ROLE: np.sqrt(np.concatenate([left_out, has_role @ phrased, missed_by_role])),
        }
        omitted = left_out[Role.ACTION :].sum(axis=0)
        exchanged = np.sqrt(np.minimum(omitted, missed_by_role[Role.ACTION :].sum(axis=0)))
        return cls(*tabulate(signals, len(covered)), covered, keys_left_out, phrased, omitted, exchanged)

    def parting(self, entries: Indices, cosines: Floats) -> Signals:
        """Weighs each word by how well it parts a shortlist, so that the words which rivals share drown nothing.

        An entry's rivals count by their closeness. None of these sums is divided by the question's length.
        """
        rivalry = np.exp(RIVAL_SHARPNESS * cosines)[:, np.newaxis].repeat(len(entries), axis=1)
        rivalry.flat[:: len(entries) + 1] = 0
        rivalry /= np.maximum(rivalry.sum(axis=0), 1e-9)
        phrased, omitted = self.phrased.take(entries, axis=1), self.omitted[entries]
        ahead = phrased - phrased @ rivalry
        only_its = np.maximum(ahead, 0)
        return {
            "words only it has": np.sqrt(only_its.sum(axis=0)),
            "words only rivals have": np.sqrt((only_its - ahead).sum(axis=0)),
            "best parting word": only_its.max(axis=0, initial=0),
            "keys left out beyond rivals": np.tanh(omitted - omitted @ rivalry),
            # One telling word stands where the entry has another, as "kolam renang" does for "lapangan futsal".
            "word exchanged": self.exchanged[entries],
        }
