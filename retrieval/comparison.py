"""Compares a question closely with one section: its words, its scope, and the kind of thing that it holds."""

from collections.abc import Callable, Iterable, Set
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from nlu.matching.scope import Scope
from nlu.text.concepts import Role
from nlu.text.qualifiers import DEGREE, PROGRAMME, YEAR
from nlu.text.wanted import defers, defines
from retrieval.corpus import Passage
from retrieval.lexical import Lexical
from retrieval.queries import Keyword, Query, QueryReader
from retrieval.scope import ACADEMIC_YEAR, SCOPE_WORDS, scope_of_section
from retrieval.structure.sections import Form, Section, plain
from retrieval.weights import Signals

# Most students are undergraduates, and those who are not usually say so.
_USUAL_DEGREES = frozenset({"s1", "d3", "d4"})


@dataclass(frozen=True)
class SectionProfile:
    """What a section is about. It is worked out only for the few that a question brings near the top."""

    scope: Scope
    body: str  # with its lead-ins
    heading: tuple[Keyword, ...]
    row_name: tuple[Keyword, ...]  # empty unless it is a row
    terms: frozenset[str]  # of the body and its nearest heading

    @classmethod
    def of(cls, section: Section, reader: QueryReader) -> "SectionProfile":
        body = " ".join(map(plain, [*section.leads, *section.text.splitlines()]))
        heading = reader.keywords_in(section.names[-1] if section.names else section.title)
        row_name = reader.keywords_in(section.row_name) if section.form is Form.ROW else ()
        terms = reader.terms_in(" ".join([*section.names[-1:], body]))
        return cls(scope_of(section), body, heading, row_name, terms)


@lru_cache(maxsize=1024)  # for its profile, and for its label each time that it is offered
def scope_of(section: Section) -> Scope:
    """Finds whom a section holds for. One item's scope is not that of the others that share its section."""
    labels, lines = [section.title, *section.names], section.text.splitlines()
    if section.form is Form.ROW:
        return scope_of_section([*labels, *section.leads, section.text], [])
    is_shared = section.form not in (Form.LIST, Form.ITEM) or len(lines) == 1 or all(map(SCOPE_WORDS.search, lines))
    return scope_of_section(labels, [*section.leads, section.text] if is_shared else section.leads)


def names_of(keywords: Iterable[Keyword]) -> frozenset[str]:
    """Gives all the terms and glossary meanings that some keywords go by."""
    return frozenset(name for keyword in keywords for name in keyword.names)


@dataclass(frozen=True)
class Comparer:
    """Compares one question with any number of sections. A keyword counts by its role and its rarity."""

    query: Query
    lexical: Lexical

    def signals(self, passage: Passage, profile: SectionProfile) -> Signals:
        """Measures what a section shares with the question and what it lacks, under the weights' names."""
        return {**self._words(passage, profile), **self._kind(passage.section, profile), **self._scope(profile.scope)}

    @cached_property
    def _subjects(self) -> list[NDArray[np.bool_]]:
        """For each subject that the question names, and every part, whether the part names it too."""
        subjects = (keyword for keyword in self.query.keywords if keyword.role is Role.SUBJECT)
        return [self.lexical.parts.holding(keyword.names) for keyword in subjects]

    @cached_property
    def _weighed(self) -> list[tuple[Keyword, float]]:
        return [(keyword, self._weight(keyword)) for keyword in self.query.keywords]

    @cached_property
    def _share_asked(self) -> Callable[[tuple[Keyword, ...]], float]:
        """Gives the share of a heading or a row's name that the question says. Many sections have the same."""
        return cache(partial(self._share_held, terms=names_of(self.query.keywords)))

    def _words(self, passage: Passage, profile: SectionProfile) -> Signals:
        terms = set(passage.terms)
        missed = [(one, weight * (1 - one.held_by(terms))) for one, weight in self._weighed]
        subjects = [weight for one, weight in missed if one.role is Role.SUBJECT]
        in_parts = zip(subjects, self._subjects, strict=True)
        return {
            # What the question says and the section does not.
            "missing": sum(weight for _, weight in missed),
            "missing_subject": max(subjects, default=0),
            "missing_aspect": sum(weight for one, weight in missed if one.role is Role.ASPECT),
            "part_lacks_subject": sum(weight for weight, parts in in_parts if not parts[passage.part]),
            # What they share.
            "rarest_held": max((weight * one.held_by(profile.terms) for one, weight in self._weighed), default=0),
            "heading_asked": self._share_asked(profile.heading),
            "row_asked": self._share_asked(profile.row_name),
        }

    def _kind(self, section: Section, profile: SectionProfile) -> Signals:
        wanted = self.query.wanted
        return {
            "wants_value": wanted.value is not None,
            "lacks_value": wanted.value is not None and not wanted.value.search(profile.body),
            "in_range": wanted.falls_in_a_range_of(section.text),
            "gives_list": wanted.is_list and section.form in (Form.LIST, Form.ITEM),
            "only_defines": section.form is Form.CLAUSE and not wanted.is_meaning and defines(profile.body),
            "defers": defers(profile.body),
            "is_prose": section.form is Form.PROSE,
        }

    def _scope(self, scope: Scope) -> Signals:
        asked = self.query.scope
        likely = asked.mentioned.get(DEGREE, _USUAL_DEGREES)
        return {
            "scope_agrees": scope.agrees_with(asked),
            "unlikely_degree": DEGREE in scope.unnamed_by(asked) and scope.named[DEGREE].isdisjoint(likely),
            "unasked_scope": bool(scope.unnamed_by(asked) - {DEGREE, YEAR, ACADEMIC_YEAR}),
            "lacks_programme": PROGRAMME in asked.named and PROGRAMME not in scope.named,
        }

    def _weight(self, keyword: Keyword) -> float:
        return keyword.weight * self.lexical.rarity(keyword)

    def _left_out(self, keywords: Iterable[Keyword], terms: Set[str]) -> float:
        return sum(self._weight(keyword) * (1 - keyword.held_by(terms)) for keyword in keywords)

    def _share_held(self, keywords: Iterable[Keyword], terms: Set[str]) -> float:
        total = self._left_out(keywords, frozenset())
        return 1 - self._left_out(keywords, terms) / total if total else 0.0
