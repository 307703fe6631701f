"""From passages to batches: sliding windows, title-less replicas and packed rows."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from rhapsode.chinese.modern.tokens import PoemCodec
from rhapsode.core.arrays import Ints
from rhapsode.training.corpus import Passage, Voiced
from rhapsode.training.presets import Preset

IGNORED = -100
_ENCODED_AT_ONCE = 2000
_REHEARSED = 0.25
"""Beside a voice, each pass reads other poems of this share of its length, to keep them in mind."""


@dataclass(frozen=True)
class Window:
    tokens: Ints
    """Each token but the last is an input, and the next one is its target."""
    known: int
    """How many of the targets an earlier window has covered."""


def encoded(codec: PoemCodec, passages: Sequence[Passage]) -> Iterator[tuple[list[int], list[int]]]:
    """Each passage's title and text."""
    for start in range(0, len(passages), _ENCODED_AT_ONCE):
        some = passages[start : start + _ENCODED_AT_ONCE]
        titles, texts = codec.encode([p.title for p in some]), codec.encode([p.text for p in some])
        yield from zip(titles, texts, strict=True)


def slide(tokens: Ints, context: int, stride: int) -> Iterator[Window]:
    """Windows of `context` inputs at most, in which every target is new exactly once."""
    start = 0
    yield Window(tokens[: context + 1], 0)
    while start + context + 1 < len(tokens):
        start += stride
        yield Window(tokens[start : start + context + 1], context - stride)


def pack(windows: Iterable[Window], context: int) -> list[list[Window]]:
    """Best fit, longest first, so that hardly any of a row is padding."""
    rows: list[list[Window]] = []
    with_room: dict[int, list[list[Window]]] = defaultdict(list)
    for window in sorted(windows, key=lambda window: -len(window.tokens)):
        length = len(window.tokens) - 1
        room = next((room for room in range(length, context) if with_room[room]), context)
        if room == context:
            rows.append([])
            with_room[context].append(rows[-1])
        row = with_room[room].pop()
        row.append(window)
        with_room[room - length].append(row)
    return rows


def collate(rows: Sequence[Sequence[Window]], context: int) -> Ints:
    """[3, rows, context]: inputs, targets, and positions, which restart at each window."""
    batch = np.zeros((3, len(rows), context), np.int64)
    inputs, targets, positions = batch
    targets[:] = IGNORED
    for number, row in enumerate(rows):
        start = 0
        for window in row:
            end = start + len(window.tokens) - 1
            inputs[number, start:end] = window.tokens[:-1]
            targets[number, start + window.known : end] = window.tokens[1 + window.known :]
            positions[number, start:end] = np.arange(end - start)
            start = end
    return batch


class Dataset:
    """Rows in an order that depends only on the seed, so that a run can be resumed."""

    def __init__(
        self, passages: Sequence[Passage], codec: PoemCodec, preset: Preset, untitled: float
    ) -> None:
        self._preset = preset
        self._untitled = untitled
        self._texts: list[Ints] = []
        self._title_lengths: list[int] = []
        self._voiced = np.array([isinstance(passage, Voiced) for passage in passages])
        for (title, text), voiced in zip(encoded(codec, passages), self._voiced, strict=True):
            heading = codec.heading(title, bool(voiced))
            self._texts.append(np.array(heading + codec.body(text), np.int64))
            self._title_lengths.append(0 if voiced else len(heading) - 1)

    def counts(self, vocabulary: int) -> Ints:
        return np.bincount(np.concatenate(self._texts), minlength=vocabulary)

    def rows(self, seed: int, epoch: int) -> list[list[Window]]:
        chance = np.random.default_rng([seed, epoch])
        read = self._read(chance)
        texts = [self._texts[n] for n in read] + [
            self._texts[n][self._title_lengths[n] :]
            for n in read
            if self._title_lengths[n] and chance.random() < self._untitled
        ]
        context, stride = self._preset.context, self._preset.stride
        shuffled = (texts[index] for index in chance.permutation(len(texts)))
        rows = pack((part for text in shuffled for part in slide(text, context, stride)), context)
        return [rows[index] for index in chance.permutation(len(rows))]

    def _read(self, chance: np.random.Generator) -> Ints:
        """The passages of one pass."""
        if not self._voiced.any():
            return np.arange(len(self._texts))
        lengths = np.array([len(text) for text in self._texts])
        others = chance.permutation(np.flatnonzero(~self._voiced))
        fit = lengths[others].cumsum().searchsorted(_REHEARSED * lengths[self._voiced].sum())
        return np.concatenate([np.flatnonzero(self._voiced), others[: fit + 1]])

    def stream(self, seed: int, skip: int) -> Iterator[list[Window]]:
        """Pass after pass without end, leaving out the first `skip` rows."""
        epoch = 0
        while True:
            rows = self.rows(seed, epoch)
            yield from rows[skip:]
            skip = max(0, skip - len(rows))
            epoch += 1
