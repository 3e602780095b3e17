"""BM25 over an in-memory tantivy index."""

import math
from collections.abc import Iterable

import numpy as np
import regex
import tantivy
from numpy.typing import NDArray

from memory_site.lib.text import fold

MOST_TERMS = 64
MOST_CHARS = 100_000
_WRITER_BYTES = 50_000_000

_COMPOUND = regex.compile(r"\b(?=\w*?(?:[a-z0-9][A-Z]|[A-Z][A-Z][a-z]{2}|[^\W_]_+[^\W_]))\w{3,64}\b")
_HINT_OF_COMPOUND = regex.compile(r"_|\w[A-Z]")
_PARTS = regex.compile(r"_+|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}ー]+")

_analyzer = (
    tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.regex(r"[\p{L}\p{N}\p{M}]+(?:\+\+|#)?"))
    .filter(tantivy.Filter.remove_long(130))
    .filter(tantivy.Filter.stopword("english"))
    .filter(tantivy.Filter.stemmer("english"))
    .build()
)
_builder = tantivy.SchemaBuilder()
_builder.add_unsigned_field("slot", indexed=True, fast=True)
_builder.add_text_field("text", tokenizer_name="words", index_option="freq")
_schema = _builder.build()


def terms(text: str) -> list[str]:
    """The distinct words of a query, as the index spells them."""
    return list(dict.fromkeys(_analyzer.analyze(_spell_out(text))))[:MOST_TERMS]


def _spell_out(text: str) -> str:
    """`readCsv` and `read_csv` both become `readcsv read csv`; unspaced scripts become pairs."""
    text = text[:MOST_CHARS]
    if _HINT_OF_COMPOUND.search(text):
        text = _COMPOUND.sub(_whole_and_parts, text)
    text = fold(text)
    return text if text.isascii() else _UNSPACED.sub(_singles_and_pairs, text)


def _whole_and_parts(found: regex.Match[str]) -> str:
    parts = _PARTS.split(found[0])
    return " ".join(["".join(parts), *parts])


def _singles_and_pairs(found: regex.Match[str]) -> str:
    run = found[0]
    return " ".join(["", *run, *map(str.__add__, run, run[1:]), ""])


class KeywordIndex:
    def __init__(self) -> None:
        self._index = tantivy.Index(_schema)
        self._index.register_tokenizer("words", _analyzer)
        self._index.config_reader("manual")  # the default reload can lag a commit by 100 ms
        self._searcher = self._index.searcher()

    def update(self, *, remove: Iterable[int], add: Iterable[tuple[int, str]]) -> None:
        # An open writer holds threads, so each update has its own.
        writer = self._index.writer(_WRITER_BYTES, 1)
        for slot in remove:
            writer.delete_documents_by_query(tantivy.Query.term_query(_schema, "slot", slot))
        for slot, text in add:
            document = tantivy.Document()
            document.add_unsigned("slot", slot)
            document.add_text("text", _spell_out(text))
            writer.add_document(document)
        writer.commit()
        writer.wait_merging_threads()
        self._index.reload()
        self._searcher = self._index.searcher()

    def search(self, words: list[str], limit: int) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
        """The best slots and their BM25 scores. Words are matched as text, never as query syntax."""
        clauses = [(tantivy.Occur.Should, tantivy.Query.term_query(_schema, "text", word, "freq")) for word in words]
        hits = self._searcher.search(tantivy.Query.boolean_query(clauses), limit, count=False).hits
        slots = self._searcher.fast_field_values("slot", [address for _, address in hits])
        return np.array(slots, dtype=np.intp), np.array([score for score, _ in hits], dtype=np.float32)

    def full_score(self, words: list[str]) -> float:
        """The score of a text of average length that has each word once."""
        total = self._searcher.num_docs
        counts = (min(max(self._searcher.doc_freq("text", word), 1), total) for word in words)
        return sum(math.log(1 + (total - count + 0.5) / (count + 0.5)) for count in counts)
