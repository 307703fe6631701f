"""Beam search that compares hypotheses only when they have come equally far.

Choices differ in length, so comparing after equal numbers of steps would favour long ones.
Instead each candidate waits in the stack of the stage it reaches. A step feeds the model the best
of the next stack, plus any latecomers that would have made the beam of an earlier one.
"""

import heapq
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, NamedTuple, Protocol

import numpy as np

from rhapsode.core.arrays import Device, Floats
from rhapsode.decoding.constraint import State
from rhapsode.decoding.lockstep import Feed, Task
from rhapsode.decoding.samplers import flatten_head
from rhapsode.models.protocol import Session

_CHOICES_EACH = 16
_CHOICE_MARGIN = 14.0
_TOP1_RATIO = 100.0


class Stage(NamedTuple):
    rank: int
    """Never falls along a hypothesis."""
    width: int
    margin: float
    """Candidates this far behind the stage's best are dropped unseen."""
    waits: bool = False
    """Whether all earlier stages must be exhausted first."""
    second_look: int | None = None
    """If the best arrives strained, the rank from which the next best candidates get a turn."""
    revisited: bool = False
    """Whether a second look can come back here. If not, those that miss the beam are freed."""


class Opinion(NamedTuple):
    cost: float = 0.0
    strain: float = 0.0
    doubt: float = 0.0
    """A cost that is refunded at the next step."""


class Guide(Protocol[State]):
    """A constraint together with the scores of its choices."""

    def readings(self, state: State) -> Sequence[State]:
        """The states that one text may be in."""
        ...

    def scores(self, state: State, log_probs: Any) -> Any:
        """[choices], on the model's device: log P + Σ weight × feature, or -inf if not allowed."""
        ...

    def review(self, state: State, choice: int, first: float, rest: float) -> tuple[float, float]:
        """Given log P of a choice's first token and of the rest: what to add to the score that
        was guessed for it, and how strained it is.
        """
        ...

    def reread(self, states: Sequence[State], readouts: Floats) -> Sequence[Opinion]:
        """Given a beam, best first, and the model's state after each: a second opinion on as many
        as are worth keeping. Empty where there is nothing to say.
        """
        ...

    def stage(self, state: State, choice: int) -> Stage: ...

    def advance(self, state: State, choice: int) -> State: ...

    def tokens(self, state: State, choice: int) -> Sequence[int]: ...

    def sequel(self, state: State) -> Sequence[int]:
        """Tokens that the model reads on reaching a state. They are not scored."""
        ...

    def penalty(self, state: State, choice: int) -> float:
        """Costs too dear to compute for every choice. `state` is the one reached."""
        ...

    def kin(self, state: State) -> Sequence[tuple[Hashable, float]]:
        """Traits, each with its cost for every better candidate that shares it."""
        ...


@dataclass(frozen=True)
class Hypothesis(Generic[State]):
    state: State
    node: int
    log_probs: Any
    score: float = 0.0
    strain: float = 0.0
    just_strained: bool = False
    doubt: float = 0.0


@dataclass(slots=True)
class _Candidate(Generic[State]):
    priority: float
    parent: Hypothesis[State]
    source: State
    choice: int
    state: State | None = None
    kin: Sequence[tuple[Hashable, float]] = ()
    charged: bool = False


@dataclass
class _Stack(Generic[State]):
    waiting: list[_Candidate[State]] = field(default_factory=list)
    passed: list[_Candidate[State]] = field(default_factory=list)
    """The best of those that missed the beam."""
    taken: list[float] = field(default_factory=list)
    traits: Counter[Hashable] = field(default_factory=Counter)


