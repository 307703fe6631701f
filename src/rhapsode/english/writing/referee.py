"""A larger model that reads each finished line again as prose, at the best effort.

The search pleases the verse model's own critic, so the faults left are those that it misses. The
referee misses others. It never writes: a whole line costs it one pass, and rivals share most of it.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from rhapsode.core.arrays import Floats
from rhapsode.english.lexicon import DATA
from rhapsode.english.writing.automaton import LINE_ENDS, capitalised
from rhapsode.english.writing.brief import Brief
from rhapsode.english.writing.critic import Probe
from rhapsode.english.writing.proofreading import as_prose
from rhapsode.english.writing.word_tokens import WordTokens
from rhapsode.models.protocol import ROOT, LanguageModel

FILE = DATA / "referee.npy"
_MOST_TITLE_TOKENS = 60
_MOST_SURPRISE = 16.0
_UNSCORED_SURPRISE = 8.0
"""For a token that the output layer lacks, such as a rare word with a capital."""
_PASSAGE_LINES = 4

Text = tuple[str, ...]
"""A line, after those that come before it."""


class Referee:
    def __init__(self, model: LanguageModel, probe: Probe) -> None:
        self.model, self.probe = model, probe
        self.word_tokens = WordTokens(model.tokenizer)


class Reading:
    """One search's lines. What they have in common is read once."""

    def __init__(self, referee: Referee, brief: Brief) -> None:
        self._probe, self._word_tokens = referee.probe, referee.word_tokens
        request, lexicon = brief.request, brief.plan.lexicon
        parts = [capitalised(brief.topic), request.to and f"for {request.to}", request.about]
        title = ", ".join(filter(None, parts)) + "\n\n"
        self._title = self._word_tokens.text(title)[-_MOST_TITLE_TOKENS:]
        own = lexicon.text[len(brief.plan.vocabulary.listed) :].tolist()
        spelled = self._word_tokens.text(" ".join(["", *own, *request.keep.values()]))
        self._session = referee.model.session(spelled)
        self._marks = [self._word_tokens.run(mark, False)[0] for mark in ".,"]
        self._nodes: dict[tuple[int, ...], tuple[int, int]] = {}
        """By the tokens read: their last node, and the line that they reach."""
        self._doubts: dict[tuple[int, ...], float] = {}

    def doubts(self, texts: Sequence[Text]) -> Floats:
        """-log P(a reader accepts the last line of each)."""
        keys = [self._spell(text)[0] for text in texts]
        pairs = zip(keys, texts, strict=True)
        if unread := {key: text for key, text in pairs if key not in self._doubts}:
            [odds] = self._probe.read(self.features([*unread.values()]))
            self._doubts.update(zip(unread, np.logaddexp(0, -odds).tolist(), strict=True))
        return np.array([self._doubts[key] for key in keys], np.float32)

    def features(self, texts: Sequence[Text]) -> Floats:
        """[texts, features]: the state at the last word, and the surprise of the line's words."""
        earliest = min(map(len, texts)) - 1
        self._nodes = {k: held for k, held in self._nodes.items() if held[1] >= earliest}
        self._session.retain([node for node, _ in self._nodes.values()])
        spelled = [self._spell(text) for text in texts]
        # A run starts before its line, so that the line's first token is scored too.
        fed = [tokens[:-1] for tokens, _ in spelled] + [tokens for tokens, _ in spelled]
        known = [self._known(tokens[: -sum(lengths) - 1]) for tokens, lengths in spelled] * 2
        step = self._session.extend(
            [self._nodes[start][0] if start else ROOT for start in known],
            [tokens[len(start) :] for tokens, start in zip(fed, known, strict=True)],
        )
        for tokens, node, text in zip(fed, step.nodes, texts, strict=False):
            self._nodes[tokens] = node, len(text)
        whole = slice(len(texts), None)
        surprises = [
            _surprises(inner, lengths)
            for inner, (_, lengths) in zip(step.inner[whole], spelled, strict=True)
        ]
        marks = step.log_probs[whole, self._session.columns(self._marks)]
        return np.hstack([step.readouts[whole], np.array(surprises), marks], dtype=np.float32)

    def _spell(self, text: Text) -> tuple[tuple[int, ...], list[int]]:
        """Its tokens, from the start of its passage, and the length of each word of its line."""
        first = max(0, len(text) - 2) // _PASSAGE_LINES * _PASSAGE_LINES
        lines = [*text[first:-1], text[-1].rstrip("".join(LINE_ENDS))]
        tokens, pieces = list(self._title), []
        for earlier, line in pairwise(["", *lines]):
            pieces = [
                self._word_tokens.run(f" {word}", False)
                if earlier or at
                else self._word_tokens.run(word, True)
                for at, word in enumerate(as_prose(line, earlier).split())
            ]
            tokens += [token for piece in pieces for token in piece]
        return tuple(tokens), [len(piece) for piece in pieces]

    def _known(self, tokens: tuple[int, ...]) -> tuple[int, ...]:
        starts = (tokens[:end] for end in range(len(tokens), 0, -1))
        return next((start for start in starts if start in self._nodes), ())


def _surprises(log_probs: list[float], lengths: list[int]) -> list[float]:
    """Of the last word, the last three, all, and the worst. `log_probs` ends with the line's."""
    by_token = np.nan_to_num(-np.array(log_probs[-sum(lengths) :]), nan=_UNSCORED_SURPRISE)
    by_word = np.minimum(np.add.reduceat(by_token, np.cumsum([0, *lengths[:-1]])), _MOST_SURPRISE)
    return [by_word[-1], by_word[-3:].mean(), by_word.mean(), by_word.max()]
