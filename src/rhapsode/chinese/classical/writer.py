"""Writes classical verse."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from rhapsode.chinese import tact
from rhapsode.chinese.classical.alphabet import alphabet
from rhapsode.chinese.classical.check import report_on
from rhapsode.chinese.classical.images import Subject, subject_of
from rhapsode.chinese.classical.plan import Plan, Row, make_plan
from rhapsode.chinese.classical.recognition import Analysis, in_form
from rhapsode.chinese.classical.rules import Rules
from rhapsode.chinese.classical.search import Search
from rhapsode.chinese.classical.taste import Taste
from rhapsode.chinese.critic import Critic
from rhapsode.chinese.modern.blend import VOICE_FILE, Blend
from rhapsode.chinese.modern.recitation import LineFilter
from rhapsode.chinese.modern.tokens import PoemCodec, han_only, token_names
from rhapsode.chinese.modern.topics import TopicSpace
from rhapsode.core.errors import InputError
from rhapsode.core.poem import Draft, Line, Listener
from rhapsode.core.report import ChineseLine
from rhapsode.core.request import Request
from rhapsode.decoding.reader import Reader
from rhapsode.models.loading import load_model
from rhapsode.verse.layout import Verse

SHIPPED = Path(__file__).parent / "model"
SHIPPED_NAME = "rhapsode-classical"
_WIDTH, _JUDGED_WIDTH = 20, 24
_BEST = 3
"""The best effort's beam is this many times as wide."""
_NOISE = (0.05, 1.0)
"""At no diversity, and what full diversity adds."""
_ATTEMPTS = 4
_QIJUE = [7] * 4


