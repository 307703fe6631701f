"""The shipped adapter and its critic, on the real base model."""

import gc
import weakref
from functools import partial

import numpy as np
import pytest

import rhapsode
from rhapsode.core.request import parse_request
from rhapsode.core.style import DEFAULT_STYLE
from rhapsode.english.writing import critic
from rhapsode.english.writing.automaton import Automaton
from rhapsode.english.writing.brief import prepare
from rhapsode.english.writing.writer import model_source
from tests import verse_checker as judge


@pytest.fixture(scope="module")
def poet():
    return rhapsode.Poet()


def test_it_writes_on_the_topic_under_a_name_that_loads_it_again(poet):
    poem = poet.write("a sailing boat", seed=1)
    assert judge.form_faults(poem) == []
    assert {"sail", "sails", "sailing", "boat"} & set(judge.words(str(poem)))
    assert model_source(poem.model) == model_source(None)


def test_given_text_is_honoured_in_a_longer_form(poet):
    kept = "The kettle sings upon the kitchen stove,"
    poem = poet.write("tea", scheme="XAXA BB", keep={1: kept}, require=["lemon"], beam=4, seed=1)
    assert (poem.lines[0].text, len(poem.lines)) == (kept, 6)
    assert "lemon" in judge.words(str(poem))
    assert rhapsode.check(str(poem), meter="iambic pentameter", scheme="XAXA BB").fits


def test_the_critic_doubts_padded_and_senseless_endings(poet):
    voice, first = poet.load("en").voice, "The nurses hurry past my open door."
    idea = "I lie awake in a hospital bed, and wait for the doctor to come."
    brief = prepare(parse_request({"topic": "a hospital", "idea": idea}), DEFAULT_STYLE)
    text, cue = voice.word_tokens.text, partial(voice.prompting.cue, brief)
    examples, heading = voice.prompting.opening(brief, brief.wishes)
    before = voice.heading(heading) + text(cue([])) + text(f"{first}\n") + text(cue([first]))
    lines = [
        "I lie awake and listen to the rain",
        "A doctor comes to check on me at noon",
        "I wait and watch the clock upon the wall",
        "And all the chairs are full of patients free",
        "A doctor comes to check on me at tree",
        "I lie awake and wait the doctor though",
    ]
    session, root = voice.session(examples)
    step = session.extend([root] * 6, [before + text(line) for line in lines])
    doubts = critic.doubts(voice.critics[critic.LINES], step.readouts, np.ones(6, bool))
    assert doubts[:3].max() + 1 < doubts[3:].min()
    assert doubts[:3].min() < voice.settings.critic_strain < doubts[3:].min()


def test_a_poems_arrays_are_freed_without_the_cycle_collector(poet, monkeypatch):
    made, start = [], Automaton.start
    monkeypatch.setattr(
        Automaton, "start", lambda self: made.append(weakref.ref(self.plan)) or start(self)
    )
    gc.disable()
    try:
        poet.write("owls", form="couplet", beam=2, seed=1)
        assert {plan() for plan in made} == {None}
    finally:
        gc.enable()


def test_a_card_is_thought_out_as_speech_to_its_reader(poet):
    brief = {"speaker": "a neighbor", "occasion": "thank you", "about": "he mended my gate"}
    poem = poet.write(to="Omar", **brief, beam=4, seed=1)
    assert {"you", "your"} & set(judge.words(poem.idea))
    assert "omar" in judge.words(str(poem))
    assert rhapsode.check(str(poem), form="quatrain").fits
