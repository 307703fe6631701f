"""Feeds many growing texts to a model, however long they get."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from rhapsode.core.arrays import Floats
from rhapsode.models.protocol import ROOT, LanguageModel

Adjust = Callable[[Sequence[int], Floats], Floats]
"""From a whole text and the model's log-probabilities of the next token, better ones."""


@dataclass(frozen=True)
class Text:
    prompt: tuple[int, ...]
    """At most half of the model's context."""
    tokens: tuple[int, ...] = ()
    node: int = ROOT
    held: int = 0
    """How many tokens the model has in view."""
    log_probs: Floats = field(default_factory=lambda: np.zeros(0, np.float32))
    """[vocabulary]: of the next token."""
    surprises: tuple[float, ...] = ()
    """-log of the probability of each run's first token."""
    states: Floats = field(default_factory=lambda: np.zeros(1, np.float32))
    """`Step.states`, summed over the tokens."""
    readout: Floats = field(default_factory=lambda: np.zeros(0, np.float32))


class Reader:
    def __init__(self, model: LanguageModel, adjust: Adjust | None = None) -> None:
        self._session, self._context, self._adjust = model.session(), model.context, adjust

    def extend(self, texts: Sequence[Text], runs: Sequence[Sequence[int]]) -> list[Text]:
        """Add a run to each text. Only a text that has not been read yet takes an empty one."""
        parents, fed, held = [], [], []
        for text, run in zip(texts, runs, strict=True):
            parent, before = text.node, text.held
            if parent == ROOT or before + len(run) > self._context:
                # A full context starts again from the prompt and the latest tokens.
                recent = max(1, (self._context - len(text.prompt)) // 2)
                parent, before, run = ROOT, 0, (*text.prompt, *(*text.tokens, *run)[-recent:])
            parents.append(parent)
            fed.append(run)
            held.append(before + len(run))
        step = self._session.extend(parents, fed, scored=False)
        longer = []
        for row, (text, run) in enumerate(zip(texts, runs, strict=True)):
            tokens, log_probs = (*text.tokens, *run), step.log_probs[row]
            if self._adjust:
                log_probs = self._adjust(text.prompt + tokens, log_probs)
            surprises, states = text.surprises, text.states
            if text.node != ROOT:
                surprises += (-float(text.log_probs[run[0]]),)
                # A fresh start sums over all that it read again.
                states = states + step.states[row] * (len(run) / len(fed[row]))
            read = (step.nodes[row], held[row], log_probs, surprises, states, step.readouts[row])
            longer.append(Text(text.prompt, tokens, *read))
        return longer

    def keep(self, texts: Iterable[Text]) -> None:
        """No other text can be extended afterwards."""
        self._session.retain([text.node for text in texts])
