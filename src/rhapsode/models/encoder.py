"""Sentence embeddings, which stand in for Hafez's word2vec and take any phrase."""

import shutil
from collections.abc import Sequence
from concurrent.futures import Future
from functools import lru_cache
from pathlib import Path

import numpy as np
from onnxruntime import InferenceSession
from tokenizers import Tokenizer

from rhapsode.core.arrays import Floats
from rhapsode.core.home import cached
from rhapsode.models.cores import open_meanwhile
from rhapsode.models.hub import download
from rhapsode.models.tokenizer import read_tokenizer

_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_FILES = {"tokenizer.json": "tokenizer.json", "onnx/model.onnx": "model.onnx"}


class Encoder:
    def __init__(self) -> None:
        self._tokenizer, self._graph = _load(cached("encoder-v1", _fetch))

    def lengths(self, texts: Sequence[str]) -> list[int]:
        return [sum(self._tokenizer.encode(text).attention_mask) for text in texts]

    def embed(self, texts: Sequence[str]) -> Floats:
        """[texts, 384], each of unit length."""
        encodings = self._tokenizer.encode_batch(list(texts))
        ids = np.array([encoding.ids for encoding in encodings], np.int64)
        mask = np.array([encoding.attention_mask for encoding in encodings], np.int64)
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        pooled = (self._graph.result().run(None, inputs)[0] * mask[:, :, None]).sum(axis=1)
        return np.asarray(pooled / np.linalg.norm(pooled, axis=1, keepdims=True), np.float32)


@lru_cache(maxsize=1)
def _load(folder: Path) -> tuple[Tokenizer, Future[InferenceSession]]:
    """Shared, as the writer and the rhyme finder would otherwise each hold a copy."""
    tokenizer = read_tokenizer(folder)
    tokenizer.enable_padding()
    tokenizer.enable_truncation(256)
    return tokenizer, open_meanwhile(folder / "model.onnx")


def _fetch(target: Path) -> None:
    source = download(_REPOSITORY, list(_FILES), lambda at: all((at / f).exists() for f in _FILES))
    for name, local in _FILES.items():
        shutil.copyfile(source / name, target / local)
