import pytest
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from memory_site.lib.budget import count_tokens


@pytest.fixture(scope="module")
def gpt2():
    """A small vocabulary, which splits text more finely than current models do."""
    return Tokenizer.from_file(hf_hub_download("openai-community/gpt2", "tokenizer.json")).compile()


@pytest.mark.parametrize(
    "text",
    [
        "Reminder emails for overdue tools are sent once a day, at 07:30.",
        "def f(xs):\n    for i, x in enumerate(xs):\n        if x['a_b'] != 0x1F:\n            yield {i: x}\n",
        "数据库连接超时，请检查网络设置。データベース接続 데이터베이스",
        "Größenänderung für Schaltflächen überprüfen. Проверьте подключение.",
        "3f786850e387550fdab836ed7e6dc881de23001b aGVsbG8gd29ybGQhIQ== 👩🏽‍💻",
    ],
)
def test_the_estimate_is_no_lower_than_a_real_count(gpt2, text):
    assert count_tokens(text) >= len(gpt2.encode(text).ids)
