"""Ideas, planned end words and the choice among drafts, on a random model with random critics."""

import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

import rhapsode
from rhapsode.core.poem import Listener
from rhapsode.core.request import parse_request
from rhapsode.core.style import DEFAULT_STYLE
from rhapsode.english.writing import critic
from rhapsode.english.writing.appraisal import ratings
from rhapsode.english.writing.brief import prepare
from rhapsode.english.writing.drafting import Drafting
from rhapsode.english.writing.ends import with_planned_ends
from rhapsode.english.writing.prompting import ByCues, ByExample, ByOutline
from rhapsode.english.writing.race import Race
from rhapsode.english.writing.settings import Settings
from rhapsode.training.corpus import Conceived
from rhapsode.training.lessons import lesson, scan
from tests import verse_checker as judge
from tests.checkpoints import save_tiny_adapter

SETTINGS = {"ideas": 2, "ideas_tried": 2, "drafts": 3, "planned_ends": [0, 2, 5], "doomed": 99}
IDEA = "The geese leave without a map. I get lost in the supermarket."


@pytest.fixture(scope="module")
def poet(tiny_model, tmp_path_factory):
    record = {"format": 2, "settings": SETTINGS}
    folder = save_tiny_adapter(
        tmp_path_factory.mktemp("outlined"), tiny_model, record, critic.FILES
    )
    return rhapsode.Poet(folder)


@pytest.fixture(scope="module")
def voice(poet):
    return poet.load("en").voice


def brief_for(**options):
    return prepare(parse_request({"beam": 2, **options}), DEFAULT_STYLE)


@pytest.mark.parametrize("form", ["quatrain", "couplet", "ballad", "limerick", "haiku", "sonnet"])
@pytest.mark.parametrize("accent", ["american", "british"])
def test_planned_end_words_keep_the_form(voice, form, accent):
    brief = brief_for(idea=IDEA, form=form, accent=accent, avoid=["light"], require=["river"])
    planned = next(with_planned_ends(voice, brief, 5, np.random.default_rng(1), lambda: None))
    ends = [wish.end_word for wish in planned.wishes[-5:]]
    assert all(ends) and len(set(ends)) == len(ends)
    lines = [line.text for line in Drafting(voice, planned, 1, Listener()).draft().lines]
    assert [judge.words(line)[-1] for line in lines[-5:]] == [end.lower() for end in ends]
    assert rhapsode.check("\n".join(lines), form=form, accent=accent).fits, lines
    assert "river" in judge.words(" ".join(lines))


def test_the_best_rated_draft_is_kept(voice):
    brief = brief_for(idea=IDEA)
    candidates = Drafting(voice, brief, 7, Listener()).candidates()
    best = max(candidates, key=lambda candidate: candidate.rating)
    assert len({candidate.state.done[0].text for candidate in candidates}) >= 3
    draft = Drafting(voice, brief, 7, Listener()).draft()
    assert [line.text for line in draft.lines] == [verse.text for verse in best.state.done]
    assert draft.idea == IDEA


@pytest.mark.parametrize("rule", [{"finalists": 1}, {"doomed": 1e-6}])
def test_drafts_that_are_behind_halfway_are_given_up(voice, fed_tokens, rule):
    def write(**changes):
        fed_tokens.clear()
        settings = voice.settings.model_copy(update={"planned_ends": (0,), **changes})
        drafting = Drafting(replace(voice, settings=settings), brief_for(idea=IDEA), 7, Listener())
        return {each.state.done for each in drafting.candidates()}, sum(fed_tokens)

    (everything, whole), (left, fewer) = write(), write(**rule)
    assert left and left < everything
    assert fewer < 0.8 * whole


def test_a_draft_with_a_fault_of_tact_puts_no_other_out():
    race = Race(Settings(finalists=1), 4)
    race.halfway |= {0: (1, 4.0), 1: (0, 2.0), 2: (0, 1.9)}
    assert [race.is_lost(draft) for draft in range(4)] == [False, False, True, False]


def test_a_seed_gives_one_poem_whatever_else_is_being_written(poet):
    def write(seed):
        return poet.write("geese", beam=2, seed=seed).lines

    alone = write(1)
    with ThreadPoolExecutor() as pool:
        other, *crowded = pool.map(write, [2, 1, 1])
    assert crowded == [alone, alone] and other != alone


def test_a_draft_is_rated_from_the_search_as_it_would_be_on_a_new_reading(voice):
    brief = brief_for(idea=IDEA, keep={2: "And never seem to need a map at all."})
    candidates = Drafting(voice, brief, 7, Listener()).candidates()
    poems = [[verse.text for verse in each.state.done] for each in candidates]
    expected = ratings(voice, brief, poems)
    np.testing.assert_allclose([each.rating for each in candidates], expected, atol=1e-3)


