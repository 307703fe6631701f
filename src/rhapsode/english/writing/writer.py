"""Writes English poems."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np

from rhapsode.core.errors import InputError
from rhapsode.core.poem import Draft, Line, Listener
from rhapsode.core.request import MAX_IDEA, Request, parse_request
from rhapsode.core.style import DEFAULT_STYLE
from rhapsode.english.lexicon import DATA
from rhapsode.english.writing.automaton import State
from rhapsode.english.writing.brief import prepare
from rhapsode.english.writing.composition import Composition
from rhapsode.english.writing.drafting import Drafting
from rhapsode.english.writing.large_model import load_referee
from rhapsode.english.writing.lookahead import word_pairs
from rhapsode.english.writing.referee import Referee
from rhapsode.english.writing.voice import Voice, load_voice

BASE_MODEL = "HuggingFaceTB/SmolLM2-360M"
DEFAULT_MODEL = f"{BASE_MODEL}+verse"
"""The base with the shipped verse adapters."""
_MOST_SEARCHES = 4


def model_source(model: str | None) -> str:
    return model if model and model != DEFAULT_MODEL else str(DATA / "adapter")


class EnglishWriter:
    def __init__(self, model: str | None = None, device: str = "cpu") -> None:
        self.model_name = model or DEFAULT_MODEL
        self.voice = load_voice(model_source(model), device, self.model_name)
        self.model, self._device = self.voice.model, device
        # So that the first poem is as quick as the rest.
        usual = prepare(parse_request({"topic": "a poem"}), DEFAULT_STYLE)
        word_pairs()
        # Last, because it waits for the model's graph, which is being opened meanwhile.
        self.voice.session(self.voice.prompting.opening(usual, usual.wishes)[0])

    def write(
        self, request: Request, style: Mapping[str, float], seed: int, listener: Listener
    ) -> Draft:
        return Drafting(self._voice_for(request), prepare(request, style), seed, listener).draft()

    def alternatives(
        self,
        request: Request,
        style: Mapping[str, float],
        seed: int,
        listener: Listener,
        line: int,
        count: int,
    ) -> list[Line]:
        """Up to `count` different lines for position `line`, best first."""
        brief = prepare(request, style, revising=line - 1)
        if not brief.plan.lines[line - 1].wish.is_written:
            raise InputError(f"line {line} is a refrain: rewrite the line that it repeats", "line")
        found: list[State] = []
        random = np.random.default_rng(seed)
        if self.voice.has_ideas and not request.idea:
            # The lines around it are the best account of what the poem says.
            brief = brief.with_idea(
                " ".join(request.keep[n] for n in sorted(request.keep))[-MAX_IDEA:] or brief.topic
            )
        composition = Composition(self._voice_for(request), brief, random)
        for _ in range(_MOST_SEARCHES + count // 3):
            offered = [state.done[line - 1] for state in found]
            for state in composition.write(lambda *_: listener.on_step(), min(count, 4), offered):
                if not any(_alike(state, other, line - 1) for other in found):
                    found.append(state)
            if len(found) >= count:
                break
        return [brief.line(state, line - 1) for state in found[:count]]

    def _voice_for(self, request: Request) -> Voice:
        is_card = self.model_name == DEFAULT_MODEL and (request.to or request.occasion)
        voice = self._card_voice if is_card else self.voice
        if request.effort != "best":
            return voice
        return replace(voice, settings=voice.settings.at_best(), referee=self._referee)

    @cached_property
    def _card_voice(self) -> Voice:
        """Its adapter keeps better to who did what, and writes worse on a topic."""
        return load_voice(str(DATA / "cards"), self._device, self.model_name)

    @cached_property
    def _referee(self) -> Referee:
        return load_referee(self._device)


def _alike(one: State, other: State, index: int) -> bool:
    a, b = (set(state.done[index].entries) for state in (one, other))
    return len(a & b) > 0.6 * min(len(a), len(b))