class ClassicalWriter:
    def __init__(self, model: str | None = None, device: str = "cpu") -> None:
        folder = Path(model).expanduser() if model else SHIPPED
        self.model_name = model or SHIPPED_NAME
        self.model = load_model(str(folder), device)
        self._codec = PoemCodec(self.model.tokenizer)
        self._tokens = {name: n for n, name in enumerate(token_names(self.model.tokenizer))}
        self._known = han_only("".join(self._tokens))
        self._has_voice = (folder / VOICE_FILE).is_file()
        self._blends = {v: Blend.load(folder, self._codec, v) for v in (False, self._has_voice)}
        self._space, self._corpus = TopicSpace(folder), LineFilter.load(folder)
        self.critic = Critic(folder, self._space, list(self._blends.values()))

    def reader(self, voiced: bool) -> Reader:
        # A poem seldom repeats itself, so it casts no votes of its own.
        return Reader(self.model, partial(self._blends[voiced], echo=0.0))

    def heading(self, subject: Subject, voiced: bool) -> list[int]:
        [title] = self._codec.encode([subject.voiced_heading if voiced else subject.heading])
        return self._codec.heading(title, voiced)

    def token_of(self, character: str) -> int:
        return self._tokens.get(character, self._codec.unknown)

    def write(
        self, request: Request, style: Mapping[str, float], seed: int, listener: Listener
    ) -> Draft:
        plan = make_plan(request, style, seed)
        subject = subject_of(tact.subject_of(request, " "), np.random.default_rng(seed))
        for attempt in range(_ATTEMPTS):
            poems = self.poems(plan, subject, request, style, [seed, attempt], listener)
            if poem := next(poems, None):
                break
            plan = make_plan(request, style, seed + attempt + 1)
        else:
            raise InputError(
                f"found no way to finish {plan.form.name}: avoid or require fewer words"
            )
        lines, warnings = _lines(poem, plan.grids[0]), []
        for number, checked in enumerate(report_on(poem, None).lines, 1):
            warnings += [f"kept line {number}: {problem.message}" for problem in checked.problems]
            listener.on_line(number, lines[number - 1], True)
        if not (subject.images or request.keep):
            warnings.append("no word of the topic suggests a subject, so the poem may stray")
        return Draft(lines, warnings, model=self.model_name)

    def alternatives(
        self,
        request: Request,
        style: Mapping[str, float],
        seed: int,
        listener: Listener,
        line: int,
        count: int,
    ) -> list[Line]:
        found: dict[str, Line] = {}
        for attempt in range(2 * count):
            plan = make_plan(request, style, seed + attempt)
            subject = subject_of(
                tact.subject_of(request, " "), np.random.default_rng([seed, attempt])
            )
            last = max(line, *request.keep, 1)
            poems = self.poems(plan, subject, request, style, [seed, attempt], listener, last)
            for poem in poems:
                offered = _lines(poem, plan.grids[0])[line - 1]
                if all(2 * len({*offered.text} & {*text}) < len(text) for text in found):
                    found[offered.text] = offered
                    break
            if len(found) == count:
                break
        return list(found.values())

    def poems(
        self,
        plan: Plan,
        subject: Subject,
        request: Request,
        style: Mapping[str, float],
        seed: Sequence[int],
        listener: Listener,
        lines: int | None = None,
    ) -> Iterator[Analysis]:
        """Best first. `check` has the last word: it finds no fault in what was written."""
        for rows, texts in self.fillings(plan, subject, request, style, seed, listener, lines):
            blanks = [row.printed("□" * len(row.tones)) for row in rows[len(texts) :]]
            verses = [Verse(text, n, rows[n].stanza) for n, text in enumerate([*texts, *blanks])]
            poem = in_form(verses, plan.form, plan.book, settled=True)
            # Kept lines that clash may put the blame on a line between them.
            clash = len(request.keep) > 1 or any(rows[f.line].kept for f in poem.found.faults)
            if all(
                rows[fault.line].kept or (clash and fault.kind in ("opposition", "adhesion"))
                for fault in poem.found.faults
            ):
                yield poem

    def fillings(
        self,
        plan: Plan,
        subject: Subject,
        request: Request,
        style: Mapping[str, float],
        seed: Sequence[int],
        listener: Listener,
        lines: int | None = None,
    ) -> list[tuple[list[Row], list[str]]]:
        """The first `lines` of each grid, as they are printed."""
        letters = alphabet(self._known, plan.book)
        # A voice and its critic know only 七绝, on a subject.
        is_qijue = plan.form.genre == "shi" and [len(row.tones) for row in plan.grids[0]] == _QIJUE
        voiced = self._has_voice and is_qijue and bool(subject.voiced_heading)
        judged = voiced and self.critic.is_fitted
        # A voice's sense lies in its stock phrases, which bear less noise.
        diversity = request.diversity ** (2 if voiced else 1)
        taste = Taste(plan, subject.images, style, diversity, letters, self._space)
        width = (_JUDGED_WIDTH if judged else _WIDTH) * (_BEST if request.effort == "best" else 1)
        search = Search(
            self.reader(voiced),
            self.token_of,
            letters,
            taste,
            np.random.default_rng(seed),
            _NOISE[0] + _NOISE[1] * diversity,
            width if len(plan.grids) == 1 else width * 2 // 3,
            listener.on_step,
            partial(self.critic.approval, subject.topic) if judged else None,
        )
        heading = self.heading(subject, voiced)
        filled = [
            (each.merit + each.luck / 2, rows, each.lines)
            for rows in plan.grids
            for each in replace(search, reader=self.reader(voiced)).fill(
                rows[:lines], Rules(rows, letters, plan.banned, self._corpus), heading
            )
        ]
        return [
            (rows, [row.printed(text) for row, text in zip(rows, texts, strict=False)])
            for _, rows, texts in sorted(filled, key=lambda each: -each[0])
        ]


def _lines(poem: Analysis, rows: Sequence[Row]) -> list[Line]:
    return [
        Line(line.text, row.stanza, None, line.rhyme, line.tones)
        for line, row in zip(report_on(poem, None).lines, rows, strict=True)
        if isinstance(line, ChineseLine)
    ]
