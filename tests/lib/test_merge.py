import pytest
from hypothesis import given

from memory_site.lib.merge import merge
from tests.properties.examples import made_of, seeded

LINES = made_of("a\n", "b\n", "c\n", "\n")


@pytest.mark.parametrize(
    ("mine", "theirs", "merged", "clashed"),
    [
        ("X b c", "a b Y", "X b Y", False),
        ("X b c", "a Y c", "X Y c", False),
        ("a c", "a b c Y", "a c Y", False),
        ("a X c", "a X c Y", "a X c Y", False),
        ("a X c", "a Y c Z", "a X c Z", True),
        ("a b c X", "a b c Y", "a b c X", True),
    ],
)
def test_both_sets_of_changes_are_kept_and_a_clash_is_reported(mine, theirs, merged, clashed):
    texts = [text.replace(" ", "\n") for text in ["a b c", mine, theirs, merged]]
    assert merge(*texts[:3]) == (texts[3], clashed)


@seeded(200)
@given(LINES, LINES)
def test_one_persons_changes_alone_come_through_whole(base, changed):
    assert merge(base, changed, base) == merge(base, base, changed) == merge(base, changed, changed) == (changed, False)
