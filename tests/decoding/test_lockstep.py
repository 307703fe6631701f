import numpy as np
import pytest

from rhapsode.decoding.lockstep import Feed, finish, together
from rhapsode.models.loading import load_model
from rhapsode.models.protocol import ROOT


@pytest.fixture(scope="module")
def model(tiny_model):
    return load_model(str(tiny_model))


def greedy(session, prompt, length):
    node, run, tokens = ROOT, prompt, []
    for _ in range(length):
        [step] = yield [Feed(session, [node], [run])]
        node, run = step.nodes[0], [int(step.log_probs[0].argmax())]
        tokens += run
    return tokens, node, step.readouts[0]


def test_searches_side_by_side_find_what_each_finds_alone_in_the_steps_of_the_longest(
    model, fed_tokens
):
    asked = [([5, 6, 7], 2), ([5, 6, 900], 70), ([8], 9)]
    alone = [finish(greedy(model.session(), *each)) for each in asked]
    fed_tokens.clear()
    session = model.session()
    first, *others = (greedy(session, *each) for each in asked)
    [[one], rest] = finish(together([together([first]), together(others)]))
    assert (len(fed_tokens), fed_tokens[0]) == (70, 5)
    for (prompt, _), (tokens, _, readout), (found, node, _) in zip(
        asked, alone, [one, *rest], strict=True
    ):
        assert found == tokens
        text = [*prompt, *tokens[:-1]]
        assert session.locate(ROOT, text) == (node, len(text))
        np.testing.assert_allclose(session.recall(ROOT, [text])[0], readout, atol=1e-4)


def test_only_what_a_tree_lacks_is_read_again(model, fed_tokens):
    texts = [[5, 6], [5, 6, 7, 8], [5, 9, 7], [6, 7]]
    expected = model.session().extend([ROOT] * 4, texts).readouts
    session = model.session()
    kept, _ = session.extend([ROOT, ROOT], [[5, 6, 7], [5, 9, 7]]).nodes
    session.retain([kept])
    np.testing.assert_allclose(session.recall(ROOT, texts), expected, atol=1e-4)
    assert fed_tokens[2:] == [5]
