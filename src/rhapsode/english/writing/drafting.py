"""From a brief to a poem: decide what to say, write drafts of it, and keep the best."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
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
from rhapsode.english.writing.composition import Composition, OnStep
from rhapsode.english.writing.ends import with_planned_ends
from rhapsode.english.writing.ideas import invent
from rhapsode.english.writing.notebook import Notebook
from rhapsode.english.writing.race import OutrunError, Race
from rhapsode.english.writing.voice import Voice

_SHORT_LINES = 8
"""Up to here whole poems compete. A longer one is settled a passage at a time."""
_LEAST_RACED_LINES = 4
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
        written = [number for number, wish in enumerate(brief.wishes, 1) if wish.is_written]
        self._is_short = len(written) <= _SHORT_LINES
        is_raced = self._is_rated and self._is_short and len(written) >= _LEAST_RACED_LINES
        self._halfway = written[len(written) // 2 - 1] if is_raced else None
        self._shown: dict[int, tuple[Line, bool]] = {}
        self._told: tuple[str, bool] | None = None

    def draft(self) -> Draft:
        self._listener.on_step()
        best = min(candidates := self.candidates(), key=_worse)
        doubted = self._is_rated and best.rating < self._voice.settings.trusted
        if self._is_short and self._brief.tact.is_personal and (best.faults or doubted):
            best = min(candidates + self._plainer(best), key=_worse)
        brief, state = best.brief, best.state
        self._announce(brief, settled=True)
        self._show(brief, state, state.line)
        lines = [brief.line(state, index) for index in range(state.line)]
        return Draft(lines, self._brief.warnings, idea=brief.request.idea)

    def candidates(self) -> list[Candidate]:
        settings = self._voice.settings
        briefs = self._conceive(self._brief, settings.ideas_tried)
        if not self._is_short:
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
        race, composition = Race(self._voice.settings, len(drafts)), None

        def writing(at: int, composition: Composition) -> Task[list[Candidate]]:
            brief = drafts[at][0]

            def on_step(beam: list[State], settled: int) -> None:
                self._listener.on_step()
                if len(race.running) > 1 and beam and self._is_halfway(beam):
                    best = min(self._rated(brief, beam, composition.notebook), key=_worse)
                    race.halfway[at] = best.faults, best.rating
                if race.is_lost(at):
                    raise OutrunError
                if watched and beam and at == race.favourite:
                    self._announce(brief, settled=not self._is_short)
                    leader = max(beam, key=lambda state: state.line)
                    self._show(brief, leader, 0 if self._is_short else settled)

            try:
                return (yield from self._compose(brief, composition, on_step))
            except OutrunError:
                race.running.remove(at)
                return []

        tasks = []
        for at, random in enumerate(self._random.spawn(len(drafts))):
            composition = Composition(self._voice, drafts[at][1], random, beside=composition)
            tasks.append(writing(at, composition))
        return [candidate for found in finish(together(tasks)) for candidate in found]

    def _is_halfway(self, beam: list[State]) -> bool:
        return all(state.line == self._halfway and not state.text for state in beam)

    def _compose(
        self, brief: Brief, composition: Composition, on_step: OnStep
    ) -> Task[list[Candidate]]:
        rate = partial(self._ratings, brief) if self._is_rated else None
        # Past a sonnet's length, a poem is too long to wait for twice over.
        retried = rate and not self._is_short and len(brief.wishes) <= 4 * _PASSAGES_RETRIED
        tries = max(1, self._voice.settings.drafts // 2) if retried else 1
        states = yield from composition.writing(on_step, rate=rate, tries=tries)
        if rate and self._is_short:
            return self._rated(brief, states, composition.notebook)
        return [Candidate(brief, states[0], 0.0)]

    def _ratings(self, brief: Brief, states: list[State], notebook: Notebook) -> Floats:
        self._listener.on_step()
        return ratings(self._voice, brief, [[v.text for v in s.done] for s in states], notebook)

    def _rated(self, brief: Brief, states: list[State], notebook: Notebook) -> list[Candidate]:
        rated = zip(states, self._ratings(brief, states, notebook).tolist(), strict=True)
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

    def _announce(self, brief: Brief, settled: bool) -> None:
        idea = brief.request.idea
        if idea and not self._brief.request.idea and self._told != (idea, settled):
            self._told = idea, settled
            self._listener.on_idea(idea, settled)

    def _show(self, brief: Brief, state: State, settled: int) -> None:
        for index in range(state.line):
            news = brief.line(state, index), index < settled
            if self._shown.get(index) != news:
                self._shown[index] = news
                self._listener.on_line(index + 1, *news)


def _worse(candidate: Candidate) -> tuple[int, float]:
    return candidate.faults, -candidate.rating
