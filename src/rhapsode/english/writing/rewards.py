"""The part of a choice's score that depends only on the automaton's state, as rows over choices."""

from collections.abc import Hashable

import numpy as np

from rhapsode.core.arrays import Floats
from rhapsode.english.writing.automaton import LINE_ENDS, MARKS, Automaton, State
from rhapsode.english.writing.lookahead import partner_wealth, prospects, word_pairs
from rhapsode.english.writing.settings import Settings

_LONGEST_LAST_WORD = 7
_USUAL_END_SHARE = 0.3


class Rewards:
    def __init__(
        self,
        automaton: Automaton,
        settings: Settings,
        by_word: Floats,
        appeal: Floats,
        opening: Floats,
        ending: Floats,
    ) -> None:
        """`by_word` is each entry's reward, of which `appeal` is what makes it a good rhyme word.

        `opening` is added for the first word that the search writes, and `ending` for a last word.
        """
        self._automaton, self._plan, self._lexicon = automaton, automaton.plan, automaton.lexicon
        self._settings = settings
        self._by_word, self._appeal, self._opening = by_word, appeal, opening
        self._ending = ending
        written = (at for at, line in enumerate(self._plan.lines) if line.wish.is_written)
        self._first_line = next(written, 0)
        ends_line = np.log(word_pairs().ends_line / _USUAL_END_SHARE).astype(np.float32)
        self._ends_line = ends_line[self._lexicon.word]
        self._prospects: dict[Hashable, dict[int, Floats]] = {}
        self._endings: dict[Hashable, Floats] = {}

    def rows(self, state: State, rest: Floats) -> tuple[Floats, Floats]:
        """[choices]: the reward, or -inf; and the part of it, `rest` included, that is a guess."""
        words = len(self._lexicon)
        reward, guess = np.zeros((2, words + MARKS), np.float32)
        reward[words + LINE_ENDS.index("")] = -self._settings.run_on
        if self._plan.lines[state.line].wish.is_written and not self._automaton.awaits_mark(state):
            guess[:words] = rest
            self._add_words(state, reward[:words], guess[:words])
        return np.where(self._automaton.allowed(state), reward + guess, np.float32(-np.inf)), guess

    def _add_words(self, state: State, reward: Floats, guess: Floats) -> None:
        fit = self._plan.lines[state.line].fit
        reward += self._by_word - fit.cost[state.place]
        if state.line == self._first_line and not state.text:
            reward += self._opening
        for number in state.pending:
            progress = (state.line + state.place / len(fit.template.pattern)) / self._plan.stop
            bonus = np.interp(progress, (0, 1), self._settings.required_word)
            reward[self._plan.required_entries[number]] += bonus
        # Enough to outweigh its having been used, or it would be left to the last possible place.
        reward[list(self._automaton.held(state))] += self._settings.required_word[1]
        if state.place <= fit.template.closing - _LONGEST_LAST_WORD:
            return
        enders = np.flatnonzero(fit.end_start == state.place)
        reward[enders] += self._as_last_word(state)[enders]
        guess[enders] += self._settings.end_prospect * self._ends_line[enders]
        ahead = self._prospects_of(state).items()
        for (place, prospect), trust in zip(ahead, self._settings.prospects, strict=False):
            if 0 < place - state.place < 5:
                guess += (
                    prospect * (self._lexicon.length == place - state.place) * np.float32(trust)
                )

    def _prospects_of(self, state: State) -> dict[int, Floats]:
        line = self._plan.lines[state.line]
        key = (line.fit, line.wish.end_word, self._automaton.endings(state))
        if key not in self._prospects:
            last_words = self._automaton.last_words(state)
            appeal = (self._appeal + self._as_last_word(state)) / 2
            self._prospects[key] = prospects(self._lexicon, line.fit, last_words, appeal)
        return self._prospects[key]

    def _as_last_word(self, state: State) -> Floats:
        line, endings = self._plan.lines[state.line], self._automaton.endings(state)
        group = self._plan.groups.get(line.wish.spec.rhyme or "")
        partners = len(group.free) - 1 if group and line.wish.chooses_end and not endings else 0
        key = (line.fit, group is None, partners, endings[0].tail if endings else None)
        if key not in self._endings:
            reward = self._ending - line.fit.end_cost
            if group:
                reward -= np.float32(self._settings.weak_rhyme) * line.sounds.weak
                reward -= np.float32(self._settings.function_rhyme) * ~self._lexicon.content
            if endings:
                reward -= np.float32(self._settings.slant_rhyme) * (
                    line.sounds.tail != endings[0].tail
                )
            if partners:
                # Hafez picks topical rhyme pairs first. Here an opening rhyme earns what its
                # partners promise, topical ones most, and the search does the picking.
                wealth = partner_wealth(
                    self._lexicon, line.sounds, line.ends, self._appeal + self._ending, partners
                )
                reward += wealth * np.float32(self._settings.partner_wealth * partners)
            self._endings[key] = reward
        return self._endings[key]
