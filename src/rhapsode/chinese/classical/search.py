"""A beam search through a grid, a character at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from rhapsode.chinese.classical.alphabet import Alphabet
from rhapsode.chinese.classical.plan import Row
from rhapsode.chinese.classical.rules import Lines, Rules
from rhapsode.chinese.classical.taste import Taste
from rhapsode.chinese.modern.tokens import NEWLINE
from rhapsode.decoding.reader import Reader, Text

_CHILDREN = 4
"""Of one hypothesis, so that the beam holds different lines and not one line's variants."""
_TRIED = 60
_STRAIN, _STRAINED = 0.7, -6.0
"""One wrenched character spoils a line, so surprise past a point costs extra."""
_WELL_WORN = -0.9
"""A character that is likelier than this earns no more: it is the tail of a set phrase.
Under a critic there is no such cap, since set phrases were rated the sounder."""
_APPROVAL = 6.0
"""What the critic's approval of a line counts for, beside its likelihood."""


@dataclass(frozen=True)
class Hypothesis:
    lines: Lines
    text: Text
    opened: Text
    """Where the line in hand began."""
    merit: float = 0.0
    luck: float = 0.0
    """The noise that sets one seed's poem apart from another's."""


@dataclass(frozen=True)
class Search:
    reader: Reader
    token_of: Callable[[str], int]
    alphabet: Alphabet
    taste: Taste
    chance: np.random.Generator
    noise: float
    width: int
    on_step: Callable[[], None]
    approval: Callable[[Sequence[str], Text, Text], float] | None = None

    def fill(self, rows: Sequence[Row], rules: Rules, heading: Sequence[int]) -> list[Hypothesis]:
        """Best first; none if the rules left no way through."""
        tokens = np.array([self.token_of(character) for character in self.alphabet.characters])
        places = [(n, at) for n, row in enumerate(rows) for at in range(len(row.tones))]
        [start] = self.reader.extend([Text((*heading, self.token_of(rows[0].cues[0])))], [()])
        beam = [Hypothesis(("",), start, start)]
        for (n, at), (later, next_at) in zip(places, [*places[1:], (-1, 0)], strict=True):
            self.on_step()
            # One draw for the whole beam, or the search would only be picking the luckiest.
            luck = self.noise * self.chance.gumbel(size=len(tokens)).astype(np.float32)
            most = max(_CHILDREN, self.width // len(beam))
            options = [
                (parent.merit + gain, parent.luck + fortune, parent, character)
                for parent in beam
                for character, gain, fortune in islice(
                    self._options(parent, rows[n], rules, tokens, luck), most
                )
            ]
            options.sort(key=lambda option: -option[0] - option[1])
            # The beam is widest just before a rhyme, and where the critic will choose.
            nears_rhyme = rows[n].letter and at == len(rows[n].tones) - 2
            is_judged = self.approval and later != n
            chosen = options[: self.width * (2 if nears_rhyme or is_judged else 1)]
            if not chosen:
                return []
            texts = [parent.text for _, _, parent, _ in chosen]
            if later >= 0 or is_judged:
                cue = rows[later].cues.get(next_at, "") if later >= 0 else [NEWLINE]
                runs = [[*map(self.token_of, [character, *cue])] for *_, character in chosen]
                texts = self.reader.extend(texts, runs)
                self.reader.keep(texts)
            beam = [
                Hypothesis((*old.lines[:-1], old.lines[-1] + new), text, old.opened, merit, luck)
                for (merit, luck, old, new), text in zip(chosen, texts, strict=True)
            ]
            if is_judged:
                beam = sorted(map(self._judged, beam), key=lambda each: -each.merit - each.luck)
                beam = beam[: self.width]
            if later > n:
                beam = [replace(each, lines=(*each.lines, ""), opened=each.text) for each in beam]
        return beam

    def _judged(self, each: Hypothesis) -> Hypothesis:
        assert self.approval
        gain = _APPROVAL * self.approval(each.lines, each.opened, each.text)
        return replace(each, merit=each.merit + gain)

    def _options(
        self, parent: Hypothesis, row: Row, rules: Rules, tokens: np.ndarray, luck: np.ndarray
    ) -> Iterator[tuple[str, float, float]]:
        lines, log_probs = parent.lines, parent.text.log_probs
        if forced := rules.forced(lines):
            if not rules.vetoes(lines, forced, is_forced=True):
                yield forced, float(log_probs[self.token_of(forced)]), 0.0
            return
        own = log_probs[tokens]
        gains = np.minimum(own, 0 if self.approval else _WELL_WORN)
        gains += _STRAIN * np.minimum(own - _STRAINED, 0)
        gains += self.taste.bias(lines, rules.facing(lines), row)
        open_ = np.flatnonzero(rules.allowed(lines))
        scores = -(gains + luck)[open_]
        best = (
            np.argpartition(scores, _TRIED)[:_TRIED] if len(open_) > _TRIED else range(len(open_))
        )
        for n in open_[sorted(best, key=scores.__getitem__)]:
            if not rules.vetoes(lines, character := self.alphabet.characters[n], is_forced=False):
                yield character, float(gains[n]), float(luck[n])
