"""Waiting for a job on behalf of a client, who may leave."""

import asyncio
import json
import logging
from collections.abc import AsyncIterator, Callable
from concurrent.futures import CancelledError
from typing import Any, TypeVar

from fastapi import Request
from starlette.concurrency import run_in_threadpool

from rhapsode.core.poem import Line
from rhapsode.web.failures import describe
from rhapsode.web.jobs import Job, JobQueue

T = TypeVar("T")
_QUIET_SECONDS = 1.0
_watchers: set[asyncio.Task[None]] = set()


def cancel_on_leaving(http: Request, job: Job[Any]) -> None:
    async def watch() -> None:
        try:
            # The server also reports a disconnection once it has sent the whole response.
            while (await http.receive())["type"] != "http.disconnect":
                pass
        finally:
            job.cancel()

    watcher = asyncio.create_task(watch())
    _watchers.add(watcher)  # The event loop holds tasks only weakly.
    watcher.add_done_callback(_watchers.discard)


async def result_of(http: Request, job: Job[T]) -> T:
    cancel_on_leaving(http, job)
    loop, finished = asyncio.get_running_loop(), asyncio.Event()
    job.future.add_done_callback(lambda _: loop.call_soon_threadsafe(finished.set))
    await finished.wait()
    return job.future.result()


class EventStream:
    """Carries lines from the poet's thread to a client, as server-sent events."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._events: asyncio.Queue[str | None] = asyncio.Queue()

    def on_line(self, number: int, line: Line, settled: bool) -> None:
        self._put(_event("line", {"number": number, **vars(line), "settled": settled}))

    def on_idea(self, idea: str, settled: bool) -> None:
        self._put(_event("idea", {"text": idea, "settled": settled}))

    async def follow(
        self, job: Job[T], jobs: JobQueue, present: Callable[[T], dict[str, Any]]
    ) -> AsyncIterator[str]:
        job.future.add_done_callback(lambda _: self._put(None))
        reported = 0
        while True:
            if (ahead := jobs.ahead_of(job)) != reported:
                reported = ahead
                yield _event("queued", {"ahead": ahead})
            try:
                event = await asyncio.wait_for(self._events.get(), _QUIET_SECONDS)
            except TimeoutError:
                continue
            if event is None:
                break
            yield event
        error = CancelledError() if job.future.cancelled() else job.future.exception()
        if error is None:
            yield _event("poem", await run_in_threadpool(present, job.future.result()))
        else:
            failure = describe(error)
            if failure.status == 500:  # Outside a stream, uvicorn logs it.
                logging.getLogger(__name__).error("a request failed", exc_info=error)
            yield _event("error", {"status": failure.status, **failure.body()})

    def _put(self, event: str | None) -> None:
        self._loop.call_soon_threadsafe(self._events.put_nowait, event)


def _event(name: str, fields: dict[str, Any]) -> str:
    # ASCII only: some clients would split a line at U+2028.
    return f"event: {name}\ndata: {json.dumps(fields)}\n\n"
