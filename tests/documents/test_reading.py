import json
from pathlib import Path

import pytest

from memory_site.client.documents.files import Document
from memory_site.lib.errors import Invalid

SAMPLES = Path(__file__).parents[1] / "data" / "ai-chunks"
EXPECTED = json.loads((SAMPLES / "expected_chunks.json").read_bytes())


def read(folder, name, content):
    (folder / name).write_bytes(content)
    return Document(folder / name)


@pytest.mark.parametrize("name", EXPECTED)
@pytest.mark.parametrize(("start", "newline"), [(b"", b"\n"), (b"\xef\xbb\xbf", b"\r\n"), (b"", b"\r")])
def test_chunks_are_found_as_knitr_finds_them(tmp_path, name, start, newline):
    document = read(tmp_path, name, start + (SAMPLES / name).read_bytes().replace(b"\n", newline))
    expected = [("" if "unnamed" in each["label"] else each["label"], each["prompt"]) for each in EXPECTED[name]]
    assert [(chunk.label, chunk.prompt) for chunk in document.chunks] == expected
    assert document.with_replaced([]) == document.raw


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.Rmd", b"Text\n```{ai}\nPlot it.\n", "line 2 has no closing"),
        ("a.Rmd", b"```{ai}\nPlot it.\n```{r}\n1\n```\n", "line 1 has no closing"),
        ("a.qmd", "```{ai}\nPlot it.\n```".encode("utf-16"), "UTF-8"),
        ("a.qmd", b"```{ai}\n#| label: [\nPlot it.\n```", "not a label"),
        ("a.qmd", b"<!-- memory-site: {} -->\n<!-- /memory-site -->", "line 1 is damaged"),
        ("a.ipynb", b'{"cells": [', "not JSON"),
        ("a.ipynb", b'{"worksheets": []}', "format 4"),
        ("a.txt", b"", "not an .Rmd"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(tmp_path, name, content, cause):
    with pytest.raises(Invalid, match=cause):
        read(tmp_path, name, content)
