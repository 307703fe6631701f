"""One poem's search, a passage at a time."""

from collections.abc import Callable, Sequence
from functools import cache, partial

import numpy as np

from rhapsode.core.arrays import Floats
from rhapsode.decoding.beam import BeamSearch, Hypothesis
from rhapsode.decoding.lockstep import Feed, Task, finish, together
from rhapsode.english.writing.automaton import GIVEN, Automaton, State, Verse
from rhapsode.english.writing.brief import Brief
from rhapsode.english.writing.features import Features
from rhapsode.english.writing.guide import VerseGuide
from rhapsode.english.writing.habits import Habits
from rhapsode.english.writing.notebook import Notebook, Sessions
from rhapsode.english.writing.pacing import Pacing, rank_after
from rhapsode.english.writing.rewards import Rewards
from rhapsode.english.writing.spelling import Spelling
from rhapsode.english.writing.voice import Voice

OnStep = Callable[[list[State], int], None]
"""Takes the beam, which is empty for a passage's other tries, and how many lines are settled."""
Rate = Callable[[list[State], Notebook], Floats]

_PASSAGE_LINES = (4, 8)
# In a longer poem the model rereads only the last few lines, so time is linear and memory bounded.
_WINDOW_LINES = 14
_REREAD_LINES = 4
_MOST_REREAD_TOKENS = 120


