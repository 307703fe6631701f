"""Shows a poem as it is written."""

import sys
from typing import TYPE_CHECKING

from rhapsode.core.home import announce
from rhapsode.core.poem import Line, Listener
from rhapsode.core.terminal import printable

if TYPE_CHECKING:
    from rich.live import Live


class Printer:
    """Only settled lines go to stdout. A terminal also sees the idea, and what may yet change."""

    def __init__(self) -> None:
        self._printed = False
        self._live: Live | None = None
        self._unsettled: dict[int, str] = {}
        """By line number; the idea is 0."""

    def begin(self, title: str | None) -> Listener:
        self._opening = "\n\n" * self._printed + (f"{printable(title)}\n\n" if title else "")
        self._stanza = 0
        self._unsettled.clear()
        return Listener(on_line=self._line, on_idea=self._idea)

    def wipe(self) -> None:
        if self._live:
            self._live.stop()
            self._live = None

    def _idea(self, idea: str, settled: bool) -> None:
        if not settled:
            self._preview(0, f"Idea: {idea}")
        elif sys.stderr.isatty():
            self._settle(0)
            print(self._opening, end="", flush=True)
            self._opening = ""
            announce(f"Idea: {idea}\n")

    def _line(self, number: int, line: Line, settled: bool) -> None:
        if not settled:
            self._preview(number, line.text)
            return
        self._settle(number)
        print(self._opening + "\n" * (line.stanza != self._stanza) + line.text, flush=True)
        self._opening, self._stanza, self._printed = "", line.stanza, True

    def _settle(self, number: int) -> None:
        self.wipe()
        self._unsettled.pop(number, None)

    def _preview(self, number: int, text: str) -> None:
        # What stdout is piped to may write on the same screen, where wiping would take its rows.
        if not (sys.stdout.isatty() and sys.stderr.isatty()):
            return
        from rich.console import Console
        from rich.live import Live
        from rich.text import Text

        self._unsettled[number] = printable(text)
        if not self._live:
            self._live = Live(
                console=Console(stderr=True),
                auto_refresh=False,
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self._live.start()
        rows = (row for _, row in sorted(self._unsettled.items()))
        self._live.update(Text("\n".join(rows), style="dim"), refresh=True)
