"""English poems as a verse adapter sees them: a heading, then each line after its cue."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from rhapsode.checking import check
from rhapsode.core.catalogue import find_form
from rhapsode.core.errors import InputError
from rhapsode.core.forms import FEET, LineSpec, Meter, named_meter
from rhapsode.core.report import Report
from rhapsode.english.language import ENGLISH
from rhapsode.english.sounds.pronunciation import words
from rhapsode.english.word_classes import FUNCTION_WORDS
from rhapsode.english.writing.cues import cue
from rhapsode.english.writing.headings import heading, in_words
from rhapsode.english.writing.layout import Wish
from rhapsode.english.writing.outline import (
    ENDS,
    STEP_MARK,
    Outline,
    given_ends,
    idea_label,
    step_before,
)
from rhapsode.english.writing.word_tokens import WordTokens
from rhapsode.training.corpus import Conceived, Passage
from rhapsode.training.windows import IGNORED

_MOST_LINES = 16
_MOST_TOKENS = 400
_MOST_MISFITS = 0.25
# Shares of the lessons: with every last word given, with some, and with words to mention.
_ALL_ENDS, _SOME_ENDS, _MENTIONS = 0.35, 0.05, 0.1
# With an idea: the shares by how many last lines have their end words planned, of those with no
# topic, and of those whose idea is not parted into steps.
_PLANNED_ENDS = {0: 0.7, 1: 0.1, 2: 0.05, _MOST_LINES: 0.15}
_NO_TOPIC, _NO_STEPS = 0.15, 0.2


@dataclass(frozen=True)
class Scanned:
    passage: Passage
    lines: list[str]
    wishes: list[Wish]


@dataclass(frozen=True)
class Lesson:
    tokens: list[int]
    targets: list[int]
    """The token after each, or IGNORED where the writer supplies it."""


def scan(passages: Sequence[Passage]) -> Iterator[Scanned]:
    """The opening stanzas of each poem that keeps a meter."""
    for passage in passages:
        stanzas = passage.text.split("\n\n")
        while len(stanzas) > 1 and sum(part.count("\n") + 1 for part in stanzas) > _MOST_LINES:
            stanzas.pop()
        try:
            report = check("\n".join("\n\n".join(stanzas).split("\n")[: 2 * _MOST_LINES]))
        except InputError:
            continue
        if report.language == ENGLISH.code and (meters := _meters(report)):
            # The writer spells with plain spaces and apostrophes, so the adapter must learn those.
            lines = [" ".join(line.text.replace("’", "'").split()) for line in report.lines]
            yield Scanned(passage, lines, _wishes(report, meters))


def _meters(report: Report) -> Sequence[Meter]:
    if report.meter == "free" and (counted := find_form(report.form or "")):
        return [
            spec.meter for spec in counted.lay_out(len(report.lines)) if "x" in spec.meter.pattern
        ]
    foot, lines = report.meter.split()[0], report.lines
    if foot not in FEET or sum(not line.fits for line in lines) > _MOST_MISFITS * len(lines):
        return []
    return [named_meter(foot, max(1, (line.stress or "").count("1"))) for line in lines]


def _wishes(report: Report, meters: Sequence[Meter]) -> list[Wish]:
    sharing = Counter(line.rhyme for line in report.lines)
    ends = {[*lines][-1].row for _, lines in groupby(report.lines, lambda line: line.stanza)}
    return [
        Wish(
            LineSpec(meter, line.rhyme if sharing[line.rhyme] > 1 else None, line.stanza),
            kept=None,
            end_word=None,
            initial=0,
            ends_stanza=line.row in ends,
        )
        for line, meter in zip(report.lines, meters, strict=True)
    ]


def lesson(poem: Scanned, word_tokens: WordTokens, chance: random.Random) -> Lesson:
    """`chance` decides what the poem's imagined writer asked for."""
    passage = poem.passage
    if isinstance(passage, Conceived):
        wishes = _with_ends(poem, _planned(len(poem.lines), chance))
        idea = passage.idea if chance.random() > _NO_STEPS else passage.idea.replace(STEP_MARK, " ")
        parts = _outline(passage, _mentions(poem, chance), idea, wishes, chance)
    else:
        draw, idea = chance.random(), ""
        given = 1.0 if draw < _ALL_ENDS else 0.5 if draw < _ALL_ENDS + _SOME_ENDS else 0.0
        wishes = _with_ends(poem, [chance.random() < given for _ in poem.lines])
        parts = [(heading(passage.title, passage.about, _mentions(poem, chance)), False)]
    for index, (line, wish) in enumerate(zip(poem.lines, wishes, strict=True)):
        parts.append((step_before(wishes, index, idea) + cue(wishes, poem.lines[:index]), False))
        parts.append((line + ("\n\n" if wish.ends_stanza else "\n"), True))

    tokens: list[int] = []
    targets: list[int] = []
    for text, scored in parts:
        run = word_tokens.run(text, False) if text.startswith(" ") else word_tokens.text(text)
        tokens += run
        targets += run if scored else [IGNORED] * len(run)
    return Lesson(tokens[:-1][:_MOST_TOKENS], targets[1:][:_MOST_TOKENS])


def _outline(
    poem: Conceived, mentions: list[str], idea: str, wishes: list[Wish], chance: random.Random
) -> list[tuple[str, bool]]:
    """Each piece of text, and whether the model learns to write it."""
    topic = poem.title if poem.to or chance.random() > _NO_TOPIC else ""
    outline = Outline(topic, poem.to, poem.speaker, poem.occasion, poem.about, tuple(mentions))
    label = idea_label(wishes, idea.count(STEP_MARK) + 1)
    parts = [(f"{outline}{label}", False), (f" {in_words(idea)}\n", bool(topic))]
    if ends := given_ends(wishes):
        parts += [(ENDS, False), (f" {' '.join(ends)}", True), ("\n", False)]
    return parts


def _planned(lines: int, chance: random.Random) -> list[bool]:
    """Whether each line's last word is known beforehand."""
    [last] = chance.choices([*_PLANNED_ENDS], [*_PLANNED_ENDS.values()])
    share = 0.5 if chance.random() < _SOME_ENDS else 0.0
    return [index >= lines - last or chance.random() < share for index in range(lines)]


def _with_ends(poem: Scanned, given: list[bool]) -> list[Wish]:
    return [
        replace(wish, end_word=next(reversed(words(line)), None)) if known else wish
        for wish, line, known in zip(poem.wishes, poem.lines, given, strict=True)
    ]


def _mentions(poem: Scanned, chance: random.Random) -> list[str]:
    mentions = list(poem.passage.require)
    if chance.random() < _MENTIONS:
        content = {*words(" ".join(poem.lines))} - {*FUNCTION_WORDS, *words(poem.passage.title)}
        mentions += chance.sample(sorted(content), min(len(content), chance.randint(1, 2)))
    return mentions
