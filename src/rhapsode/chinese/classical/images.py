"""From a topic of today to a title and images that the old poets would have had."""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np

from rhapsode.chinese.classical.company import company
from rhapsode.chinese.classical.cues import LONGEST_HEADING
from rhapsode.chinese.classical.listings import DATA
from rhapsode.chinese.classical.script import standard
from rhapsode.chinese.sounds.rhyme import HAN

_FILLER = re.compile(
    "写给|关于|一首|一[只个条朵片场棵]|我们|[的了和与在是我你他她它们给之及把被这那很]"
)
_MOST_ROWS, _MOST_WORDS = 2, 4


@dataclass(frozen=True)
class Subject:
    heading: str
    images: list[str]
    voiced_heading: str = ""
    """The old titles and then the topic itself, for a voice that has met today's words."""
    topic: str = ""


def subject_of(topic: str, chance: np.random.Generator) -> Subject:
    rest, rows = standard(topic).lower(), []
    for word, row in _rows():
        if word in rest:
            rest = rest.replace(word, " ")
            rows += [row] * (row not in rows)
    rows = rows[:_MOST_ROWS]
    runs = HAN.findall(_FILLER.sub(" ", rest))
    own = [word for run in runs for word in _old_words(run)][:_MOST_WORDS]
    if rows:
        # The halves of a modern word say nothing of it.
        own = [word for word in own if len(word) > 1 or word in runs]
    titles = [str(chance.choice(titles)) for titles, _ in rows]
    images = [image for _, each in rows for image in each]
    heading = "".join([*titles, *own][:2] if rows else own)
    asked = "".join(HAN.findall(standard(topic)))[:LONGEST_HEADING]
    voiced = "".join(dict.fromkeys([*titles, asked]))
    return Subject(heading[:LONGEST_HEADING], list(dict.fromkeys([*own, *images])), voiced, asked)


def _old_words(run: str) -> list[str]:
    """The pairs that the corpus knows, and the characters that are left."""
    words: list[str] = []
    for character in run:
        if words and len(words[-1]) == 1 and company().count(words[-1], character):
            words[-1] += character
        elif character in company().numbers:
            words.append(character)
    return words


@cache
def _rows() -> list[tuple[str, tuple[list[str], list[str]]]]:
    """Longest first, so that 情人节 is found before 情人."""
    text = (DATA / "images.txt").read_text("utf-8")
    rows = [[part.split() for part in row.split("|")] for row in text.splitlines() if row[0] != "#"]
    found = [(word, (titles, images)) for words, titles, images in rows for word in words]
    return sorted(found, key=lambda entry: -len(entry[0]))
