"""Several searches that share each step of a model, which then reads its weights once for all.

A search is a generator: it yields what it wants fed, and is sent the model's answers. Only one
poem's searches ever share a step, so a seed's poem does not depend on what else is being written.
"""

from collections.abc import Generator, Sequence
from typing import NamedTuple, TypeVar

from rhapsode.models.protocol import Session, Step

Result = TypeVar("Result")


class Feed(NamedTuple):
    session: Session
    parents: Sequence[int]
    runs: Sequence[Sequence[int]]
    kept: Sequence[int] = ()
    """Other nodes that are still wanted. What no feed wants is freed."""
    scored: bool = True


Task = Generator[list[Feed], list[Step], Result]
"""It is sent a step for each feed that has runs."""


def together(tasks: Sequence[Task[Result]]) -> Task[list[Result]]:
    """The nodes of a task's last step outlive it, for whoever goes on from there."""
    results: dict[int, Result] = {}
    feeds: list[list[Feed]] = [[] for _ in tasks]
    steps: list[list[Step]] = [[] for _ in tasks]
    while True:
        for at, task in enumerate(tasks):
            if at in results:
                continue
            try:
                feeds[at] = task.send(steps[at]) if feeds[at] else next(task)
            except StopIteration as end:
                last = zip((feed for feed in feeds[at] if feed.runs), steps[at], strict=True)
                feeds[at] = [Feed(feed.session, (), (), step.nodes) for feed, step in last]
                results[at] = end.value
        if len(results) == len(tasks):
            return [results[at] for at in range(len(tasks))]
        answers = iter((yield [feed for own in feeds for feed in own]))
        steps = [[next(answers) for feed in own if feed.runs] for own in feeds]


def finish(task: Task[Result]) -> Result:
    try:
        feeds = next(task)
        while True:
            feeds = task.send(_answer(feeds))
    except StopIteration as end:
        result: Result = end.value
        return result


def _answer(feeds: list[Feed]) -> list[Step]:
    steps = {}
    for session in dict.fromkeys(feed.session for feed in feeds if feed.runs):
        own = {at: feed for at, feed in enumerate(feeds) if feed.session is session}
        parents = [parent for feed in own.values() for parent in feed.parents]
        session.retain([*parents, *(node for feed in own.values() for node in feed.kept)])
        runs = [run for feed in own.values() for run in feed.runs]
        step = session.extend(parents, runs, scored=any(feed.scored for feed in own.values()))
        start = 0
        for at, feed in own.items():
            steps[at] = step.part(slice(start, start + len(feed.runs)))
            start += len(feed.runs)
    return [steps[at] for at, feed in enumerate(feeds) if feed.runs]