class Composition:
    def __init__(
        self,
        voice: Voice,
        brief: Brief,
        random: np.random.Generator,
        beside: "Composition | None" = None,
    ) -> None:
        """`beside` is another draft for the same request, whose steps this one can share."""
        self._voice, self._settings, self._device = voice, voice.settings, voice.model.device
        self._brief, self._lines, self._stop = brief, brief.plan.lines, brief.plan.stop
        self._automaton, self._random = Automaton(brief.plan), random
        cue = partial(voice.prompting.cue, brief)
        self._spelling = Spelling(self._automaton, voice.word_tokens, self._device, cue)
        self._features = Features(brief, voice.topics, voice.settings)
        opened = partial(voice.session, extra_tokens=self._spelling.extra_tokens)
        self._sessions: Sessions = beside._sessions if beside else cache(opened)
        self.notebook = Notebook(voice, brief, self._sessions)

    def write(self, on_step: OnStep, wanted: int = 1, shunned: Sequence[Verse] = ()) -> list[State]:
        return finish(self.writing(on_step, wanted, shunned))

    def writing(
        self,
        on_step: OnStep,
        wanted: int = 1,
        shunned: Sequence[Verse] = (),
        rate: Rate | None = None,
        tries: int = 1,
    ) -> Task[list[State]]:
        """The last beam, best first. It aims at `wanted` different poems, unlike `shunned`.

        With `rate`, each passage is the best rated of `tries` searches.
        """
        state, states = self._automaton.start(), []
        current: Hypothesis[State] | None = None
        window = rewrites = 0
        while (state := self._skip_kept(state)).line < self._stop:
            if not current or current.state is not state or state.line - window >= _WINDOW_LINES:
                window = max(0, state.line - _REREAD_LINES)
                current = yield from self._read(state, window, wanted)
            start = Hypothesis(state, current.node, current.log_probs)
            watchers = [on_step, *[lambda _, settled: on_step([], settled)] * (tries - 1)]
            beams = yield from together(
                [self._search(start, watcher, wanted, shunned) for watcher in watchers]
            )
            beam = [each for found in beams for each in found]
            passage = beam[0].state.done[state.line :]
            written = sum(bool(verse.entries) for verse in passage)
            strained = beam[0].strain > self._settings.strain_to_rewrite * max(1, written / 4)
            if rate and tries > 1:
                ratings = rate([each.state for each in beam], self.notebook)
                beam = [beam[at] for at in np.argsort(-ratings)]
            elif not rate and strained and written > 1 and rewrites < self._settings.most_rewrites:
                rewrites += 1
                again = yield from self._search(start, on_step, wanted, passage, beam[0].node)
                beam = min(beam, again, key=lambda attempt: attempt[0].strain)
            current, states = beam[0], [hypothesis.state for hypothesis in beam]
            state = current.state
        return [self._skip_kept(other) for other in states] or [state]

    def _search(
        self,
        start: Hypothesis[State],
        on_step: OnStep,
        wanted: int,
        shunned: Sequence[Verse],
        *held: int,
    ) -> Task[list[Hypothesis[State]]]:
        automaton, device, request = self._automaton, self._device, self._brief.request
        line, diversity = start.state.line, request.diversity
        stanzas = self._lines[-1].wish.spec.stanza + 1
        appeal = self._features.first_use(self._lines[line].wish.spec.stanza, stanzas)
        # Each search has its own taste in openings and in words, so that seeds differ throughout.
        opening = self._noise(self._settings.opening_noise * min(1.0, 0.5 + 1.25 * diversity))
        taste = self._noise(self._settings.taste_noise * diversity) * automaton.lexicon.content
        by_word = self._features.steady + appeal + taste + np.float32(self._settings.word_bonus)
        guide = VerseGuide(
            automaton,
            self._spelling,
            Rewards(
                automaton, self._settings, by_word, appeal, opening, self._features.as_last_word
            ),
            Habits(
                automaton, self._settings, self._brief.tact, self._features, appeal, shunned, device
            ),
            Pacing(automaton, self._settings, request.beam, wanted),
            self._judge,
            self._settings,
            device,
        )
        noise = self._settings.choice_noise * diversity
        search = BeamSearch(self._session, device, guide, diversity, noise, self._random, held)
        goal = rank_after(self._passage_end(line) - 1)
        return search.run(start, goal, lambda beam: on_step([each.state for each in beam], line))

    def _noise(self, scale: float) -> Floats:
        draws = self._random.gumbel(size=self._automaton.words) - np.euler_gamma
        return np.asarray(scale * np.minimum(draws, 3), np.float32)

    def _skip_kept(self, state: State) -> State:
        """With one hypothesis there is nothing to compare, so kept lines need no scoring."""
        while state.line < self._stop and self._lines[state.line].wish.kept is not None:
            state = self._automaton.advance(state, self._automaton.words + GIVEN)
        return state

    def _passage_end(self, start: int) -> int:
        """The line before which the search commits to its best hypothesis."""
        shortest, longest = _PASSAGE_LINES
        groups = [group.free for group in self._brief.plan.groups.values() if group.free]
        for end in range(start + 1, min(self._stop, start + longest)):
            last, coming = self._lines[end - 1].wish, self._lines[end].wish
            if last.is_written and not coming.is_written:
                continue  # A given line decides which hypothesis leads into it best.
            rhyme_is_open = any(start <= free[0] < end <= free[-1] for free in groups)
            if last.ends_stanza or (not rhyme_is_open and (last.kept or end - start >= shortest)):
                return end
        return min(self._stop, start + longest)

    def _read(self, state: State, first_line: int, wanted: int) -> Task[Hypothesis[State]]:
        """Read the prompt and the poem from `first_line`."""
        brief, extra, text = self._brief, self._spelling.extra_tokens, self._voice.word_tokens.text
        wishes = [line.wish for line in self._lines[first_line:][: _WINDOW_LINES + _REREAD_LINES]]
        examples, heading = self._voice.prompting.opening(brief, wishes)
        self._session, root = self._sessions(examples)
        poem = []
        for index in range(first_line, state.line):
            gap = "\n\n" if self._lines[index].wish.ends_stanza else "\n"
            poem += self._spelling.cue(state.done[:index]) + text(state.done[index].text + gap)
        poem += self._spelling.cue(state.done)
        tokens = self._voice.heading(heading) + poem[-_MOST_REREAD_TOKENS:]
        self._spelling.bind(self._session)
        self.notebook = Notebook(self._voice, brief, self._sessions)
        reading = self.notebook.reading
        self._judge = self._voice.judge(brief, self._automaton, extra, wanted, reading)
        node, known = self._session.locate(root, tokens[:-1])
        [step] = yield [Feed(self._session, [node], [tokens[known:]], scored=False)]
        return Hypothesis(state, step.nodes[0], step.resident[0])
