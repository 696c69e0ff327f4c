import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge_base.content.lines import merge_lines

texts = st.lists(st.sampled_from(["a", "b", "c", ""]), max_size=8).map("\n".join)


@pytest.mark.parametrize(
    ("mine", "theirs", "merged", "clashes"),
    [
        ("A b c", "a B c", "A B c", False),
        ("a b note c", "a B c", "a B note c", False),
        ("a c", "a b c d", "a c d", False),
        ("a b note c", "x", "x note", False),
        ("A X c", "a B c", "A B c", True),
        ("a X c", "a c", "a c", True),
    ],
)
def test_both_sides_changes_are_kept_unless_they_touch_one_line(mine, theirs, merged, clashes):
    lines = (text.replace(" ", "\n") for text in ("a b c", mine, theirs))
    assert merge_lines(*lines) == (merged.replace(" ", "\n"), clashes)


@given(texts, texts)
def test_one_sides_change_or_the_same_change_comes_through_whole(base, new):
    assert merge_lines(base, new, base) == merge_lines(base, base, new) == merge_lines(base, new, new) == (new, False)
