"""Compares a message with the sentences of the last answer, to tell whether one of them holds what it asks."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from nlu.dialogue.completion import names_something
from nlu.dialogue.judging import JudgedMessage
from nlu.dialogue.state import Answer
from nlu.matching.coverage import Vocabulary
from nlu.matching.features import Floats
from nlu.matching.reading import Reader, Reading
from nlu.matching.scope import Scope
from nlu.models.protocols import Encoder
from nlu.text.analyser import standardise
from nlu.text.concepts import Role
from nlu.text.qualifiers import Qualifiers, asked_for, qualifiers, told_by
from nlu.text.wanted import VERDICT, Wanted

Signals = dict[str, float | Floats]

# Question words and the words that an answer to them tends to have. Amounts and dates are `Wanted`'s to find.
_ANSWERED_BY = {
    "where": (
        r"\bmana\b|\btempat|\blokasi",
        r"\b(?:di|ke|melalui|lewat|gedung|ruang|lantai|jalan|loket|kantor)\b|http",
    ),
    "who": (r"\bsiapa\b", r"\b(?:oleh|kepada|ke|dosen|kepala|ketua|dekan|petugas|bagian|mahasiswa|bapak|ibu)\b"),
    "contact": (r"\b(?:nomor|kontak|whatsapp|telepon|email|link|website|alamat)", r"\d{4}|@|http|www|\.id\b"),
    "bring": (r"\b(?:bawa|berkas|dokumen|siap|lampir)", r"bawa|berkas|lampir|serahkan|unggah|fotokopi|foto|surat|ktm"),
    "paying": (r"\b(?:bayar|gratis|biaya|denda|kena)", r"\brp|gratis|biaya|bayar|denda"),
    "online": (r"\b(?:online|offline|datang|langsung)", r"daring|luring|online|portal|laman|http|unggah|loket|datang"),
    "may": (r"\b(?:bisa|boleh|harus|wajib|perlu|tetap)\b", f"{VERDICT.pattern[4:]}|bisa|kecuali|tanpa"),
}


@dataclass(frozen=True)
class AnswerIndex:
    """An answer's words, a sentence at a time. Its titles come last, as one more text."""

    answer: Answer
    texts: list[str]  # its first title and then its sentences, as the models read them
    vocabulary: Vocabulary
    named: list[Qualifiers]  # by each sentence
    scope: Scope  # all that it names

    @classmethod
    def build(cls, answer: Answer, reader: Reader, encoder: Encoder) -> Self:
        texts = [reader.read(standardise(text)) for text in (*answer.sentences, " ".join(answer.titles[:5]))]
        nothing = reader.read(())
        vocabulary = Vocabulary.fit([[text] for text in texts], [nothing] * len(texts), encoder.word_vector)
        named = [qualifiers(text.words, everyday_words=True) for text in texts[:-1]]
        scope = Scope(named=qualifiers(tuple(word for text in texts for word in text.words), everyday_words=True))
        title = reader.read(standardise(answer.titles[0]))
        return cls(answer, [text.sentence for text in (title, *texts[:-1])], vocabulary, named, scope)

    def compare(self, message: Reading, judged: JudgedMessage | None) -> tuple[Signals, Signals]:
        """Gives the signals of each sentence, and those of the answer as a whole."""
        aligned = self.vocabulary.align(message)
        telling = np.array([names_something(term.word) for term in aligned.terms], dtype=bool)
        weights = np.where(telling, 1, 0.3) * np.where(aligned.roles > Role.SETTING, 1, 0.4)
        in_sentences, in_titles = aligned.held[:, :-1], aligned.held[:, -1]
        anywhere, total = aligned.held.max(axis=1), weights.sum() + 0.1
        # A word of the titles is the subject, which every sentence is about.
        beyond_titles = weights * (1 - in_titles**2)
        each: Signals = {
            "covered": weights @ in_sentences**2 / total,
            "covered beyond the titles": beyond_titles @ in_sentences**2 / (beyond_titles.sum() + 0.1),
            "likest word": (beyond_titles[:, np.newaxis] * in_sentences).max(axis=0, initial=0),
            "place": np.arange(len(self.named)) / len(self.named),
            "length": np.log([len(sentence) for sentence in self.answer.sentences]),
            **self._kinds_told(message),
            **(judged.sentences(self.texts[0], self.texts[1:]) if judged else {}),
        }
        missed = np.zeros(len(Role))
        np.maximum.at(missed, aligned.roles, weights * (1 - anywhere))
        whole: Signals = {
            **{f"best {name}": best for name, best in zip(each, np.array([*each.values()]).max(axis=1), strict=True)},
            "is a detail": 1,
            "other details": self.scope.excludes(Scope(named=qualifiers(message.words))),
            "least kind told": float(np.min(each["kind told"])),
            "covered anywhere": weights @ anywhere**2 / total,
            "covered by titles": weights @ in_titles**2 / total,
            "weight missed": np.log1p(weights @ (1 - anywhere**2)),
            "sentences": np.log(len(self.answer.sentences)),
            "characters": np.log(sum(map(len, self.answer.sentences))),
            **{f"{role.name} missed by the answer": most for role, most in zip(Role, missed, strict=True)},
        }
        return each, whole

    def _kinds_told(self, message: Reading) -> Signals:
        """Whether each sentence has the kind of thing that is asked for: 1 if so, -1 if not, and 0 if none is asked."""
        sentences, text = [sentence.lower() for sentence in self.answer.sentences], " ".join(message.words)
        value, asked, named = Wanted.by(message.words).value, asked_for(message.words), qualifiers(message.words)
        kinds = "|".join(told for asks, told in _ANSWERED_BY.values() if re.search(asks, text))
        shares_a_value = (any(named[facet] & own[facet] for facet in named.keys() & own) for own in self.named)
        has_number = (bool(re.search(r"\d", text) and re.search(r"\d", one)) for one in sentences)
        none_asked = np.zeros(len(sentences), dtype=np.float32)
        return {
            "value told": _signs(map(value.search, sentences)) if value else none_asked,
            "asked told": _signs(asked & told_by(one) for one in sentences) if asked else none_asked,
            "kind told": _signs(re.search(kinds, one) for one in sentences) if kinds else none_asked,
            "detail told": _signs(shares_a_value) if named else none_asked,
            "same facet": np.array([bool(named.keys() & own.keys()) for own in self.named], dtype=np.float32),
            "number for number": np.fromiter(has_number, np.float32),
        }


def _signs(found: Iterable[object]) -> Floats:
    return np.array([1 if one else -1 for one in found], dtype=np.float32)
