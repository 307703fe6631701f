import json

import pytest

from rhapsode.core.request import parse_request
from rhapsode.english.writing import diction
from rhapsode.english.writing.tact import Tact
from tests import verse_checker as judge

SYMPATHY = {"to": "Helen", "occasion": "sympathy", "about": "her husband Tom died; he grew roses"}
MEMORIAL = {"to": "Grandma", "occasion": "funeral", "about": "Grandma died in May"}
BIRTHDAY = {"to": "Raj", "occasion": "birthday", "about": "my brother, 40; his dog died last year"}
RETIRING = {"to": "Al", "occasion": "retirement", "about": "drove for 35 years; he is 60"}
GET_WELL = {"to": "Ana", "occasion": "get well", "about": "broke her leg"}


def offends(options, text):
    return Tact(parse_request(options)).offends(text)


@pytest.mark.parametrize(
    ("options", "text"),
    [
        (SYMPATHY, "We miss you more than we can say"),
        (SYMPATHY, "Since Helen died the roses droop"),
        (SYMPATHY, "My husband grew the roses"),
        (SYMPATHY, "Your daughters wait outside"),
        (SYMPATHY, "It was your fault"),
        (SYMPATHY, "At least the funeral was fun"),
        (MEMORIAL, "I hope you get well soon"),
        (BIRTHDAY, "Your dog has died"),
        (BIRTHDAY, "Now you are fifty"),
        (BIRTHDAY, "You're turning forty two"),
        (RETIRING, "For thirty years you drove"),
        (BIRTHDAY, "Your wife has baked a cake"),
        (GET_WELL, "You clumsy thing"),
        (GET_WELL, "You will never walk again"),
        (GET_WELL, "Before you die"),
        (GET_WELL, "I'm Ana, and I love your garden"),
        (RETIRING, "My name is Al"),
        (SYMPATHY, "I'm sorry that you went away"),
        (BIRTHDAY, "It's time to say goodbye"),
        ({"topic": "a miscarriage"}, "And I am thankful for the lake"),
        ({"topic": "my father's funeral"}, "I'm glad the day is warm"),
    ],
)
def test_what_a_card_must_not_say(options, text):
    assert offends(options, text)


@pytest.mark.parametrize(
    ("options", "text"),
    [
        (RETIRING, "At sixty, after thirty-five long years"),
        (SYMPATHY, "Your husband died, and we will miss him"),
        (MEMORIAL, "My grandmother, I miss you"),
        (BIRTHDAY, "My brother, you are forty"),
        ({**BIRTHDAY, "idea": "He jokes about his grave."}, "one foot in the grave"),
        ({"to": "Kate", "occasion": "wedding"}, "The bride and groom"),
        ({"topic": "New York", "about": "where my father died"}, "My father died"),
        ({"topic": "a graveyard"}, "My mother died at ninety"),
        (RETIRING, "It's time to say goodbye"),
        ({"topic": "a funeral", "idea": "I was glad that it rained."}, "I'm glad of rain"),
    ],
)
def test_what_the_brief_allows(options, text):
    assert not offends(options, text)


def test_no_slider_or_seed_brings_a_death_into_a_birthday(tiny_poet):
    dark = {"style": {"sentiment": -1, "topical": 1}, "beam": 2, "lines": 12}
    deadly = {"die", "died", "dies", "dead", "death", "dying", "grave", "funeral", "mourn", "kill"}

    def spoken(**options):
        poems = [tiny_poet.write(seed=seed, **dark, **options) for seed in range(3)]
        return {word for poem in poems for word in judge.words(str(poem))}

    assert deadly & spoken(topic="his dog died")
    assert not deadly & spoken(**BIRTHDAY)


@pytest.mark.parametrize(
    ("line", "miscalled"),
    [
        ("Chimpanzee Chloe", True),
        ("A dear Chloe", True),
        ("Poor old Chloe", True),
        ("Chloe", False),
        ("My dearest Chloe", False),
        ("Good morning, Chloe", False),
        ("I hope that Chloe", False),
        ("The chimpanzee", False),
    ],
)
def test_no_label_is_stuck_on_the_readers_name(line, miscalled):
    tact = Tact(parse_request({"to": "Chloe", "occasion": "graduation"}))
    assert tact.miscalls(line) == miscalled


@pytest.mark.parametrize(("options", "mood"), [(SYMPATHY, "grief"), (GET_WELL, "illness")])
def test_a_grave_card_keeps_to_the_rhymes_of_such_cards(tiny_poet, options, mood):
    usual = json.loads(diction.FILE.read_text())[mood]["ends"]
    poems = [tiny_poet.write(**options, beam=4, seed=seed) for seed in range(3)]
    ends = [judge.words(line.text)[-1] for poem in poems for line in poem.lines]
    assert sum(end in usual for end in ends) >= 9, ends
