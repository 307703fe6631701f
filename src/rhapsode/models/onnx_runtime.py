"""The default runtime: a converted Llama or Qwen2 model on ONNX Runtime."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from onnxruntime import OrtValue

from rhapsode.core.arrays import HOST, Floats
from rhapsode.core.home import cached
from rhapsode.models.cores import open_meanwhile
from rhapsode.models.protocol import ROOT, Session
from rhapsode.models.shape import Shape, cache_names
from rhapsode.models.tokenizer import read_tokenizer
from rhapsode.models.tree import Batch, TreeSession

_MASKED = np.float32(-1e9)
_ROOM_AFTER_PREFIX = 112


class OnnxModel:
    device = HOST

    def __init__(self, name: str, folder: Path) -> None:
        self.name = name
        self.graph = open_meanwhile(folder / "model.onnx")
        self.shape = Shape(**json.loads((folder / "shape.json").read_text()))
        self.context = self.shape.context
        self.tokenizer = read_tokenizer(folder)
        self.embeddings = np.load(folder / "embeddings.npy", mmap_mode="r")
        untied = folder / "head.npy"
        self.head = np.load(untied, mmap_mode="r") if untied.exists() else self.embeddings
        self.kept = np.load(folder / "kept.npy")
        self._cache_name = folder.name
        self._prefixes: dict[tuple[int, ...], Floats] = {}

    def session(self, extra_tokens: Sequence[int] = ()) -> "OnnxSession":
        return OnnxSession(self, extra_tokens)

    def primed(
        self, prefix: Sequence[int], extra_tokens: Sequence[int] = ()
    ) -> tuple[Session, int]:
        key = tuple(prefix)
        if key not in self._prefixes:
            digest = hashlib.sha256(repr(key).encode()).hexdigest()[:12]
            folder = cached(f"{self._cache_name}-prefix-{digest}", lambda to: self._prime(key, to))
            self._prefixes[key] = np.load(folder / "prefix.npy", mmap_mode="r")
        session = self.session(extra_tokens)
        session.restore(self._prefixes[key])
        return session, len(prefix) - 1

    def _prime(self, prefix: Sequence[int], folder: Path) -> None:
        session = self.session()
        session.extend([ROOT], [prefix], scored=False)
        np.save(folder / "prefix.npy", session.cache[:, :, : len(prefix) + 1])


class OnnxSession(TreeSession):
    """The cache holds the live slots side by side, so attention never reads a freed one.

    Its first place is a blank: with nothing before them, the runtime would ignore the positions.
    """

    def __init__(self, model: OnnxModel, extra_tokens: Sequence[int]) -> None:
        super().__init__()
        self._model, self._graph = model, model.graph.result()
        shape = model.shape
        extra = np.setdiff1d(np.array(extra_tokens, np.int64), model.kept)
        self._extra_head = np.ascontiguousarray(model.head[extra].T, np.float32)
        tokens = np.concatenate([model.kept, extra])
        # A token without a column gets one past the end, so that using it fails loudly.
        self._columns = np.full(len(model.head), len(tokens))
        self._columns[tokens] = np.arange(len(tokens))
        self.cache = np.zeros((2 * shape.layers, shape.kv_heads, 1, shape.padded_head), np.float32)
        self._held = np.zeros(0, np.int64)  # The slot at each place after the blank.

    def columns(self, tokens: Sequence[int]) -> list[int]:
        columns: list[int] = self._columns[np.asarray(tokens, np.int64)].tolist()
        return columns

    def restore(self, cache: Floats) -> None:
        self.cache, self._held = cache, np.arange(cache.shape[2] - 1)
        self._hold_prefix(len(self._held), _ROOM_AFTER_PREFIX)

    def _resize(self, capacity: int) -> None:
        shape, used = self._model.shape, len(self._held) + 1
        larger = np.zeros((*self.cache.shape[:2], capacity + 1, shape.padded_head), np.float32)
        larger[:, :, :used] = self.cache[:, :, :used]
        self.cache, self._binding = larger, self._graph.io_binding()
        for name, part in zip(cache_names(shape), larger, strict=True):
            shared = OrtValue.ortvalue_from_numpy(part[None])
            self._binding.bind_ortvalue_input(name, shared)
            self._binding.bind_ortvalue_output(f"new_{name}", shared)
        speeds = shape.rope_theta ** -(np.arange(0, shape.padded_head, 2) / shape.head_width)
        angles = np.arange(capacity + 1)[:, None] * speeds
        self._turns = {"cos": np.cos(angles).astype("f"), "sin": np.sin(angles).astype("f")}

    def _close_gaps(self) -> None:
        freed = self._free[self._held]
        live = len(freed) - int(freed.sum())
        gaps, movers = np.flatnonzero(freed[:live]), live + np.flatnonzero(~freed[live:])
        self.cache[:, :, gaps + 1] = self.cache[:, :, movers + 1]
        self._held[gaps] = self._held[movers]
        self._held = self._held[:live]

    def _forward(self, batch: Batch) -> tuple[Floats, Floats]:
        self._close_gaps()
        count, binding = len(batch.tokens), self._binding
        sees = np.hstack([np.zeros((count, 1), bool), batch.sees[:, self._held]])
        sees = np.hstack([sees, batch.sees[:, -count:]])
        inputs = {
            "embeddings": self._model.embeddings[batch.tokens[None]].astype(np.float32),
            "positions": batch.positions[None],
            "mask": np.ascontiguousarray(~sees[None, None] * _MASKED),
            "extra_head": self._extra_head,
            "rows": batch.rows,
            "last": np.array([sees.shape[1] - 1], np.int32),
            "total": np.array(sees.shape[1], np.int32),
            **self._turns,
        }
        for name, value in inputs.items():
            binding.bind_cpu_input(name, value)
        binding.bind_output("log_probs")
        binding.bind_output("states")
        self._graph.run_with_iobinding(binding)
        self._held = np.concatenate([self._held, batch.slots])
        outputs = binding.get_outputs()
        return outputs[-2].numpy()[0].copy(), outputs[-1].numpy().copy()
