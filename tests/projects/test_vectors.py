from pathlib import Path

import pytest
from huggingface_hub import hf_hub_download

from projects.models import Memory, Message
from projects.search.vectors import model

INVOICES = "Invoices are paid within thirty days."


@pytest.fixture
def model_folder(settings, tmp_path):
    """The default model's files under another name: a different model of equal dimensions."""
    assert model(patient=True)
    for name, file in [("model.onnx", "onnx/model_quantized.onnx"), ("tokenizer.json", "tokenizer.json")]:
        (tmp_path / name).symlink_to(Path(hf_hub_download(settings.EMBEDDING_MODEL, file, local_files_only=True)))
    return str(tmp_path)


def test_a_new_model_reembeds_and_never_mixes(reviewer, settings, model_folder, command):
    reviewer.note(INVOICES)
    reviewer.post("messages/", {"conversation": "c", "role": "user", "content": "Hello."})
    assert reviewer.found("billing deadline") == [INVOICES]
    settings.EMBEDDING_MODEL = model_folder
    assert (reviewer.found("billing deadline"), reviewer.found("invoices")) == ([], [INVOICES])
    assert "Embedded 2 rows" in command("reembed")
    assert reviewer.found("billing deadline") == [INVOICES]
    assert {Memory.objects.get().vector_model, Message.objects.get().vector_model} == {model_folder}


def test_a_server_fills_in_vectors_that_a_write_could_not_make(server, reviewer, settings, tmp_path):
    settings.EMBEDDING_MODEL = str(tmp_path)
    reviewer.note(INVOICES)
    assert Memory.objects.get().vector is None
    api = server.api("fleet", reviewer.key)
    assert any(api.get("search/", q="billing deadline")["results"] for _ in range(20_000))
