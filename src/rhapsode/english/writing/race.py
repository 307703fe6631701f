"""Gives up a short poem's weaker drafts halfway: the lines that close its rhymes cost most."""

from rhapsode.english.writing.settings import Settings


class OutrunError(Exception):
    """Stops a draft's search."""


class Race:
    def __init__(self, settings: Settings, drafts: int) -> None:
        self._settings = settings
        self.running: list[int] = [*range(drafts)]
        self.halfway: dict[int, tuple[int, float]] = {}
        """For each draft that has come so far: its faults of tact, and its rating."""

    @property
    def favourite(self) -> int:
        """The draft to watch: the first, until all have been rated."""
        if any(draft not in self.halfway for draft in self.running):
            return self.running[0]
        return min(self.running, key=lambda at: (self.halfway[at][0], -self.halfway[at][1]))

    def is_lost(self, draft: int) -> bool:
        """Only a draft with no fault can put another out, so the best of those always finishes."""
        if draft not in self.halfway:
            return False
        _, own = self.halfway[draft]
        leads = [rating - own for faults, rating in self.halfway.values() if not faults]
        ahead = sum(lead > 0 for lead in leads)
        return ahead >= self._settings.finalists or max([0, *leads]) > self._settings.doomed
