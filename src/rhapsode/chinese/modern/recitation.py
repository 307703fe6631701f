"""A Bloom filter of the training lines, so that none is recited. It holds no text."""

import hashlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save

from rhapsode.chinese.modern.companions import read_companion
from rhapsode.chinese.modern.tokens import han_only

FILE = "lines.safetensors"
FORMAT = 1
SPAN = 10
SHORTEST_RECITAL = 5
"""A shorter line is anyone's."""
_BITS_A_KEY = 14
_HASHES = 8


class LineFilter:
    """One table of bits for each run of training, since a full table can take no more."""

    def __init__(self, tables: Sequence[NDArray[np.uint8]] = ()) -> None:
        self._tables = tables

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls([bits for _, bits in sorted(read_companion(folder / FILE, FORMAT).items())])

    def adding(self, keys: Collection[str]) -> Self:
        if self._tables:
            keys = [key for key, held in zip(keys, self.holds(keys), strict=True) if not held]
        bits = np.zeros(8 * (1024 + len(keys) * _BITS_A_KEY // 8), bool)
        bits[_hashes(keys) % np.uint32(len(bits))] = True
        return type(self)([*self._tables, np.packbits(bits, bitorder="little")])

    def to_bytes(self) -> bytes:
        tables = {f"bits{number or ''}": bits for number, bits in enumerate(self._tables)}
        return save(tables, {"format": str(FORMAT)})

    def recites(self, line: str, addition: str) -> bool:
        """Whether this addition completes a training line's opening, or a voice's line."""
        keys = [*_new_spans(line, addition), *_new_spans(han_only(line), han_only(addition))]
        if len(whole := han_only(line + addition)) >= SHORTEST_RECITAL and han_only(addition):
            keys.append(_run("", whole))
        return bool(keys) and any(self.holds(keys))

    def continues(self, previous: str, line: str) -> bool:
        """Whether these two lines stand together in a poem of the model's voice."""
        return self.holds([_run(previous, line)])[0]

    def holds(self, keys: Iterable[str]) -> list[bool]:
        hashes = _hashes(keys)
        found = np.zeros(len(hashes), bool)
        for bits in self._tables:
            places = hashes % np.uint32(8 * len(bits))
            found |= (bits[places >> 3] >> (places & 7) & 1).all(axis=1)
        return list(map(bool, found))


def openings(texts: Iterable[str]) -> set[str]:
    """The first ten characters of each line, with and without its punctuation."""
    lines = (line for text in texts for line in text.split("\n"))
    spellings = (form for line in lines for form in (line, han_only(line)))
    return {form[:SPAN] for form in spellings if len(form) >= SPAN}


def runs(texts: Iterable[str]) -> set[str]:
    """Each whole line, and each two in a row, for poems of lines too short to have an opening."""
    poems = [text.split("\n") for text in texts]
    pairs = {_run(*pair) for lines in poems for pair in pairwise(filter(None, lines))}
    return pairs | {_run("", line) for lines in poems for line in lines}


def _run(first: str, second: str) -> str:
    return f"{han_only(first)}\n{han_only(second)}"


def _new_spans(old: str, addition: str) -> Iterator[str]:
    text = old + addition
    return (text[end - SPAN : end] for end in range(max(SPAN, len(old) + 1), len(text) + 1))


def _hashes(keys: Iterable[str]) -> NDArray[np.uint32]:
    digests = (hashlib.blake2b(key.encode(), digest_size=4 * _HASHES).digest() for key in keys)
    return np.frombuffer(b"".join(digests), "<u4").reshape(-1, _HASHES)
