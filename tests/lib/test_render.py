import re
from html import unescape

import pytest

from memory_site.lib.render.code import highlight
from memory_site.lib.render.diff import diff
from memory_site.lib.render.hidden import has_hidden
from memory_site.lib.render.markdown import render_markdown


def on_screen(html):
    return unescape(re.sub(r"<[^>]*>", "", html))


@pytest.mark.parametrize(
    "source",
    [
        "<!-- secret -->",
        "[//]: # (secret)",
        "[text](https://example.com/secret)",
        '[text](/ "secret")',
        "![secret](x.png)",
        "```python secret\nx\n```",
        "| a |\n|---|\n| b | secret |",
        "> " * 30 + "secret",
        "<details><summary></summary>secret</details>",
    ],
)
def test_rendering_hides_nothing_that_a_model_would_read(source):
    html = render_markdown(source)
    assert "secret" in on_screen(html)
    assert not re.search(r"<(a|img|details)\b", html)


@pytest.mark.parametrize("character", "\u202e\u200b\u200d\ufeff\u2066\u00ad\U000e0041\ufe0f\x1b\r\u3164")
@pytest.mark.parametrize("render", [render_markdown, lambda text: highlight(text, "python")])
def test_a_hidden_character_is_shown_by_its_code_point(render, character):
    html = render(f"{character}a{character}b")
    assert character not in html
    assert on_screen(html).count(f"U+{ord(character):04X}") == 2


@pytest.mark.parametrize("text", ["a\r\nb\tc", "👩🏽\u200d💻 ❤\ufe0f", "数据库 été"])
def test_ordinary_text_has_nothing_hidden(text):
    assert not has_hidden(text)


def test_highlighting_keeps_the_text():
    code = "\n\ndef f():\n\treturn '<b>'  # &\n"
    assert on_screen(highlight(code, "python")).removesuffix("\n") == code


def test_a_diff_marks_words_and_folds_what_is_unchanged():
    lines = [f"line {number}" for number in range(20)]
    blocks = diff("\n".join([*lines, "x = <1>"]), "\n".join([*lines, "x = <2>"]))
    assert [block.change for block in blocks] == ["skipped", "same", "removed", "added"]
    assert blocks[-1].html == "x = &lt;<ins>2</ins>&gt;"
