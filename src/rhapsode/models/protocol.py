"""What decoding needs from a language model."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

from tokenizers import Tokenizer

from rhapsode.core.arrays import Device, Floats

ROOT = -1
"""The parent of a text's first token."""
READOUT_DEPTH = 5 / 8
"""The share of the layers after which a state says most about sense. Critics depend on it."""


@dataclass(frozen=True)
class Step:
    """The result of appending one run of tokens to each of several parents."""

    nodes: list[int]
    """Each run's last token, to be the parent of later runs."""
    resident: Any
    """`log_probs`, still on the model's device."""
    device: Device
    inner: list[list[float]]
    """For each run, log P of each token after its first; NaN for one without a column."""
    states: Floats
    """[runs, width]: hidden states averaged over the last half of the layers, summed over a run."""
    readouts: Floats
    """[runs, width]: each run's last hidden state after `READOUT_DEPTH`, at unit RMS."""

    @cached_property
    def log_probs(self) -> Floats:
        """[runs, columns]: the distribution of the token after each run."""
        return self.device.fetch(self.resident)

    def part(self, runs: slice) -> "Step":
        rest = self.inner[runs], self.states[runs], self.readouts[runs]
        return Step(self.nodes[runs], self.resident[runs], self.device, *rest)


class Session(Protocol):
    """A tree of texts that share their prefixes. Any earlier node can be extended again."""

    def extend(
        self, parents: Sequence[int], runs: Sequence[Sequence[int]], *, scored: bool = True
    ) -> Step:
        """Feed non-empty runs in one batch. Unless `scored`, `inner` is empty, to save time."""
        ...

    def locate(self, parent: int, run: Sequence[int]) -> tuple[int, int]:
        """The furthest node along a run that the tree holds, and the tokens that lead to it."""
        ...

    def recall(self, parent: int, runs: Sequence[Sequence[int]]) -> Floats:
        """`Step.readouts` for non-empty runs. Only what the tree does not hold is fed."""
        ...

    def retain(self, nodes: Sequence[int]) -> None:
        """Free everything but these nodes and their ancestors. Their numbers stay valid."""
        ...

    def columns(self, tokens: Sequence[int]) -> list[int]:
        """Where tokens stand in `log_probs`. With an uncut output layer, the ids themselves."""
        ...


class LanguageModel(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def tokenizer(self) -> Tokenizer: ...

    @property
    def device(self) -> Device: ...

    @property
    def context(self) -> int:
        """The longest text, in tokens."""
        ...

    def session(self, extra_tokens: Sequence[int] = ()) -> Session:
        """An empty tree. `extra_tokens` get columns even if the output layer was cut."""
        ...

    def primed(
        self, prefix: Sequence[int], extra_tokens: Sequence[int] = ()
    ) -> tuple[Session, int]:
        """A session that already holds `prefix`, computed once, and the prefix's last node."""
        ...
