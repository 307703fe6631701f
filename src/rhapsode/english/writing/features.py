"""Hafez's style features, as rewards over the lexicon."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from rhapsode.core.arrays import Floats
from rhapsode.core.package_data import package_file
from rhapsode.core.style import DEFAULT_STYLE
from rhapsode.english.lexicon import DATA, label, stem, word_list, word_numbers
from rhapsode.english.sounds.pronunciation import words
from rhapsode.english.topics import Topics, project, zipf_frequencies
from rhapsode.english.vulgar import SWEAR_WORDS
from rhapsode.english.word_classes import FUNCTION_WORDS
from rhapsode.english.writing.brief import Brief
from rhapsode.english.writing.diction import strangeness
from rhapsode.english.writing.headings import in_words
from rhapsode.english.writing.settings import Settings
from rhapsode.english.writing.vocabulary import plain

_GAINS = ("topical", "sentiment", "concreteness", "alliteration", "word-length", "curse")
_AGAIN_AT = (-1, -0.5, 0, 1)
_TOPICAL_RANKS = (8, 60, 300, 900)
_TOPICAL_VALUES = (1.0, 0.7, 0.3, 0.0)
_ASPECT_WORDS = 90
_ASPECT_SHARE = 0.3
_STOCK_FEELINGS = ("glad", "thankful", "grateful", "proud", "happy", "sad", "hope", "wish")


@cache
def sentiment() -> Floats:
    """For each word of `word_list()`, from -1 to 1, by VADER's human ratings."""
    scores = np.zeros(len(word_list()), np.float32)
    listed = package_file("vaderSentiment", "vader_lexicon.txt").read_text(encoding="utf-8")
    for word, rating, *_ in (row.split("\t") for row in listed.splitlines() if row):
        if word in word_numbers():
            scores[word_numbers()[word]] = np.clip(float(rating) / 3, -1, 1)
    return scores


def concreteness(topics: Topics) -> Floats:
    """For each word of `word_list()`, its predicted rating from 1 to 5."""
    coefficients = np.load(DATA / "concreteness.npy")
    return np.asarray(project(topics.vectors, coefficients[:-1]) + coefficients[-1])


