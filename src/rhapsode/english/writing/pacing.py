"""How wide the beam is at each point of a poem, and which hypotheses crowd each other."""

from collections.abc import Hashable, Sequence

from rhapsode.decoding.beam import Stage
from rhapsode.english.writing.automaton import COMMA, GIVEN, Automaton, State
from rhapsode.english.writing.settings import Settings

_RANKS_A_LINE = 64
_LAST_WORD, _LINE_END = 62, 63
_GREETING = 2
"""Syllables that lead up to a name, in a poem that must hold one."""


def rank_after(line: int) -> int:
    return line * _RANKS_A_LINE + _LINE_END


class Pacing:
    def __init__(self, automaton: Automaton, settings: Settings, beam: int, wanted: int) -> None:
        """`wanted` is how many different poems the last beam should hold."""
        self._automaton, self._lines = automaton, automaton.plan.lines
        self._settings, self._beam, self._wanted = settings, beam, wanted
        self._stages: dict[tuple[int, int], Stage] = {}

    def stage(self, state: State, choice: int) -> Stage:
        line, mark = self._lines[state.line], choice - self._automaton.words
        place = state.place + (self._automaton.lexicon.length.item(choice) if mark < 0 else 0)
        if 0 <= mark < COMMA or (mark == GIVEN and line.wish.kept is not None):
            place = _LINE_END
        elif place > line.fit.template.closing or mark == GIVEN:
            place = _LAST_WORD
        key = state.line, place
        if key not in self._stages:
            self._stages[key] = self._make_stage(*key)
        return self._stages[key]

    def kin(self, state: State) -> Sequence[tuple[Hashable, float]]:
        """Near twins share a future, so the beam is better spent on others."""
        open_rhymes = tuple(ending.sound for _, ending in state.rhymes)
        if not state.text:
            last = state.done[-1].entries
            return [((state.done[:-1], last), 3.0), ((last[-1:], open_rhymes), 1.5)]
        traits: list[tuple[Hashable, float]] = []
        traits.append(((state.entries[-2:], open_rhymes, state.text[-1]), 1.5))
        if self._automaton.awaits_mark(state):
            traits.append((state.entries[-1:], 0.7))
        elif open_rhymes:
            traits.append(((open_rhymes,), 0.5))
        if self._automaton.plan.required:
            traits.append((state.pending, 0.5))
        if self._wanted > 1:
            traits.append((("opening", state.entries[:2]), 1.0))
        return traits

    def _make_stage(self, index: int, place: int) -> Stage:
        line, wanted = self._lines[index], self._wanted
        start, closing = index * _RANKS_A_LINE, line.fit.template.closing
        bound = self._automaton.plan.is_bound(index)
        back = max(1, closing - self._settings.second_look)
        if place == _LINE_END:
            width = max(self._width(self._settings.line_width), 2 * wanted - 1)
            if not line.wish.is_written or index + 1 == self._automaton.plan.stop:
                width = min(width, 2 * wanted + 1)
            return Stage(start + place, width, self._settings.margin * wanted, waits=True)
        if place == _LAST_WORD:
            width = max(self._width(self._settings.last_word_width[bound]), 2 * wanted - 1)
            margin = self._settings.margin * wanted
            return Stage(start + place, width, margin, True, start + back if bound else None)
        approaching = place >= closing - self._settings.approach
        share = (self._settings.approach_width if approaching else self._settings.early_width)[
            bound
        ]
        if index == 0 and place <= _GREETING and self._automaton.plan.required:
            # `I've` and `I'm` share a first token, so a narrow beam may miss the one that fits.
            share = max(share, 1)
        margin = self._settings.approach_margin if approaching and bound else self._settings.margin
        return Stage(start + place, self._width(share), margin, revisited=bound and place >= back)

    def _width(self, share: float) -> int:
        return max(1, round(self._beam * share))
