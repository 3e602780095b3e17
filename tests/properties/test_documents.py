import json
from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from memory_site.client.documents import knitr, notebook
from memory_site.client.documents.files import Document
from memory_site.lib.errors import Invalid
from tests.properties.examples import TEXT, made_of, seeded

PIECES = ["```", "`", "{ai", "{r}", "}", "\n", "\n", " ", "#| ", "label", ": ", "=", ",", "'", "> ", "x", "é", "-->"]
PIECES += ["# prompt:", "<!-- memory-site: ", "<!-- /memory-site -->", "```{ai}\n", "\n```\n", "[", "%%"]
JSON = st.recursive(
    st.sampled_from([None, 1, "ai", ["ai"]]) | TEXT,
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["cells", "metadata", "tags", "source"]), inner),
)


@seeded(500)
@given(made_of(*PIECES), JSON)
def test_any_document_is_read_or_refused(text, value):
    for reader, content in [(knitr, text), (notebook, json.dumps(value)), (notebook, json.dumps({"cells": [value]}))]:
        with suppress(Invalid):
            assert all(0 <= start < end <= len(content) for start, end in (each.span for each in reader.find(content)))


@seeded(300)
@given(
    made_of(*PIECES), st.sampled_from(["code", "prose"]), st.sampled_from(["", "    "]), st.sampled_from(["\n", "\r\n"])
)
def test_saveback_holds_exactly_the_answer_and_touches_nothing_else(tmp_path, text, form, indent, newline):
    before, after = f"Before{newline}", f"{newline}```{{ai}}{newline}Next.{newline}```"
    path = tmp_path / "a.qmd"
    path.write_bytes(
        (before + newline.join(indent + line for line in ["```{ai a}", "`r 1` -->", "```"]) + after).encode()
    )
    document = Document(path)
    approval = {"form": form, "text": (text + "x").strip("\n"), "language": "", "revision": 1, "digest": "d"}
    saved = document.as_saved(chunk := document.chunks[0], approval)
    path.write_bytes(raw := document.with_replaced([(chunk, document.replacement(chunk, saved))]))
    first, second = Document(path).chunks
    assert (first.saved, first.label, first.prompt, first.is_edited, second.prompt) == (
        saved,
        "a",
        chunk.prompt,
        False,
        "Next.",
    )
    assert raw.decode().startswith(before) and raw.decode().endswith(after)
