"""What a poem leans towards without being bound to it: its mood, fresh words, wanted words."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from rhapsode.chinese.modern.choices import Choices, Lexicon, Phrases
from rhapsode.chinese.modern.form import Form, Verse
from rhapsode.chinese.modern.plan import CURSES
from rhapsode.chinese.modern.topics import TopicSpace, content, unit
from rhapsode.chinese.sounds.rhyme import simplified
from rhapsode.chinese.tact import BRIGHT, DARK
from rhapsode.core.arrays import Floats
from rhapsode.decoding.sampling import Draw

# In nats, for a slider at 1.
SENTIMENT = 2.0
REPETITION = 5.0
CURSE = 8.0
UNRELATED = 0.15
"""The cosine that words reach by chance."""
_TELLING_WORDS = 2
"""Only so many words count towards a text's nearness, so a list of them earns nothing."""
_FESTIVE_MOOD = 0.5
_RHYME_PULL, _BREAK_PULL = 2.0, 2.0
_PULLED_FROM = 4
_USUAL_LINES = 6
_FUNCTION_WORD = 0.15
"""How much the repetition slider minds 的 or 我, beside a content word."""
_WELL_EXPECTED = 3.0
"""Nats above a word's usual frequency, beyond which it makes a line no more fluent."""
# A wanted word's odds a token, in an average place: at first, by the usual end, and when overdue.
_EARLY, _LATE, _OVERDUE, _ENCOURAGED = np.log([1 / 20, 1 / 4, 1 / 2, 1 / 5])
_AS_YOU = 3.5
"""The rarity of a name that the model reads as 你: it takes that word's first place."""
_IN_A_VOICE = 0.8
"""More for each line so far: a voice has few words of its own, and its poems are short."""


def relatedness(words: Floats, title: Floats) -> Floats:
    """How far each word's cosine with the title exceeds chance."""
    related: Floats = np.maximum(words @ unit(title) - UNRELATED, 0)
    return related


class WordFeatures:
    """The topic space, laid over one model's lexicon."""

    def __init__(self, space: TopicSpace, lexicon: Lexicon) -> None:
        self.space = space
        self.vectors = space.embed(lexicon.texts) * lexicon.is_word[:, None]
        self.rarity = space.rarity(lexicon.texts)
        self.content = np.maximum(content(self.rarity), _FUNCTION_WORD) * lexicon.is_word
        self.mood = np.zeros(len(lexicon.texts), np.float32)
        for sign, words in ((1, BRIGHT), (-1, DARK)):
            for word in words:
                holders = lexicon.by_character.get(word[0], ())
                self.mood[[n for n in holders if word in lexicon.texts[n]]] = sign


class Style:
    def __init__(
        self,
        title: str,
        sliders: Mapping[str, float],
        features: WordFeatures,
        choices: Choices,
        form: Form,
        voiced: bool = False,
    ) -> None:
        self._choices, self._form = choices, form
        extra = (0, len(choices.own))
        [self.title] = features.space.embed([title])
        self._relatedness = np.pad(relatedness(features.vectors, self.title), extra)
        self._relatedness *= sliders["topical"]
        mood = sliders["sentiment"] + _FESTIVE_MOOD * form.plan.is_festive
        self._fixed: Floats = SENTIMENT * mood * np.pad(features.mood, extra)
        self._repeat = REPETITION * sliders["repetition"] * np.pad(features.content, extra) / 2
        self._opener = np.float32(REPETITION * sliders["repetition"] / 3)
        self._usual = np.pad(features.rarity, extra, constant_values=np.inf)
        # Characters are renumbered from 1, to count their uses in a small array.
        seen = np.unique([choices.first, choices.last])
        self._characters = len(seen) + 1
        self._numbers = np.zeros(seen[-1] + 2, np.int64)
        self._numbers[seen] = np.arange(1, self._characters)
        self._first, self._last = self._numbers[choices.first], self._numbers[choices.last]
        self._curse = CURSE * sliders["curse"] * (1 + voiced)
        self._curses = Phrases(choices, CURSES if -1 < sliders["curse"] != 0 else ())
        self._fixed[self._curses.within] += self._curse
        wanted = [*form.plan.required, *form.plan.encouraged]
        self._rarity = {word: features.space.rarity([simplified(word)])[0] for word in wanted}
        if voiced and form.plan.to in self._rarity:
            self._rarity[form.plan.to] = _AS_YOU
        self._insistence = _IN_A_VOICE * voiced
        self._line_ends = np.flatnonzero(choices.breaks > 0)
        self._poem_ends = np.flatnonzero(choices.is_end)

    def bias(self, state: Verse) -> Floats:
        choices, form, text = self._choices, self._form, state.text
        used = self._numbers.take(np.frombuffer(text.encode("utf-32-le"), np.uint32), mode="clip")
        uses = np.bincount(used, minlength=self._characters).clip(max=3).astype(np.float32)
        bias: Floats = self._fixed + self._repeat * (uses[self._first] + uses[self._last])
        if state.lines and not state.line:
            openers = self._numbers.take([ord(line[0]) for line in state.lines], mode="clip")
            bias += self._opener * np.bincount(openers, minlength=self._characters)[self._first]
        bias[self._curses.completing(state.line)] += self._curse
        bias[self._poem_ends] += max(0, len(state.lines) - _USUAL_LINES)
        if len(state.line) >= _PULLED_FROM and form.answers_rhyme(state):
            bias += np.float32(_RHYME_PULL) * form.closers(state)
            bias[self._line_ends] += _BREAK_PULL * form.may_break(state)

        # With its rarity cancelled, a word is likeliest where the context most calls for it.
        lateness = min(1, len(state.lines) / min(_USUAL_LINES, len(form.plan.lines)))
        urgency = _OVERDUE if form.overdue(state) else _EARLY + (_LATE - _EARLY) * lateness
        insistence = self._insistence * min(len(state.lines) + 1, 4)
        for word in state.missing:
            bias[choices.own[word]] += self._rarity[word] + urgency + insistence
        for word in form.plan.encouraged:
            bias[choices.own[word]] += (
                -30 if word in text else self._rarity[word] + _ENCOURAGED + insistence
            )
        return bias

    def fluency(self, draws: Sequence[Draw]) -> float:
        """How much likelier the words are in their places than anywhere, on average.

        Unlike plain likelihood, this does not favour a string of common words.
        """
        gains = (math.log(draw.model + 1e-30) + self._usual[draw.choice] for draw in draws)
        return float(sum(min(gain, _WELL_EXPECTED) for gain in gains)) / max(len(draws), 1)

    def nearness(self, texts: Sequence[Sequence[int]]) -> Floats:
        """Of runs of choices to the title, by the topical slider.

        The topic only chooses among lines. Pulled towards its words, the model writes lists.
        """
        telling = (sorted(self._relatedness[list(set(run))], key=abs) for run in texts)
        return np.array([sum(words[-_TELLING_WORDS:]) for words in telling], np.float32)
