import gc
from array import array

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from memory_site.lib.search.corpus import Corpus, Entry
from tests.properties.examples import seeded

TEXTS = st.lists(st.sampled_from("abcde"), max_size=6)


def corpus_of(*batches):
    corpus = Corpus({})
    for batch in batches:
        corpus.update([Entry(pk, words) for pk, words in batch.items()])
    return corpus


def scores(corpus):
    alive = corpus["alive"]
    return dict(zip(corpus["id"][alive], corpus.match(["a", "b", "z"]).totals()[alive].round(5), strict=True))


@seeded(100)
@given(st.lists(st.dictionaries(st.integers(0, 5), st.none() | TEXTS), max_size=5))
def test_changes_and_removals_score_as_a_fresh_index_does(batches):
    final = {pk: words for batch in batches for pk, words in batch.items()}
    assert scores(corpus_of(*batches)) == scores(corpus_of(final))


def test_a_removed_text_leaves_no_word_or_vector():
    corpus = Corpus({})
    corpus.update([Entry(1, ["shared", "hunter2"], bytes([9, 9])), Entry(2, ["shared"], bytes([1, 2]))])
    corpus.update([Entry(pk, None) for pk in corpus.absent_from([2, 3])])
    assert not any(
        getattr(each, "word", None) == "hunter2" for each in gc.get_objects() if issubclass(type(each), array)
    )
    assert np.array_equal(corpus["vector"], [[0, 0], [1, 2]])
