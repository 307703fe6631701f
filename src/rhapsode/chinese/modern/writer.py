"""Writes modern Chinese poems."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from rhapsode.chinese.critic import Critic
from rhapsode.chinese.modern import blend, recitation, topics
from rhapsode.chinese.modern.choices import Choices, Lexicon
from rhapsode.chinese.modern.companions import SHIPPED
from rhapsode.chinese.modern.dialects import dialect_of
from rhapsode.chinese.modern.form import Form, Verse
from rhapsode.chinese.modern.plan import Plan, make_plan
from rhapsode.chinese.modern.search import Search
from rhapsode.chinese.modern.style import Style, WordFeatures
from rhapsode.chinese.modern.tokens import PoemCodec
from rhapsode.chinese.tact import subject_of
from rhapsode.core.arrays import Floats
from rhapsode.core.poem import Draft, Line, Listener
from rhapsode.core.request import Request
from rhapsode.decoding.reader import Reader
from rhapsode.decoding.rejection import hidden_nearness
from rhapsode.decoding.samplers import make_sampler
from rhapsode.decoding.sampling import Hypothesis, Sampling, Steering
from rhapsode.models.loading import load_model

SHIPPED_NAME = "rhapsode-zh"
_TEMPERATURES = ((0.2, 0.4, 0.8, 1), (0.5, 0.62, 0.8, 0.9))
"""By diversity. A small model spreads much of its probability over words that make no sense, but
a cold distribution has no head for NS-RH to flatten."""
_IN_A_VOICE = ((0.2, 0.4, 0.8, 1), (0.45, 0.62, 1.25, 1.4))
"""A voice is far surer of its words, and its critic then picks the safest."""
_BEST = 4
"""The best effort draws this many times the candidates."""
_FEW_CHARACTERS = 1000


class ChineseWriter:
    def __init__(self, model: str | None = None, device: str = "cpu") -> None:
        self.model_name = model or SHIPPED_NAME
        self.model = load_model(model or str(SHIPPED), device)
        self.dialect = dialect_of(self.model)
        self.lexicon = Lexicon(self.dialect, self.model_name)
        self.features = WordFeatures(topics.TopicSpace(_home_of(topics.FILE, model)), self.lexicon)
        self._training_lines = recitation.LineFilter.load(_home_of(recitation.FILE, model))
        folder, self.blend, self._voice = Path(model or SHIPPED).expanduser(), None, None
        if (folder / blend.FILE).is_file():
            self.blend = blend.Blend.load(folder, PoemCodec(self.model.tokenizer))
        if (folder / blend.VOICE_FILE).is_file():
            self._voice = blend.Blend.load(folder, PoemCodec(self.model.tokenizer), voiced=True)
        blends = [each for each in (self.blend, self._voice) if each]
        self.critic = Critic(folder, self.features.space, blends)

    def write(
        self,
        request: Request,
        style: Mapping[str, float],
        seed: int,
        listener: Listener,
    ) -> Draft:
        title = subject_of(request)
        plan = make_plan(request, bans_curses=style["curse"] <= -1)
        choices = Choices(self.lexicon, self.dialect, plan.own_texts(bool(self._voice)))
        form = Form(plan, choices)
        leaning = Style(title, style, self.features, choices, form, bool(self._voice))
        reshape = make_sampler(
            request.sampler,
            request.diversity,
            request.top_p,
            request.top_k,
            request.top1_ratio,
            request.rho,
        )

        def recites(state: Verse, choice: int) -> bool:
            if choice >= len(self.lexicon.texts):
                return False
            text, known = choices.texts[choice], self._training_lines
            if state.lines and state.line and text.endswith("\n"):
                return known.continues(state.lines[-1], state.line)
            return known.recites(state.line, text.rstrip("\n"))

        def hidden(openings: Sequence[Hypothesis[Verse]]) -> Floats:
            near = self.hidden_nearness(title, [each.tokens for each in openings])
            return np.float32(style["topical"]) * near

        temperatures = _IN_A_VOICE if self._voice else _TEMPERATURES
        sampling = Sampling(
            self.reader(echo=max(0.0, 1 + 2 * style["repetition"]), voiced=True),
            choices.runs,
            choices.leads,
            form,
            Steering(leaning.bias, recites, float(np.interp(request.diversity, *temperatures))),
            np.random.default_rng(seed),
            listener.on_step,
        )
        [poem] = sampling.begin([self.prompt(title)])
        candidates = request.candidates * (_BEST if request.effort == "best" else 1)
        search = Search(sampling, form, leaning, reshape, candidates, hidden)
        if self.critic.is_fitted and candidates > 1:
            growing = search.by_critic(poem, partial(self.critic.approval, title))
        else:
            growing = search.by_fluency(poem)
        lines: list[Line] = []
        for poem in growing:
            for number in range(len(lines), len(poem.state.lines)):
                text, stanza = poem.state.lines[number], poem.state.stanzas[number]
                lines.append(Line(text, stanza, None, plan.lines[number].label))
                listener.on_line(number + 1, lines[-1], True)
        trace = _trace(poem, choices) if request.trace else None
        return Draft(lines, self._warnings(plan, leaning), trace, model=self.model_name)

    def prompt(self, title: str) -> list[int]:
        """In the model's voice, if it has one."""
        cue = [PoemCodec(self.model.tokenizer).end] if self._voice else []
        return cue + self.dialect.prompt(title)

    def reader(self, echo: float = 1.0, voiced: bool = False) -> Reader:
        mixture = (voiced and self._voice) or self.blend
        return Reader(self.model, mixture and partial(mixture, echo=echo))

    def hidden_nearness(self, title: str, texts: Sequence[Sequence[int]]) -> Floats:
        untitled = self.dialect.heading("")
        return hidden_nearness(self.model, untitled, self.dialect.encode(title), texts)

    def _warnings(self, plan: Plan, leaning: Style) -> list[str]:
        warnings = list(plan.warnings)
        if (known := len(self.lexicon.characters)) < _FEW_CHARACTERS:
            warnings.append(f"{self.model_name} can write only {known} Chinese characters")
        elif not leaning.title.any():
            warnings.append("no word of the topic suggests a subject, so the poem may stray")
        return warnings


def _home_of(file: str, model: str | None) -> Path:
    """A model from `rhapsode train` has its own companion files; any other borrows ours."""
    folder = Path(model).expanduser() if model else SHIPPED
    return folder if (folder / file).is_file() else SHIPPED


def _trace(poem: Hypothesis[Verse], choices: Choices) -> list[dict[str, Any]]:
    return [
        {
            "token": choices.texts[draw.choice],
            **{name: float(f"{getattr(draw, name):.4g}") for name in ("model", "before", "after")},
            "kept": draw.kept,
        }
        for draw in poem.draws
        if choices.texts[draw.choice]
    ]
