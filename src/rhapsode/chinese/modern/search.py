"""Two ways through a poem, a line at a time: by fluency alone, or in a beam under a critic."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice

import numpy as np

from rhapsode.chinese.modern.form import Form, Verse
from rhapsode.chinese.modern.style import Style
from rhapsode.core.arrays import Floats
from rhapsode.core.errors import InputError
from rhapsode.decoding.reader import Text
from rhapsode.decoding.rejection import best_opening
from rhapsode.decoding.samplers import Reshape
from rhapsode.decoding.sampling import Hypothesis, Sampling

Poem = Hypothesis[Verse]
LINE_DRAWS = 5
_HARD_LINE_DRAWS = 16
_FLUENCY = 4.0
"""What a line's fluency counts for, beside its strain."""
_NEARNESS = 4.0
"""The same for its nearness to the title."""
_OPENING_NEARNESS, _HIDDEN = 2.0, 4.0
"""What the topic vectors and the paper's measure count for in an opening, beside its fluency."""
_DRAWS_A_PARENT = 4
_STRAIN, _ON_TOPIC, _ENDING = 0.3, 0.7, 0.5
"""Beside the critic's approval: what strain, nearness and the surprise of ending count for."""
_WANTED = 2.5
"""For each of the user's words that a line brings in, which the critic would rather put off."""


@dataclass(frozen=True)
class Search:
    sampling: Sampling[Verse]
    form: Form
    leaning: Style
    reshape: Reshape
    candidates: int
    hidden_nearness: Callable[[Sequence[Poem]], Floats]
    """The paper's measure, by the topical slider."""

    def by_fluency(self, poem: Poem) -> Iterator[Poem]:
        """The poem as it grows."""
        if self.candidates > 1:
            opening = best_opening(
                self.sampling, poem, self.reshape, self.candidates, self._nearness, self._is_hard
            )
            if not opening:
                raise _no_way(0)
            poem = opening
        yield poem
        while not poem.state.ended:
            yield (poem := self._next_line(poem))

    def by_critic(
        self, start: Poem, approval: Callable[[Sequence[str], Text, Text], float]
    ) -> Iterator[Poem]:
        """The lines on which the whole beam agrees, as they grow, and at last the best poem."""
        beam: list[tuple[float, Poem, tuple[Poem, ...]]] = [(0.0, start, ())]
        best: tuple[float, Poem] | None = None
        while beam:
            number = len(beam[0][1].state.lines)
            parents = {poem.state.lines: (merit, poem, past) for merit, poem, past in beam}
            drawn = self._lines([poem for _, poem, _ in beam], self.candidates)
            if not (drawn or best):
                raise _no_way(number)
            drawn = list({(each.state.lines, each.state.ended): each for each in drawn}.values())
            hidden = self.hidden_nearness(drawn) if not number else np.zeros(len(drawn))
            beam = []
            for poem, near in zip(drawn, hidden, strict=True):
                merit, parent, past = parents[poem.state.lines[:number]]
                merit -= _STRAIN * (poem.strain - parent.strain)
                if poem.state.ended:
                    merit -= _ENDING * poem.text.surprises[-1]
                    best = (merit, poem) if not best or merit > best[0] else best
                    continue
                near += self.leaning.nearness([_choices(poem, parent)])[0]
                # Only the opening earns by its nearness, or a longer poem would always win.
                merit += _ON_TOPIC * float(near) * (not best)
                merit += _WANTED * (self._wanted(poem) - self._wanted(parent))
                merit += approval(poem.state.lines, parent.text, poem.text)
                beam.append((merit, poem, (*past, poem)))
            beam.sort(key=lambda entry: -entry[0])
            beam = beam[: max(1, self.candidates // _DRAWS_A_PARENT)]
            beam = [entry for entry in beam if not best or entry[0] > best[0]]
            if not best:
                for rivals in zip(*(past for *_, past in beam), strict=True):
                    if all(rival is rivals[0] for rival in rivals):
                        yield rivals[0]
        assert best
        yield best[1]

    def _wanted(self, poem: Poem) -> int:
        plan = self.form.plan
        return sum(word in poem.state.text for word in (*plan.required, *plan.encouraged))

    def _lines(self, parents: Sequence[Poem], usual_draws: int) -> list[Poem]:
        """Each with one more line, or ended."""
        number = len(parents[0].state.lines)
        least = _HARD_LINE_DRAWS * self._is_hard(parents[0].state)
        for draws in (max(usual_draws, least), 2 * _HARD_LINE_DRAWS):
            poems = self.sampling.grow(
                list(islice(cycle(parents), draws)),
                self.reshape,
                lambda each: len(each.state.lines) > number,
                holding=parents,
            )
            if poems:
                return poems
        return []

    def _next_line(self, poem: Poem) -> Poem:
        """The best of several: fluent, near the title, and bent least by the form."""

        def merit(each: Poem) -> float:
            gain = _FLUENCY * self.leaning.fluency(each.draws[len(poem.draws) :])
            if self.candidates > 1:
                gain += _NEARNESS * float(self.leaning.nearness([_choices(each, poem)])[0])
            return gain - each.strain - self.sampling.strain_ahead(each)

        if not (lines := self._lines([poem], min(self.candidates, LINE_DRAWS))):
            raise _no_way(len(poem.state.lines))
        # The first draw alone decides whether the poem goes on, as it would without rivals.
        return max((each for each in lines if each.state.ended == lines[0].state.ended), key=merit)

    def _nearness(self, openings: Sequence[Poem]) -> Floats:
        near = np.float32(_OPENING_NEARNESS) * self.leaning.nearness([*map(_choices, openings)])
        near += np.array([self.leaning.fluency(each.draws) for each in openings], np.float32)
        return near + np.float32(_HIDDEN) * self.hidden_nearness(openings)

    def _is_hard(self, state: Verse) -> bool:
        """Whether the line in hand must rhyme, take a word, or lead into something fixed."""
        lines, number = self.form.plan.lines, len(state.lines)
        if number == len(lines) or lines[number].kept:
            return False
        if self.form.answers_rhyme(state) or self.form.overdue(state):
            return True
        if number + 1 == len(lines):
            return number > 0
        return number > 0 and bool(lines[number + 1].kept or lines[number + 1].initial)


def _choices(poem: Poem, since: Poem | None = None) -> list[int]:
    return [draw.choice for draw in poem.draws[len(since.draws) if since else 0 :]]


def _no_way(number: int) -> InputError:
    return InputError(
        f"found no way to finish line {number + 1}: avoid fewer words, or loosen the scheme"
    )
