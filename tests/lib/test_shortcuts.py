"""Each shortcut gives what the plain way would."""

import numpy as np
import pytest
from django.contrib.auth.models import User
from django.db.models import Q

from memory_site.lib.api.serializers import cached_serializer, validated
from memory_site.lib.errors import Invalid
from memory_site.lib.raw_select import raw_in_bulk
from memory_site.lib.search.corpus import Corpus, Entry
from projects.api.authentication import actor_for
from projects.inputs import MEMORY_INPUTS
from projects.models import Key, Memory, Message, Project
from reviews.actions.submit import run_of
from reviews.loading import first_with_latest
from reviews.models import Chunk


def fields(row):
    values = {
        field.attname: getattr(row, field.attname) for field in row._meta.concrete_fields if field.name != "vector"
    }
    return {name: (type(value), value) for name, value in values.items()}


@pytest.mark.parametrize("model", [Memory, Message])
def test_rows_read_by_hand_are_those_that_the_orm_reads(reviewer, model):
    old = reviewer.note("One.", pinned=True, expires_at="2999-01-01T00:00:00.123456Z")
    reviewer.post("snippets/", {"code": "f()", "tags": ["é", "b"], "supersedes": old["id"]})
    reviewer.post("messages/", {"conversation": "c", "role": "user", "content": "Hi.", "metadata": {"a": [1, 2.5]}})
    expected = model.objects.in_bulk()
    found = raw_in_bulk(model, [*expected, 10**9])
    assert expected and {pk: fields(row) for pk, row in found.items()} == {
        pk: fields(row) for pk, row in expected.items()
    }
    assert all(row.get_deferred_fields() == {"vector"} and not row._state.adding for row in found.values())


def test_a_key_is_read_with_its_project_and_any_member(reviewer, agent):
    person, bot = actor_for(reviewer.key).key, actor_for(agent.key).key
    assert fields(person) == fields(Key.objects.get(pk=person.pk)) and bot.member is None
    assert fields(person.project) == fields(Project.objects.get())
    assert fields(person.member.user) == fields(User.objects.get(username="rui"))


@pytest.mark.parametrize("order", ["id", "-id"])
def test_a_chunk_is_read_with_its_latest_revision_and_any_run(agent, order, django_assert_num_queries):
    agent.submit("a", artifact={"b": 1, "a": 1e16})
    agent.submit("b")
    chunks = Chunk.objects.filter(~Q(label="100%")).order_by(order)
    expected = chunks.select_related("latest__run").first()
    with django_assert_num_queries(1):
        found = first_with_latest(chunks)
        assert fields(found) == fields(expected) and fields(found.latest) == fields(expected.latest)
        assert fields(found.latest.run) == fields(expected.latest.run) if order == "id" else not run_of(found.latest)
    assert first_with_latest(chunks.filter(key="none")) is None


def test_the_scan_gives_the_cosines_that_numpy_does():
    vectors = np.random.default_rng(0).integers(-127, 128, (50, 384), np.int8)
    vectors[0], vectors[1] = 127, -127  # the largest sums
    corpus = Corpus({})
    corpus.update([Entry(pk, ["word"], vector.tobytes()) for pk, vector in enumerate(vectors)])
    units = vectors / np.linalg.norm(vectors.astype(float), axis=1, keepdims=True)
    assert np.allclose(corpus.similarity(vectors[0].tobytes()), units @ units[0], atol=1e-5)


def test_a_cached_serializer_carries_nothing_from_one_use_to_the_next():
    serializer = MEMORY_INPUTS["snippet"]
    validated(serializer, {"code": "f()", "tags": ["a"]})["tags"].append("b")
    assert validated(serializer, {"language": "r"}, partial=True) == {"language": "r"}
    with pytest.raises(Invalid, match="required"):
        validated(serializer, {"language": "r"})
    assert validated(serializer, {"code": "g()"}) == serializer().run_validation({"code": "g()"})
    assert cached_serializer(serializer) is cached_serializer(serializer)