@pytest.mark.parametrize("form", ["quatrain", "sonnet"])
def test_each_line_is_settled_once_and_in_order_after_the_idea(poet, form):
    heard = []
    listener = Listener(
        on_line=lambda _, line, settled: heard.append((line.text, settled)),
        on_idea=lambda *news: heard.append(news),
    )
    poem = poet.compose(parse_request({"topic": "geese", "form": form, "beam": 2}), listener)
    settled = [text for text, is_settled in heard if is_settled]
    assert settled == [poem.idea, *(line.text for line in poem.lines)]
    assert heard[0] == ("geese", form == "sonnet")
    assert judge.form_faults(poem) == []


def test_an_idea_that_is_not_english_is_never_shown(poet):
    assert poet.write("geese", beam=2, seed=1).idea == "geese"


@pytest.mark.parametrize("name", ["Priya", "Mom and Dad", "Dr. Patel", "Jennifer Lopez", "Zoë"])
def test_the_name_always_appears(poet, name):
    for seed, form in enumerate(["quatrain", "limerick", "haiku"]):
        poem = poet.write(to=name, occasion="birthday", form=form, beam=2, seed=seed)
        assert any(part in str(poem) for part in name.split() if part not in ("and", "Dr."))


def test_a_card_uses_a_fact_even_if_the_model_would_not(poet):
    for seed in range(3):
        poem = poet.write(to="Ann", occasion="birthday", about="kayaks", beam=2, seed=seed)
        assert "kayak" in str(poem).lower()


def test_a_name_in_the_users_idea_can_be_written():
    assert "Okafor" in brief_for(idea="Every day Mr. Okafor feeds the crows.").plan.vocabulary.names


def test_the_writer_is_prompted_exactly_as_it_was_taught(voice):
    text = """You count the geese that cross the autumn sky,
And never seem to need a map at all.
I take the list of things I have to buy,
And lose myself inside the shopping mall."""
    who = {"to": "Ann", "speaker": "her son", "occasion": "birthday", "about": "turning 60"}
    [poem] = scan([Conceived("birthday", text, idea=IDEA, **who)])
    taught = {tuple(lesson(poem, voice.word_tokens, random.Random(n)).tokens) for n in range(60)}
    lines = text.splitlines()
    for ends in (["", "", "", ""], ["", "", "buy", "mall"], ["sky", "all", "buy", "mall"]):
        brief = brief_for(idea=IDEA, rhyme_words=ends, **who)
        tokens = voice.heading(voice.prompting.opening(brief, brief.wishes)[1])
        for at, line in enumerate(lines):
            tokens = tokens + voice.word_tokens.text(voice.prompting.cue(brief, lines[:at]))
            tokens += voice.word_tokens.text(line + "\n" * (1 + (at == 3)))
        assert tuple(tokens[:-1]) in taught


@pytest.mark.parametrize("prompting", [ByExample(), ByCues(), ByOutline()])
def test_every_model_is_told_the_idea_and_who_speaks(prompting):
    brief = brief_for(topic="autumn", idea=IDEA, to="Ann", speaker="her son", occasion="farewell")
    heading = prompting.opening(brief, brief.wishes)[1]
    assert all(text in heading for text in (IDEA, "Ann", "her son", "farewell"))


def test_a_long_form_has_a_step_of_the_idea_for_each_stanza():
    brief = brief_for(idea="They gather. They leave. They land.", scheme="AA BB CC")
    written = ["a", "b", "c", "d"]
    cues = [ByOutline().cue(brief, written[:count]) for count in range(5)]
    assert [cue.partition("\n")[0] for cue in cues[::2]] == [
        "(They gather.)",
        "(They leave.)",
        "(They land.)",
    ]
    assert not any("They" in cue for cue in cues[1::2])


def test_settings_travel_with_the_adapter(voice, tiny_model, tmp_path):
    assert (voice.settings.drafts, voice.settings.planned_ends) == (3, (0, 2, 5))
    save_tiny_adapter(tmp_path, tiny_model, {"format": 2, "settings": {"drafts": 0}})
    with pytest.raises(rhapsode.ModelError, match=r"setting drafts in .*verse_adapter\.json"):
        rhapsode.Poet(tmp_path).write("geese")


def test_an_adapter_of_the_first_format_writes_with_its_critic(tiny_model, tmp_path):
    record = {"format": 1, "seed": 0, "steps": 1, "tokens": 1, "history": []}
    poet = rhapsode.Poet(save_tiny_adapter(tmp_path, tiny_model, record, [critic.LINES]))
    poem = poet.write("geese", beam=2, seed=1)
    assert (judge.form_faults(poem), poem.idea) == ([], None)
    assert poet.load("en").voice.settings.rhyme_jolt == (3.0, 0.1)
