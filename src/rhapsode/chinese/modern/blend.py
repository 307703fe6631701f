"""Adds to a small network what it is worst at remembering: set phrases, and the poem so far.

Each earlier token of the poem votes for itself, and each word that followed the last one or two
tokens in training votes for itself. A vote's weight is log-linear in a few features. The weights
are added to the network's probabilities, and the sum is renormalised.
"""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from rhapsode.chinese.modern.companions import read_companion
from rhapsode.chinese.modern.tokens import PoemCodec
from rhapsode.core.arrays import Floats, Ints

FILE = "blend.safetensors"
VOICE_FILE = "voice.safetensors"
"""The blend for the poems of `train --voice`. A model has a voice if it has this file."""
FORMAT = 1
ORDERS = (2, 3)
COUNT_SCALE = 16
"""A count is stored in one byte, as its logarithm times this."""
KINDS, FEATURES = 5, 12
"""Kinds of vote: an echo whose context matches for 0, 1, or 2 or more tokens; a pair; a triple."""
_ECHOES = KINDS - len(ORDERS)
_MEMORY = 512


class Votes(NamedTuple):
    kind: int
    tokens: Ints
    features: Floats
    """[features, votes]; a kind may use only the first few."""


class Blend:
    def __init__(self, tensors: Mapping[str, NDArray[Any]], codec: PoemCodec) -> None:
        self.tensors = dict(tensors)
        self._codec = codec
        self._rarity = tensors["rarity"]

    @classmethod
    def load(cls, folder: Path, codec: PoemCodec, voiced: bool = False) -> Self:
        return cls(read_companion(folder / (VOICE_FILE if voiced else FILE), FORMAT), codec)

    def __call__(self, history: Sequence[int], log_probs: Floats, echo: float = 1.0) -> Floats:
        """The next token's log-probabilities, from the network's. `echo` scales the echoes."""
        mass = np.exp(log_probs)
        for kind, tokens, features in self.votes(history, log_probs, echoes=echo > 0):
            weights = np.exp(self.tensors["weights"][kind, : len(features)] @ features)
            np.add.at(mass, tokens, weights * np.float32(echo) if kind < _ECHOES else weights)
        blended: Floats = np.log(mass + np.float32(1e-30)) - np.log(mass.sum())
        return blended

    def votes(
        self, history: Sequence[int], log_probs: Floats, echoes: bool = True
    ) -> Iterator[Votes]:
        if echoes:
            yield from self._echoes(np.array([-1, -1, -1, *history[-_MEMORY:]]), log_probs)
        for kind, order in enumerate(ORDERS, _ECHOES):
            if len(history) >= order - 1 and (found := self._followers(history, order, log_probs)):
                yield Votes(kind, *found)

    def log_count(self, phrase: Sequence[int]) -> float:
        """Of two or three tokens in training; 0 for one seen less than twice."""
        order = len(phrase)
        if not (found := self._find(phrase[:-1], order)):
            return 0.0
        matches = self.tensors[f"words{order}"][found[1]] == phrase[-1]
        return float(self.tensors[f"counts{order}"][found[1]][matches].sum()) / COUNT_SCALE

    def _echoes(self, padded: Ints, log_probs: Floats) -> Iterator[Votes]:
        tokens = padded[3:]
        one, two, three = (padded[3 - back : -back] == padded[-back] for back in (1, 2, 3))
        features = np.empty((FEATURES, len(tokens)), np.float32)
        features[0] = 1
        features[1] = log_probs[tokens]
        features[2] = self._rarity[tokens]
        features[3] = self._rarity[tokens[-1]]
        features[4] = np.log(np.arange(len(tokens), 0, -1))
        features[5] = np.log(len(tokens))
        features[6] = np.log(np.bincount(tokens)[tokens])
        features[7] = np.log(1 + np.count_nonzero(one))
        features[8] = 0
        features[8, : (tokens == self._codec.title).argmax()] = 1
        features[9] = tokens[-1] == self._codec.newline
        features[10] = two
        features[11] = three
        for kind, chosen in enumerate((~one, one & ~two, one & two)):
            if (places := chosen.nonzero()[0]).size:
                yield Votes(kind, tokens[places], features.take(places, axis=1))

    def _followers(
        self, history: Sequence[int], order: int, log_probs: Floats
    ) -> tuple[Ints, Floats] | None:
        if not (found := self._find(history, order)):
            return None
        place, span = found
        tokens = self.tensors[f"words{order}"][span].astype(np.int64)
        features = np.empty((7, len(tokens)), np.float32)
        features[0] = 1
        features[1] = log_probs[tokens]
        features[2] = self._rarity[tokens]
        features[3] = self.tensors[f"counts{order}"][span]
        features[3] /= COUNT_SCALE
        features[4] = 1 / features[3]
        features[5] = self.tensors[f"totals{order}"][place] / COUNT_SCALE
        features[6] = np.log(len(tokens))
        return tokens, features

    def _find(self, history: Sequence[int], order: int) -> tuple[int, slice] | None:
        """The context's place among the keys, and its followers' among the words."""
        keys = self.tensors[f"keys{order}"]
        key = history[-1] + (len(self._rarity) * history[-2] if order == 3 else 0)
        place = int(keys.searchsorted(keys.dtype.type(key)))
        if place == len(keys) or keys[place] != key:
            return None
        return place, slice(*self.tensors[f"starts{order}"][place : place + 2])
