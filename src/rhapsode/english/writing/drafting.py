"""From a brief to a poem: decide what to say, write drafts of it, and keep the best."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import cycle, islice

import numpy as np

from rhapsode.core.arrays import Floats
from rhapsode.core.errors import InputError
from rhapsode.core.poem import Draft, Line, Listener
from rhapsode.decoding.lockstep import Task, finish, together
from rhapsode.english.lexicon import word_numbers
from rhapsode.english.writing.appraisal import ratings
from rhapsode.english.writing.automaton import State
from rhapsode.english.writing.brief import Brief, prepare
from rhapsode.english.writing.composition import Composition
from rhapsode.english.writing.ends import with_planned_ends
from rhapsode.english.writing.ideas import invent
from rhapsode.english.writing.notebook import Notebook
from rhapsode.english.writing.voice import Voice

_SHORT_LINES = 8
"""Up to here whole poems compete. A longer one is settled a passage at a time."""
_PASSAGES_RETRIED = 4


@dataclass(frozen=True)
class Candidate:
    brief: Brief
    state: State
    rating: float

    @property
    def faults(self) -> int:
        tact, done = self.brief.tact, self.state.done
        written = " ".join(verse.text for verse in done if verse.entries)
        return 2 * tact.offends(written) + tact.lacks_facts(" ".join(verse.text for verse in done))


class Drafting:
    def __init__(self, voice: Voice, brief: Brief, seed: int, listener: Listener) -> None:
        self._voice, self._brief, self._listener = voice, brief, listener
        self._random = np.random.default_rng(seed)
        self._is_rated = voice.rates_poems
        self._is_short = sum(wish.is_written for wish in brief.wishes) <= _SHORT_LINES
        self._shown: dict[int, tuple[Line, bool]] = {}

    def draft(self) -> Draft:
        self._listener.on_step()
        best = min(candidates := self.candidates(), key=_worse)
        doubted = self._is_rated and best.rating < self._voice.settings.trusted
        if self._is_short and self._brief.tact.is_personal and (best.faults or doubted):
            best = min(candidates + self._plainer(best), key=_worse)
        brief, state = best.brief, best.state
        if self._is_short:
            self._announce(brief)
        self._show(brief, state, state.line)
        lines = [brief.line(state, index) for index in range(state.line)]
        return Draft(lines, self._brief.warnings, idea=brief.request.idea)

    def candidates(self) -> list[Candidate]:
        settings = self._voice.settings
        briefs = self._conceive(self._brief, settings.ideas_tried)
        if not self._is_short:
            self._announce(briefs[0])
            return self._write([(briefs[0], briefs[0])], watched=True)
        plans = cache(lambda at, count: self._plans(briefs[at], count))
        turns = zip(cycle(range(len(briefs))), cycle(settings.planned_ends))
        drafts = [
            (briefs[at], next(plans(at, count), briefs[at]))
            for at, count in islice(turns, settings.drafts if self._is_rated else 1)
        ]
        return self._write(drafts, watched=True)

    def _conceive(self, brief: Brief, count: int) -> list[Brief]:
        request = brief.request
        if request.idea or not self._voice.has_ideas:
            return [brief]
        ideas = invent(self._voice, brief, request.diversity, self._random, self._listener.on_step)
        return [brief.with_idea(idea) for idea in ideas[:count]]

    def _plans(self, brief: Brief, count: int) -> Iterator[Brief]:
        count *= self._voice.has_ideas
        return with_planned_ends(self._voice, brief, count, self._random, self._listener.on_step)

    def _write(self, drafts: list[tuple[Brief, Brief]], watched: bool) -> list[Candidate]:
        """Side by side. Each is a brief, and that brief with any planned end words."""
        tasks: list[Task[list[Candidate]]] = []
        composition = None
        for (brief, planned), random in zip(drafts, self._random.spawn(len(drafts)), strict=True):
            composition = Composition(self._voice, planned, random, beside=composition)
            tasks.append(self._writing(brief, composition, watched and not tasks))
        return [candidate for found in finish(together(tasks)) for candidate in found]

    def _writing(
        self, brief: Brief, composition: Composition, watched: bool
    ) -> Task[list[Candidate]]:
        def on_step(beam: list[State], settled: int) -> None:
            if watched and beam:
                leader = max(beam, key=lambda state: state.line)
                self._show(brief, leader, 0 if self._is_short else settled)
            self._listener.on_step()

        def rate(states: list[State], notebook: Notebook) -> Floats:
            self._listener.on_step()
            return ratings(self._voice, brief, [[v.text for v in s.done] for s in states], notebook)

        # Past a sonnet's length, a poem is too long to wait for twice over.
        retried = (
            self._is_rated and not self._is_short and len(brief.wishes) <= 4 * _PASSAGES_RETRIED
        )
        tries = max(1, self._voice.settings.drafts // 2) if retried else 1
        states = yield from composition.writing(
            on_step, rate=rate if self._is_rated else None, tries=tries
        )
        if not (self._is_rated and self._is_short):
            return [Candidate(brief, states[0], 0.0)]
        rated = zip(states, rate(states, composition.notebook).tolist(), strict=True)
        return [Candidate(brief, *pair) for pair in rated]

    def _plainer(self, best: Candidate) -> list[Candidate]:
        """The likeliest idea in the likeliest words, with one of the facts if none was used."""
        request = self._brief.request.model_copy(update={"diversity": 0.0})
        brief = prepare(request, self._brief.style)
        if best.faults:
            # The rarest fact says the most.
            for fact in sorted(brief.tact.facts, key=lambda word: -word_numbers().get(word, 0)):
                with suppress(InputError):
                    insisting = request.model_copy(update={"require": [*request.require, fact]})
                    brief = prepare(insisting, brief.style)
                    break
        [brief] = self._conceive(brief, 1)
        return self._write([(brief, brief)], watched=False)

    def _announce(self, brief: Brief) -> None:
        if brief.request.idea and not self._brief.request.idea:
            self._listener.on_idea(brief.request.idea)

    def _show(self, brief: Brief, state: State, settled: int) -> None:
        for index in range(state.line):
            news = brief.line(state, index), index < settled
            if self._shown.get(index) != news:
                self._shown[index] = news
                self._listener.on_line(index + 1, *news)


def _worse(candidate: Candidate) -> tuple[int, float]:
    return candidate.faults, -candidate.rating
