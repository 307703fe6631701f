"""The bookkeeping of a tree of texts in one attention cache, for any runtime."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from rhapsode.core.arrays import HOST, Bools, Floats, Ints
from rhapsode.models.protocol import ROOT, Step

_SPARE_SLOTS = 48


@dataclass(frozen=True)
class Batch:
    """T new tokens, for a cache of S slots."""

    tokens: Ints
    positions: Ints
    slots: Ints
    sees: Bools
    """[T, S + T]: the slots, then the new tokens, that each may attend to."""
    rows: Ints
    """The tokens whose next-token distribution is wanted."""


class TreeSession(ABC):
    """A node is a cache slot. Masks, not order, make the tree, so freed slots are reused."""

    device = HOST

    def __init__(self) -> None:
        self._free = np.zeros(0, bool)
        self._paths = np.zeros((0, 0), bool)  # [node, slot]: the node and its ancestors
        self._token_at = np.zeros(0, np.int64)
        self._parent_of = np.zeros(0, np.int64)
        self._readouts: dict[int, Floats] = {}

    @abstractmethod
    def columns(self, tokens: Sequence[int]) -> list[int]: ...

    @abstractmethod
    def _resize(self, capacity: int) -> None: ...

    @abstractmethod
    def _forward(self, batch: Batch) -> tuple[Any, Floats]:
        """Fill the batch's slots.

        Returns log-probabilities for its rows, and [2, T, width]: `Step`'s states and readouts.
        """

    def extend(
        self, parents: Sequence[int], runs: Sequence[Sequence[int]], *, scored: bool = True
    ) -> Step:
        tokens, above, paths = _merge(parents, runs)
        slots = self._allocate(len(tokens))
        old = self._paths[above] & (above != ROOT)[:, None]
        new = np.zeros((len(tokens), len(tokens)), bool)
        for parent, path in zip(parents, map(np.array, paths), strict=True):
            self._parent_of[slots[path]] = parent, *slots[path[:-1]]
            new[path[:, None], path] = np.tri(len(path), dtype=bool)
        sees, ends = np.hstack([old, new]), np.array([path[-1] for path in paths])
        rows = np.arange(len(tokens)) if scored else ends
        log_probs, states = self._forward(Batch(tokens, sees.sum(axis=1) - 1, slots, sees, rows))
        old[:, slots] = new
        self._paths[slots] = old
        self._free[slots], self._token_at[slots] = False, tokens

        inner: list[list[float]] = [[] for _ in runs]
        if scored and (before := [at for path in paths for at in path[:-1]]):
            put, following = self.device.put, [token for run in runs for token in run[1:]]
            columns = np.array(self.columns(following))
            known = columns < log_probs.shape[1]
            picked = self.device.fetch(log_probs[put(np.array(before)), put(columns * known)])
            values = iter(np.where(known, picked, np.nan).tolist())
            inner = [list(islice(values, len(run) - 1)) for run in runs]
        if scored and not np.array_equal(ends, rows):
            log_probs = log_probs[self.device.put(ends)]
        summed = np.einsum("rt,tw->rw", new[ends].astype(np.float32), states[0])
        readouts = states[1] / np.sqrt(np.square(states[1]).mean(axis=1, keepdims=True) + 1e-12)
        self._readouts.update(zip(slots.tolist(), map(np.copy, readouts), strict=True))
        return Step(slots[ends].tolist(), log_probs, self.device, inner, summed, readouts[ends])

    def locate(self, parent: int, run: Sequence[int]) -> tuple[int, int]:
        reached = [parent]  # One text may have been fed more than once.
        for count, token in enumerate(run):
            alike = np.flatnonzero((self._token_at == token) & ~self._free).tolist()
            further = [node for node in alike if self._parent_of[node] in reached]
            if not further:
                return reached[0], count
            reached = further
        return reached[0], len(run)

    def recall(self, parent: int, runs: Sequence[Sequence[int]]) -> Floats:
        nodes, counts = map(list, zip(*(self.locate(parent, run) for run in runs), strict=True))
        if unread := [at for at, run in enumerate(runs) if counts[at] < len(run)]:
            rests = [runs[at][counts[at] :] for at in unread]
            step = self.extend([nodes[at] for at in unread], rests, scored=False)
            for at, node in zip(unread, step.nodes, strict=True):
                nodes[at] = node
        return np.array([self._readouts[node] for node in nodes])

    def retain(self, nodes: Sequence[int]) -> None:
        self._free[:] = ~self._paths[[node for node in nodes if node != ROOT]].any(axis=0)

    def _hold_prefix(self, length: int, spare: int) -> None:
        """Make the first slots one text, whose keys and values the caller supplies."""
        self._grow(length + spare)
        self._paths[:length, :length] = np.tri(length, dtype=bool)
        self._free[:length] = False

    def _allocate(self, count: int) -> Ints:
        lacking = count - int(self._free.sum())
        if lacking > 0:
            self._grow(lacking + max(_SPARE_SLOTS, len(self._free) // 8))
        return np.flatnonzero(self._free)[:count]

    def _grow(self, more: int) -> None:
        self._free = np.pad(self._free, (0, more), constant_values=True)
        self._paths = np.pad(self._paths, (0, more))
        self._token_at = np.pad(self._token_at, (0, more), constant_values=-1)
        self._parent_of = np.pad(self._parent_of, (0, more))
        self._resize(len(self._free))


def _merge(
    parents: Sequence[int], runs: Sequence[Sequence[int]]
) -> tuple[Ints, Ints, list[list[int]]]:
    """Runs that start alike share tokens. Returns the tokens, their runs' parents, and each run's
    places among them.
    """
    places: dict[tuple[int, int, int], int] = {}
    paths = []
    for parent, run in zip(parents, runs, strict=True):
        path = [-1]
        for token in run:
            path.append(places.setdefault((parent, path[-1], token), len(places)))
        paths.append(path[1:])
    above, _, tokens = np.array(list(places), np.int64).T
    return np.ascontiguousarray(tokens), above, paths