class Features:
    def __init__(self, brief: Brief, topics: Topics, settings: Settings) -> None:
        request, style, topic, vocabulary = (
            brief.request,
            brief.style,
            brief.topic,
            brief.plan.vocabulary,
        )
        self._lexicon = lexicon = vocabulary.lexicon
        self._topics = topics
        push = settings.slider_push
        weight = {
            name: push * getattr(settings, name.replace("-", "_")) * style[name] for name in _GAINS
        }
        usual = min(max(style["topical"], 0), DEFAULT_STYLE["topical"])
        weight["topical"] -= (push * settings.topical - settings.usual_topical) * usual
        weight["curse"] = min(weight["curse"], settings.most_for_a_curse)
        self.alliteration = weight["alliteration"]
        again = style["repetition"]
        self.repetition = np.where(
            lexicon.content, *(np.interp(again, _AGAIN_AT, gains) for gains in settings.again)
        )
        self.repetition *= push if again > 0 else 1
        self._topical_weight = weight["topical"]

        self.steady = np.zeros(len(lexicon), np.float32)
        """Rewards that apply at every use of a word."""
        if weight["sentiment"]:
            self.steady += weight["sentiment"] * self._spread(sentiment())
        if weight["concreteness"]:
            rating = np.clip(concreteness(topics) - 3.3, -1.3, 1.3)
            self.steady += weight["concreteness"] * self._spread(rating) * lexicon.content
        if weight["word-length"]:
            squared = np.minimum(np.char.str_len(lexicon.text), 10) ** 2
            # Against what the same syllables would score as short words.
            self.steady += weight["word-length"] * (squared - 12 * lexicon.length) / 30

        self._first_use = np.zeros(len(lexicon), np.float32)
        self.curse = max(0.0, weight["curse"])
        if style["curse"] > 0:
            self._first_use[self._entries(sorted(SWEAR_WORDS))] += weight["curse"]
        elif style["curse"] > -1:
            self.steady += weight["curse"] * lexicon.curse
        for texts, reward in (
            (vocabulary.names, settings.named),
            (request.encourage, settings.encouraged),
        ):
            for text in texts:
                self._first_use[vocabulary.own.get(plain(text), [])] += reward

        self.as_last_word = np.zeros(len(lexicon), np.float32)
        if mood := brief.tact.grave_mood:
            given = [topic, request.about or "", *request.encourage, brief.given_idea]
            own = self._entries(words(in_words(" ".join(given))))
            in_line, at_end = settings.strange_word
            self.steady -= in_line * self._spread(strangeness(mood, "words")) * ~own
            self.as_last_word -= at_end * self._spread(strangeness(mood, "ends")) * ~own

        self.asked_for = self.steady + self._first_use
        """What the user wants of a word, the topic apart."""
        self._relatedness = topics.relatedness(topic)
        self._topical = self._by_rank(self._relatedness)
        details = [
            part for part in (request.about or "").replace(";", ",").split(",") if part.strip()
        ]
        for detail in details[:8]:
            self._topical = np.maximum(
                self._topical, 0.8 * self._by_rank(topics.relatedness(detail))
            )
        named = [
            word
            for word in words(in_words(f"{topic} {request.about or ''}"))
            if word not in FUNCTION_WORDS
        ]
        self._topical[self._entries(named)] = 1.0
        self._topical *= lexicon.content
        told = self._entries(words(in_words(request.idea or ""))) & lexicon.content
        self._first_use[told] += settings.own_idea_word if brief.given_idea else settings.idea_word
        if brief.given_idea and not (request.to or request.occasion):
            self.steady[self._entries(_STOCK_FEELINGS) & ~told] -= settings.stock_feeling
        if request.about or request.to:
            self.steady[self._entries(["you", "your", "you're", "you've"])] += settings.addressed

    def first_use(self, stanza: int, stanzas: int) -> Floats:
        """Rewards that a word earns once. Each stanza leans to its own aspect of the topic."""
        topical = self._topical
        if stanzas > 1:
            topical = topical * (1 + _ASPECT_SHARE * self._aspect(stanza, min(stanzas, 4)))
        return np.asarray(self._first_use + self._topical_weight * topical, np.float32)

    def _aspect(self, stanza: int, aspects: int) -> Floats:
        """1 for the related words that fall to this stanza, -1 for those of the others."""
        near = np.argsort(-self._relatedness, kind="stable")[:_ASPECT_WORDS]
        vectors = self._topics.vectors[near] - self._topics.vectors[near].mean(axis=0)
        likeness = np.einsum("ad,bd->ab", vectors, vectors)
        centres = [0]
        while len(centres) < aspects:
            centres.append(int(likeness[centres, : _ASPECT_WORDS // 2].max(axis=0).argmin()))
        leaning = np.zeros(len(word_list()), np.float32)
        leaning[near] = np.where(likeness[centres].argmax(axis=0) == stanza % aspects, 1, -1)
        return self._spread(leaning)

    def _by_rank(self, relatedness: Floats) -> Floats:
        nearest = np.argpartition(-relatedness, _TOPICAL_RANKS[-1])[: _TOPICAL_RANKS[-1]]
        nearest = nearest[np.argsort(-relatedness[nearest], kind="stable")]
        values = np.zeros(len(relatedness), np.float32)
        values[nearest] = np.interp(np.arange(len(nearest)), _TOPICAL_RANKS, _TOPICAL_VALUES)
        # The commonest words say little about any topic.
        return self._spread(values * np.clip(6.2 - zipf_frequencies(), 0, 1))

    def _spread(self, by_word: Floats) -> Floats:
        return np.append(by_word, np.float32(0))[self._lexicon.word]

    def _entries(self, texts: Sequence[str]) -> np.ndarray:
        return np.isin(self._lexicon.stem, [label(stem(text)) for text in texts])