@dataclass
class BeamSearch(Generic[State]):
    session: Session
    device: Device
    guide: Guide[State]
    diversity: float
    noise: float
    """The scale of the Gumbel noise that picks among choices that NS-RH has made equal."""
    random: np.random.Generator
    held: Sequence[int] = ()
    """Nodes that the caller will want afterwards."""

    def run(
        self,
        start: Hypothesis[State],
        goal: int,
        on_step: Callable[[list[Hypothesis[State]]], None],
    ) -> Task[list[Hypothesis[State]]]:
        """The hypotheses that reach the rank `goal`, best first. That stage must wait."""
        stacks: dict[Stage, _Stack[State]] = {}
        beam, frontier = [start], -1
        reopened: set[Stage] = set()
        while frontier < goal:
            self._expand(beam, stacks)
            chosen: list[_Candidate[State]] = []
            while not chosen:
                chosen, frontier = self._next_batch(stacks, frontier)
            spare = [c for stack in stacks.values() for c in (*stack.waiting, *stack.passed)]
            beam = yield from self._feed(chosen, [*self.held, *{c.parent.node for c in spare}])
            on_step(beam)
            stage = self.guide.stage(chosen[-1].source, chosen[-1].choice)
            if stage.second_look and beam[0].just_strained and stage not in reopened:
                reopened.add(stage)
                frontier = stage.second_look - 1
                for earlier, stack in stacks.items():
                    if frontier < earlier.rank < stage.rank:
                        stacks[earlier] = _Stack(stack.passed)
            elif stage.waits:
                stacks = {later: stack for later, stack in stacks.items() if later.rank > frontier}
        return beam

    def _next_batch(
        self, stacks: dict[Stage, _Stack[State]], frontier: int
    ) -> tuple[list[_Candidate[State]], int]:
        stages = [stage for stage, stack in stacks.items() if stack.waiting]
        late = [stage for stage in stages if stage.rank <= frontier]
        chosen = [candidate for stage in late for candidate in self._take(stage, stacks[stage])]
        upcoming = min((stage for stage in stages if stage.rank > frontier), default=None)
        if upcoming is None or (upcoming.waits and chosen):
            if not chosen:
                raise RuntimeError("the constraint allowed a state that cannot finish")
            return chosen, frontier
        return chosen + self._take(upcoming, stacks[upcoming]), upcoming.rank

    def _take(self, stage: Stage, stack: _Stack[State]) -> list[_Candidate[State]]:
        # A candidate's worth only falls as it is examined, so the heap's top is an upper bound.
        heap = [(-c.priority, order, c) for order, c in enumerate(stack.waiting)]
        heapq.heapify(heap)
        stack.waiting, chosen = [], []
        while heap:
            negated, order, candidate = heapq.heappop(heap)
            bar = stack.taken[0] - stage.margin if stack.taken else -np.inf
            if len(stack.taken) >= stage.width:
                bar = max(bar, stack.taken[stage.width - 1])
            if -negated <= bar:
                if stage.revisited and not stack.passed:
                    stack.passed = [candidate, *(c for *_, c in heapq.nsmallest(stage.width, heap))]
                break
            if candidate.state is None:
                candidate.state = self.guide.advance(candidate.source, candidate.choice)
                candidate.kin = self.guide.kin(candidate.state)
            kin = candidate.kin
            crowding = sum([cost * stack.traits.get(trait, 0) for trait, cost in kin])
            if not candidate.charged and candidate.priority - crowding >= -negated:
                candidate.priority -= self.guide.penalty(candidate.state, candidate.choice)
                candidate.charged = True
            worth = candidate.priority - crowding
            if worth < -negated:
                heapq.heappush(heap, (-worth, order, candidate))
                continue
            stack.traits.update(trait for trait, _ in kin)
            stack.taken = sorted([*stack.taken, worth], reverse=True)
            chosen.append(candidate)
        return chosen

    def _feed(
        self, chosen: list[_Candidate[State]], kept: list[int]
    ) -> Task[list[Hypothesis[State]]]:
        runs = [self.guide.tokens(candidate.source, candidate.choice) for candidate in chosen]
        states = [candidate.state for candidate in chosen if candidate.state is not None]
        fed = [[*run, *self.guide.sequel(state)] for run, state in zip(runs, states, strict=True)]
        [step] = yield [Feed(self.session, [c.parent.node for c in chosen], fed, kept)]
        columns = self.session.columns([run[0] for run in runs])
        picked = [c.parent.log_probs[column] for c, column in zip(chosen, columns, strict=True)]
        firsts = self.device.fetch(self.device.stack(picked)).tolist()
        beam = []
        for at, candidate in enumerate(chosen):
            rest = sum(step.inner[at][: len(runs[at]) - 1])
            change, strain = self.guide.review(candidate.source, candidate.choice, firsts[at], rest)
            parent = candidate.parent
            totals = candidate.priority + change + parent.doubt, parent.strain + strain
            beam.append(
                Hypothesis(states[at], step.nodes[at], step.resident[at], *totals, strain > 0)
            )
        order = sorted(range(len(beam)), key=lambda at: -beam[at].score)
        return self._reread([beam[at] for at in order], step.readouts[order])

    def _reread(self, beam: list[Hypothesis[State]], readouts: Floats) -> list[Hypothesis[State]]:
        opinions = self.guide.reread([each.state for each in beam], readouts)
        if not opinions:
            return beam
        beam = [
            replace(
                each,
                score=each.score - cost - doubt,
                strain=each.strain + strain,
                just_strained=each.just_strained or strain > 0,
                doubt=doubt,
            )
            for each, (cost, strain, doubt) in zip(beam, opinions, strict=False)
        ]
        return sorted(beam, key=lambda hypothesis: -hypothesis.score)

    def _expand(self, beam: list[Hypothesis[State]], stacks: dict[Stage, _Stack[State]]) -> None:
        sources = [
            (parent, state) for parent in beam for state in self.guide.readings(parent.state)
        ]
        rows = [self.guide.scores(state, parent.log_probs) for parent, state in sources]
        # At least two come back, so a choice that stays in its stage is never the only one.
        choices, scores = self.device.best(self.device.stack(rows), _CHOICES_EACH, _CHOICE_MARGIN)
        scores = self._reshape(scores)
        for (parent, state), row, values in zip(
            sources, choices.tolist(), scores.tolist(), strict=True
        ):
            for choice, value in zip(row, values, strict=True):
                if value == -np.inf:
                    break
                stage = self.guide.stage(state, choice)
                if stage not in stacks:
                    stacks[stage] = _Stack()
                stacks[stage].waiting.append(
                    _Candidate(parent.score + value, parent, state, choice)
                )

    def _reshape(self, scores: Floats) -> Floats:
        """NS-RH: even out the head of each hypothesis's choices, then let chance order them."""
        if not self.diversity:
            return scores
        total = np.logaddexp.reduce(scores, axis=1, keepdims=True)
        probs = np.exp(np.maximum(scores - total, -60)) * (scores > -np.inf)
        probs = flatten_head(probs, self.diversity, _TOP1_RATIO)
        jitter = self.noise * (self.random.gumbel(size=scores.shape) - np.euler_gamma)
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(probs) + total + jitter, np.float32)
