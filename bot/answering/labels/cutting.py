"""Keeps labels different from each other where a channel shows only their start."""

from collections import defaultdict
from collections.abc import Sequence


def told_apart(labels: Sequence[str], room: int) -> list[str]:
    """Drops the opening words of labels that would read alike when cut to `room` characters, and marks the gap.

    "Biaya kuliah program magister" and "Biaya kuliah program doktor" become "…program magister" and "…program doktor".
    As many of the shared words stay as leave room for the first that differs. The caller still makes the cut.
    """
    alike = defaultdict(list)
    for index, label in enumerate(labels):
        alike[" ".join(label.split())[: room - 1].casefold()].append(index)
    result = list(labels)
    for indexes in (indexes for indexes in alike.values() if len(indexes) > 1):
        group = [labels[index].split() for index in indexes]
        columns = enumerate(zip(*group, strict=False))
        differ = (place for place, words in columns if len({word.casefold() for word in words}) > 1)
        shared = next(differ, min(map(len, group)))
        if all(len(words) == shared for words in group):
            continue
        # One column goes to the mark before, and one to the mark of a cut.
        widths = ((at, max(len(" ".join(words[at : shared + 1])) for words in group)) for at in range(1, shared))
        fitting = (at for at, width in widths if width <= room - 2)
        if start := next(fitting, shared):
            # A label that is only the start of the others keeps its own start.
            cut = ["…" + " ".join(words[start:]) if words[shared:] else " ".join(words) for words in group]
            for index, label in zip(indexes, told_apart(cut, room), strict=True):
                result[index] = label
    return result
