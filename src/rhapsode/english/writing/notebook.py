"""What the models have read of a draft, so that judging it needs no second reading."""

from collections.abc import Callable, Sequence
from functools import cached_property

from rhapsode.core.arrays import Floats
from rhapsode.english.writing.brief import Brief
from rhapsode.english.writing.referee import Reading
from rhapsode.english.writing.voice import Voice
from rhapsode.models.protocol import Session

Sessions = Callable[[str], tuple[Session, int]]
"""As `Voice.session`."""


class Notebook:
    def __init__(self, voice: Voice, brief: Brief, sessions: Sessions | None = None) -> None:
        self._voice, self._brief, self._sessions = voice, brief, sessions or voice.session

    def readouts(self, examples: str, runs: Sequence[Sequence[int]]) -> Floats:
        """The verse model's, after the examples and each run."""
        session, root = self._sessions(examples)
        return session.recall(root, runs)

    @cached_property
    def reading(self) -> Reading | None:
        return Reading(self._voice.referee, self._brief) if self._voice.referee else None
