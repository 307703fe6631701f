"""The chance that a reader would find no fault in a line, given that those before it had none.

It is a logistic probe on what the model computed anyway while it wrote the line, fitted to rated
poems by `scripts/fit_chinese_critic.py`.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from rhapsode.chinese.modern.blend import ORDERS, Blend
from rhapsode.chinese.modern.companions import read_companion
from rhapsode.chinese.modern.tokens import han_only
from rhapsode.chinese.modern.topics import TopicSpace, unit
from rhapsode.core.arrays import Floats
from rhapsode.decoding.reader import Text

FILE = "critic.safetensors"
FORMAT = 1
MEASURES = 50
"""How many features come before the model's states."""
_PLACES = 5
_SURPRISING = (3.0, 5.0)
"""In nats."""


class Critic:
    def __init__(self, folder: Path, space: TopicSpace, blends: Sequence[Blend]) -> None:
        """`blends` are the model's own and its voice's."""
        self._space, self._blends = space, blends
        self.is_fitted = len(blends) == 2 and (folder / FILE).is_file()
        if self.is_fitted:
            self._weights: Floats = read_companion(folder / FILE, FORMAT)["weights"]

    def approval(self, topic: str, lines: Sequence[str], before: Text, after: Text) -> float:
        """The log of the chance, for the last of `lines`. The texts are from either side of it."""
        return -float(np.logaddexp(0, -self._weights @ self.features(topic, lines, before, after)))

    def features(self, topic: str, lines: Sequence[str], before: Text, after: Text) -> Floats:
        *earlier, line = map(han_only, lines)
        count = len(after.tokens) - len(before.tokens)
        measures = [
            1,
            *(np.arange(_PLACES) == min(len(earlier), _PLACES - 1)),
            *_strain(np.array(after.surprises[len(before.surprises) :])),
            *self._nearness(topic, " ".join(earlier), line),
            *_repeats(earlier, line),
            *self._precedents((*after.prompt, *after.tokens), count),
        ]
        states = unit(after.states - before.states)
        return np.concatenate([measures, states, after.readout], dtype=np.float32)

    def _nearness(self, topic: str, past: str, line: str) -> list[float]:
        subject, gist, own = unit(self._space.embed([topic, past, line]))
        named = sum(character in f"{past}{line}" for character in topic)
        again = sum(character in line for character in topic) * bool(past)
        cosines = [own @ subject, own @ gist, max(own @ subject, gist @ subject)]
        return [*cosines, named / max(len(topic), 1), again / max(len(topic), 1)]

    def _precedents(self, tokens: Sequence[int], count: int) -> Iterator[float]:
        """How well the corpora know the phrases of the last `count` tokens, above all the last."""
        ends = range(len(tokens) - max(count, 3) + 1, len(tokens) + 1)
        for blend in self._blends:
            for order in ORDERS:
                seen = [blend.log_count(tokens[end - order : end]) for end in ends if end >= order]
                seen += [0.0] * (3 - len(seen))
                yield from (sum(seen) / len(seen), seen.count(0), *seen[-3:], seen[-2] > 0)


def _strain(surprises: Floats) -> list[float]:
    excess = [np.maximum(surprises - level, 0).sum() for level in _SURPRISING]
    whole = [len(surprises), surprises.sum(), surprises.mean(), surprises.max()]
    return [*whole, surprises[0], surprises[-2:].sum(), *excess]


def _repeats(earlier: Sequence[str], line: str) -> list[float]:
    past, pairs = " ".join(earlier), [line[at : at + 2] for at in range(len(line) - 1)]
    return [
        len(line),
        sum(character in past for character in line),
        sum(pair in past for pair in pairs),
        len(line) - len(set(line)),
        len(pairs) - len(set(pairs)),
        sum(other[:1] == line[:1] for other in earlier),
        sum(other[-1:] == line[-1:] for other in earlier),
    ]
