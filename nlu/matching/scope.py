"""Whom or what a text holds for, and the rules that keep one scope's answer from another scope's question."""

from dataclasses import dataclass, field

from nlu.text.qualifiers import Qualifiers

# A twin is in the running if its words cover the question this nearly as well.
TWIN_MARGIN = 0.05

_NONE: frozenset[str] = frozenset()


@dataclass(frozen=True, kw_only=True)
class Scope:
    """The degree, programme, wave and the like that a question, an entry or an article's section names."""

    named: Qualifiers
    mentioned: Qualifiers = field(default_factory=dict)  # in passing: by an entry's answer, or by an everyday word
    always_named: frozenset[str] = _NONE  # the facets in which it stands for its own values alone

    def excludes(self, question: "Scope") -> bool:
        """Whether it holds for other values than the question names: S2, where the question says S1."""
        return any(self.named.get(facet, wanted).isdisjoint(wanted) for facet, wanted in question.named.items())

    def agrees_with(self, question: "Scope") -> bool:
        """Whether it names a value that the question mentions."""
        return any(wanted & self.named.get(facet, _NONE) for facet, wanted in question.mentioned.items())

    def unnamed_by(self, question: "Scope") -> frozenset[str]:
        """Finds the facets in which it is specific and the question is not."""
        left = self.always_named.difference(question.named)
        return frozenset(facet for facet in left if not self.named[facet] & question.mentioned.get(facet, _NONE))

    def is_twin_of(self, other: "Scope", facet: str) -> bool:
        """Whether the other is as specific in this facet, and holds for other values."""
        return facet in other.always_named and self.named[facet].isdisjoint(other.named[facet])
