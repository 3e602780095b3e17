"""Runs inside mem0's environment: reads a job on standard input and prints its result."""

import json
import sys
import tempfile
import uuid
from functools import cache
from pathlib import Path

import numpy as np
from fastembed.sparse.bm25 import Bm25
from mem0 import Memory
from mem0.utils.lemmatization import lemmatize_for_bm25
from spacy.lang.en.stop_words import STOP_WORDS

from memory_site.lib.search.embedding import Model
from tests.benchmarks.measure import batches, median_ms, seconds

MODEL = Model("Xenova/all-MiniLM-L6-v2")
TIMED_ADDS = 1_000


def unit(raw):
    vector = np.frombuffer(raw, np.int8).astype(float)
    return (vector / np.linalg.norm(vector)).tolist()


class SameEmbedder:
    def embed(self, text, memory_action=None):
        return unit(MODEL.embed(text))

    def embed_batch(self, texts, memory_action=None):
        return [unit(raw) for raw in MODEL.embed_all(texts)]


def new_memory():
    folder, name = Path(tempfile.mkdtemp(dir=SCRATCH.name)), f"m{uuid.uuid4().hex[:8]}"
    own = {"qdrant": {"path": str(folder / "store")}, "pgvector": {"connection_string": REQUEST["url"], "hnsw": True}}
    store = {"collection_name": name, "embedding_model_dims": 384, **own[REQUEST["store"]]}
    config = {
        "vector_store": {"provider": REQUEST["store"], "config": store},
        "history_db_path": str(folder / "history"),
    }
    memory = Memory.from_config(config)
    memory.embedding_model = SameEmbedder()
    (folder / "english.txt").write_text("\n".join(STOP_WORDS))
    memory.vector_store._bm25_encoder = Bm25("Qdrant/bm25", specific_model_path=str(folder))
    return memory


def add(memory, text):
    return memory.add(text, user_id="u", infer=False)["results"][0]["id"]


def search(memory, query):
    return memory.search(query, filters={"user_id": "u"}, top_k=10, threshold=0)["results"]


def rank(collections):
    """For each collection and query, the positions and scores of the top ten texts."""
    ranked = []
    for texts, queries in collections:
        memory = new_memory()
        positions = {add(memory, text): position for position, text in enumerate(texts)}
        ranked.append([[(positions[hit["id"]], hit["score"]) for hit in search(memory, query)] for query in queries])
    return ranked


def speed(texts, queries, sizes):
    memory, loaded = new_memory(), TIMED_ADDS
    result = {"load": TIMED_ADDS / seconds(lambda: [add(memory, text) for text in texts[:TIMED_ADDS]])}
    for size in sizes if REQUEST["store"] == "pgvector" else sizes[:1]:  # the default store scans everything
        fill(memory, texts[loaded:size])
        loaded, result[str(size)] = size, median_ms(lambda query: search(memory, query), queries)
    return result


def fill(memory, texts):
    """Store what `add` would, but in bulk, as adding one by one would take a quarter of an hour."""
    store, lemmatize = memory.vector_store, cache(lemmatize_for_bm25)
    rebuild = []
    if REQUEST["store"] == "pgvector":
        with store._get_cursor(commit=True) as cursor:
            cursor.execute("SELECT indexname, indexdef FROM pg_indexes WHERE indexdef LIKE '%USING hnsw%'")
            for name, definition in cursor.fetchall():
                cursor.execute(f"DROP INDEX {name}")
                rebuild += [definition, "ANALYZE"]
    for batch in batches(texts):
        payloads = []
        for text in batch:
            sentence, _, case = text.rpartition(" See case ")
            payloads.append(
                {"data": text, "user_id": "u", "text_lemmatized": f"{lemmatize(sentence)} case {case[:-1]}"}
            )
        ids = [str(uuid.uuid4()) for _ in batch]
        store.insert(vectors=memory.embedding_model.embed_batch(batch), ids=ids, payloads=payloads)
    for statement in rebuild:
        with store._get_cursor(commit=True) as cursor:
            cursor.execute(statement)


REQUEST = json.load(sys.stdin)
with (SCRATCH := tempfile.TemporaryDirectory()):
    print(json.dumps({"rank": rank, "speed": speed}[REQUEST["job"]](**REQUEST["arguments"])))
