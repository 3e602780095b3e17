"""Turns text into vectors with an ONNX sentence-embedding model."""

import logging
import os
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

# Both libraries read these on import, and report usage unless they are set.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

logger = logging.getLogger(__name__)

WEIGHTS = ["onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx"]
MAX_TOKENS = 256
MAX_CHARS = MAX_TOKENS * 16
LOAD_WAIT_SECONDS = 20
RETRY_SECONDS = 60


class Model:
    def __init__(self, name: str) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a batch is spread over the cores text by text
        self.name = name
        self._session = onnxruntime.InferenceSession(_find(name, WEIGHTS), options, ["CPUExecutionProvider"])
        self._inputs = [entry.name for entry in self._session.get_inputs()]
        self._tokenizer = Tokenizer.from_file(_find(name, ["tokenizer.json"])).compile()
        self._truncation = Truncation(max_length=MAX_TOKENS)

    def embed(self, text: str) -> bytes:
        """Return the mean of the token vectors, as signed bytes. Only its direction matters."""
        encoding = self._tokenizer.encode(text[:MAX_CHARS], padding=None, truncation=self._truncation)
        ids = np.array([encoding.ids], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vector = self._session.run(None, {name: feed[name] for name in self._inputs})[0][0].sum(axis=0)
        return np.rint(vector * (127 / np.abs(vector).max())).astype(np.int8).tobytes()

    def embed_all(self, texts: Sequence[str]) -> list[bytes]:
        """Embed one text per run: in a padded batch, a quantized model's vectors depend on their neighbours."""
        if len(texts) < 4:
            return [self.embed(text) for text in texts]
        with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
            return list(pool.map(self.embed, texts))


class Loader:
    """Loads a model in the background, so a slow or missing hub never stops a write."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._model: Model | None = None
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self._started = 0.0

    def get(self, *, patient: bool = False) -> Model | None:
        if self._model is None:
            with self._lock:
                idle = self._thread is None or not self._thread.is_alive()
                if self._thread is None or (idle and time.monotonic() > self._started + RETRY_SECONDS):
                    self._started = time.monotonic()
                    self._thread = threading.Thread(target=self._load, daemon=True)
                    self._thread.start()
            self._thread.join(None if patient else max(0, self._started + LOAD_WAIT_SECONDS - time.monotonic()))
        return self._model

    def _load(self) -> None:
        try:
            self._model = Model(self.name)
        except Exception as error:
            logger.warning("Search is by keyword only: cannot load the model %s: %s", self.name, error)


def _find(model: str, files: list[str]) -> str:
    """Return the first of the files that the model has: in its folder, in the hub's cache, or on the hub."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.errors import RemoteEntryNotFoundError

    folder = Path(model).expanduser()
    for file in files:
        path = folder / file if folder.is_dir() else try_to_load_from_cache(model, file)
        if isinstance(path, str | Path) and Path(path).is_file():
            return str(path)
    for file in [] if folder.is_dir() else files:
        try:
            return str(hf_hub_download(model, file))
        except RemoteEntryNotFoundError:
            continue
    raise FileNotFoundError(f"it has no {' or '.join(files)}")
