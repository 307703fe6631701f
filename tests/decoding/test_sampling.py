"""Sampling and rejection, on a model whose next token depends only on the text's first."""

from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest

from rhapsode.decoding.reader import Reader
from rhapsode.decoding.rejection import OPENING_TOKENS, best_opening, standardised_cosines
from rhapsode.decoding.samplers import nucleus, pure
from rhapsode.decoding.sampling import Sampling, Steering
from rhapsode.models.tree import TreeSession

AFTER = np.array([[0.5, 0.3, 0.2], [0.1, 0.3, 0.6], [1 / 3] * 3], np.float32)


class TableSession(TreeSession):
    def __init__(self, context):
        super().__init__()
        self.context, self.openers = context, np.zeros(0, np.int64)

    def columns(self, tokens):
        return list(tokens)

    def _resize(self, capacity):
        self.openers = np.pad(self.openers, (0, capacity - len(self.openers)))

    def _forward(self, batch):
        assert batch.positions.max() < self.context
        known = np.concatenate([self.openers, batch.tokens])
        openers = known[batch.sees.argmax(axis=1)]
        self.openers[batch.slots] = openers
        return np.log(AFTER[openers[batch.rows]]), np.zeros((2, len(openers), 1), np.float32)


class Length:
    def __init__(self, length, allowed=(True, True, True)):
        self.length, self.mask = length, np.array(allowed)

    def start(self):
        return 0

    def allowed(self, state):
        return self.mask

    def advance(self, state, choice):
        return state + 1

    def finished(self, state):
        return state == self.length


def sampling(constraint, context=100, **steering):
    model = SimpleNamespace(context=context, session=lambda: TableSession(context))
    runs, chance = [[0], [1], [2]], np.random.default_rng(0)
    return Sampling(Reader(model), runs, np.arange(3), constraint, Steering(**steering), chance)


def first_draws(sampler, prompt, reshape=pure, count=1):
    return [each.draws[0] for each in sampler.grow(sampler.begin([prompt]) * count, reshape)]


def test_draws_follow_the_distribution():
    seen = Counter(draw.choice for draw in first_draws(sampling(Length(1)), [0], count=2000))
    assert [seen[choice] / 2000 for choice in range(3)] == pytest.approx(AFTER[0], abs=0.04)


def test_the_constraint_acts_before_the_sampler():
    sampler = sampling(Length(1, (False, True, True)))
    [text] = sampler.grow(sampler.begin([[0]]), lambda probs: nucleus(probs, 0.5))
    assert text.draws[0] == pytest.approx((1, 0.3, 0.6, 1.0, 1))
    assert text.strain == pytest.approx(np.log(2))


def test_a_bias_multiplies_the_odds():
    sampler = sampling(Length(1), bias=lambda state: np.log([1, 1, 6], dtype=np.float32))
    before = {draw.choice: draw.before for draw in first_draws(sampler, [0], count=50)}
    assert before == pytest.approx({0: 0.25, 1: 0.15, 2: 0.6})


def test_a_low_temperature_sharpens():
    draws = first_draws(sampling(Length(1), temperature=0.5), [0], count=200)
    odds = AFTER[0] ** 2
    before = {draw.choice: draw.before for draw in draws}
    assert before == pytest.approx(dict(enumerate(odds / odds.sum())), rel=1e-4)


def test_a_vetoed_choice_is_never_taken_even_if_it_is_the_whole_nucleus():
    sampler = sampling(Length(1), vetoes=lambda state, choice: choice == 0)
    draws = first_draws(sampler, [0], reshape=lambda probs: nucleus(probs, 0.1), count=5)
    assert [draw.choice for draw in draws] == [1] * 5


def test_a_text_with_no_way_on_is_dropped():
    assert first_draws(sampling(Length(1, (False, False, False))), [0]) == []


def test_a_text_may_outgrow_the_context():
    sampler = sampling(Length(50), context=8)
    [text] = sampler.grow(sampler.begin([[0, 1]]), pure)
    assert len(text.tokens) == 50


def test_rejection_goes_on_with_the_nearest_opening():
    sampler, offered = sampling(Length(60)), []

    def twos(openings):
        offered.extend(each.tokens for each in openings)
        return np.array([each.tokens.count(2) for each in openings])

    best = best_opening(sampler, sampler.begin([[0]])[0], pure, 16, twos)
    assert [len(tokens) for tokens in set(offered)] == [OPENING_TOKENS] * 16
    assert best.tokens.count(2) == max(tokens.count(2) for tokens in offered)
    [poem] = sampler.grow([best], pure)
    assert poem.tokens[:OPENING_TOKENS] == best.tokens
    assert len(poem.tokens) == 60


def test_standardising_stops_one_large_dimension_from_deciding():
    embeddings = np.array([[900, 1], [900, 1], [1100, -1], [1100, -1]], np.float32)
    assert standardised_cosines(embeddings) == pytest.approx([1, -1, -1], abs=1e-4)
