"""The Chinese poet: one model for modern verse, and one for classical."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from rhapsode.chinese.classical.cues import CUES
from rhapsode.chinese.classical.writer import ClassicalWriter
from rhapsode.chinese.language import is_classical
from rhapsode.chinese.modern import blend
from rhapsode.chinese.modern.writer import ChineseWriter
from rhapsode.core.poem import Draft, Line, Listener
from rhapsode.core.request import Request
from rhapsode.models.tokenizer import read_tokenizer


class Writers:
    """`model` takes the place of the shipped one of its own kind."""

    def __init__(self, model: str | None, device: str) -> None:
        self._model, self._device = model, device
        self.own_is_classical = bool(model) and _reads_cues(Path(model or "").expanduser())
        self.model_name = (self.classical if self.own_is_classical else self.modern).model_name

    @cached_property
    def modern(self) -> ChineseWriter:
        return ChineseWriter(None if self.own_is_classical else self._model, self._device)

    @cached_property
    def classical(self) -> ClassicalWriter:
        return ClassicalWriter(self._model if self.own_is_classical else None, self._device)

    def write(
        self, request: Request, style: Mapping[str, float], seed: int, listener: Listener
    ) -> Draft:
        writer = self.classical if is_classical(request) else self.modern
        return writer.write(request, style, seed, listener)

    def alternatives(
        self,
        request: Request,
        style: Mapping[str, float],
        seed: int,
        listener: Listener,
        line: int,
        count: int,
    ) -> list[Line]:
        if is_classical(request):
            return self.classical.alternatives(request, style, seed, listener, line, count)
        quiet = Listener(on_step=listener.on_step)
        drafts = (self.modern.write(request, style, seed + n, quiet) for n in range(count))
        return list(dict.fromkeys(draft.lines[line - 1] for draft in drafts))


def _reads_cues(folder: Path) -> bool:
    trained = (folder / blend.FILE).is_file()
    return trained and read_tokenizer(folder).token_to_id(CUES[0]) is not None
