"""Request → Poem. The only place that wires languages, models and defaults together."""

import secrets
import threading
import time
from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from os import PathLike, fspath
from typing import TYPE_CHECKING, Any, cast

from rhapsode.core.catalogue import with_files_read
from rhapsode.core.ear import Ear
from rhapsode.core.errors import InputError
from rhapsode.core.language import Language
from rhapsode.core.mended import DraftedPoem, MendedPoem, parse_mending
from rhapsode.core.poem import Draft, Line, Listener, Poem, Reviser, Writer
from rhapsode.core.request import MAX_TOPIC, Request, parse_request
from rhapsode.core.style import DEFAULT_STYLE
from rhapsode.languages import LANGUAGES, find_language, language_of, options_of
from rhapsode.models.chat import Chat

# Checking, mending and the outside writer are imported where used, so that `write` starts sooner.
if TYPE_CHECKING:
    from rhapsode.mending import Order
    from rhapsode.outside.drafting import Drafting

Models = str | PathLike[str] | Mapping[str, str | PathLike[str]] | None
"""A model for whichever language is asked for, or one for each language by its code."""

MAX_SUGGESTIONS = 20
_SILENT = Listener()


class Poet:
    """Holds the loaded models; each language's are loaded when first needed.

    `write`, `suggest` and `mend` are public. Threads may share a poet, and take turns. `defaults`
    is the style that ratings have taught, if it is to be used. `writer` is the URL of a chat
    server that drafts: by default `RHAPSODE_WRITER`, and none if it is empty.
    """

    def __init__(
        self,
        model: Models = None,
        device: str = "cpu",
        defaults: Mapping[str, float] | None = None,
        *,
        writer: str | None = None,
        writer_model: str | None = None,
    ) -> None:
        self.chat = Chat.configured(writer, writer_model)
        each = model if isinstance(model, Mapping) else dict.fromkeys(LANGUAGES, model)
        self._models = {
            find_language(code, "model").code: fspath(name) for code, name in each.items() if name
        }
        self._device, self._defaults = device, defaults or {}
        self._writers: dict[str, Writer] = {}
        self._turn = threading.RLock()

    def write(self, topic: str = "", **options: Any) -> Poem:
        """The options are those of `rhapsode write`, as in the HTTP API."""
        return self.compose(parse_request(with_files_read({"topic": topic, **options})))

    def suggest(self, draft: str | Poem, count: int = 5, **options: Any) -> list[Line]:
        """Different next lines for a draft, in its meter and rhyme, and on a poem's own idea."""
        if not 1 <= count <= MAX_SUGGESTIONS:
            raise InputError(f"the count of suggestions runs from 1 to {MAX_SUGGESTIONS}", "count")
        request, line = self.next_line(draft, **options)
        if line in request.keep:  # The form calls for a refrain.
            return [Line(request.keep[line], 0, None, None)]
        return self.alternatives(request, line, count)

    def next_line(self, draft: str | Poem, **options: Any) -> tuple[Request, int]:
        """The request for a draft's next line, and that line's number in it."""
        from rhapsode.checking import check

        options = {name: value for name, value in options.items() if value is not None}
        if isinstance(draft, Poem):
            options = {"topic": draft.topic, "idea": draft.idea, **options}
        ear = Ear.of(options)
        report = check(str(draft), say=ear.say, accent=ear.accent, rhyme_book=ear.rhyme_book)
        language = find_language(options.get("language") or report.language)
        if language.next_line is None or language.code != report.language:
            name = (LANGUAGES[report.language] if language.next_line else language).name
            raise InputError(
                f"suggest is not supported in {name}; write with keep instead", "draft"
            )
        topic = options.get("topic") or report.title or report.lines[0].text
        options |= {"topic": topic[:MAX_TOPIC], "language": language.code}
        asked = self.resolve(parse_request(with_files_read(options)))
        return language.next_line(report, asked)

    def mend(self, text: str, **options: Any) -> MendedPoem:
        """Bring a draft into its form. The options are those of `rhapsode mend`."""
        from rhapsode.mending import order_for

        return self.repair(order_for(parse_mending(with_files_read({"text": text, **options}))))

    def repair(self, order: "Order", listener: Listener = _SILENT) -> MendedPoem:
        """A draft with no fault loads no model."""
        if self.chat is None:
            return self._own_repair(order, listener)
        from rhapsode.outside.repairing import Repairing

        def finish(rest: "Order") -> MendedPoem:
            return cast(MendedPoem, listener.in_turn(lambda: self._own_repair(rest, listener)))

        return Repairing(self.chat, order, listener).poem(finish)

    def _own_repair(self, order: "Order", listener: Listener) -> MendedPoem:
        from rhapsode.mending import mend_draft

        with self._turn:
            return mend_draft(order, self.load, listener)

    def with_writer(self, writer: str | None, writer_model: str | None) -> "Poet":
        """A poet that shares this one's models."""
        twin = copy(self)
        twin.chat = Chat.configured(writer, writer_model)
        return twin

    def load(self, language: str) -> Writer:
        with self._turn:
            if language not in self._writers:
                model = self._models.get(language)
                self._writers[language] = LANGUAGES[language].load(model, self._device)
            return self._writers[language]

    def fetch_best(self, language: str) -> None:
        """So that no poem waits for the best effort's download."""
        if fetch := LANGUAGES[language].fetch_best:
            fetch(self._device)

    def validate(self, request: Request) -> None:
        """Refuse a request that cannot be met. Needs no model, and never waits its turn."""
        request = self.resolve(request)
        language, style = language_of(request), DEFAULT_STYLE | request.style
        if self.chat:
            language.editor(request, style, None)
        else:
            language.validate(request, style)

    def resolve(self, request: Request) -> Request:
        return resolve(request, has_writer=self.chat is not None)

    def compose(
        self,
        request: Request,
        listener: Listener = _SILENT,
        defaults: Mapping[str, float] | None = None,
    ) -> Poem:
        if self.chat is None:
            return self.compose_alone(request, listener, defaults)
        request, started = self.resolve(request), time.perf_counter()
        drafting = self._drafting(self.chat, request, listener, defaults)
        finished = drafting.poem()
        if finished.idea and not request.idea:
            listener.on_idea(finished.idea, True)
        for number, line in enumerate(finished.lines, 1):
            listener.on_line(number, line, True)
        writer = None if finished.is_ours else self.chat.model
        model = writer or self._writers[language_of(request).code].model_name
        draft = Draft([*finished.lines], finished.warnings, idea=finished.idea or request.idea)
        poem = _poem(request, drafting.style, drafting.seed, draft, model, started)
        return DraftedPoem(**vars(replace(poem, writer=writer)))

    def compose_alone(
        self,
        request: Request,
        listener: Listener = _SILENT,
        defaults: Mapping[str, float] | None = None,
    ) -> Poem:
        """With our own model, even if there is an outside writer."""
        request = resolve(request)
        language, seed = language_of(request), _seed(request)
        style = self._style(language, request, defaults)
        if language.code not in self._writers:
            language.validate(request, style)  # Before a wait, or a download.
        with self._turn:
            writer = self.load(language.code)
            started = time.perf_counter()
            draft = writer.write(request, style, seed, listener)
        return _poem(request, style, seed, draft, draft.model or writer.model_name, started)

    def alternatives(
        self, request: Request, line: int, count: int, listener: Listener = _SILENT
    ) -> list[Line]:
        """Other lines for one position, where `request.keep` holds the rest of the poem."""
        request = with_gap(request, line, has_writer=self.chat is not None)
        if self.chat:
            return self._drafting(self.chat, request, listener, None).lines(line, count)
        return self._own_alternatives(request, line, count, listener)

    def _own_alternatives(
        self, request: Request, line: int, count: int, listener: Listener
    ) -> list[Line]:
        language = language_of(request)
        with self._turn:
            writer = cast(Reviser, self.load(language.code))
            style = self._style(language, request, None)
            return writer.alternatives(request, style, _seed(request), listener, line, count)

    def _drafting(
        self, chat: Chat, request: Request, listener: Listener, defaults: Mapping[str, float] | None
    ) -> "Drafting":
        from rhapsode.outside.drafting import Drafting
        from rhapsode.outside.finishing import Hands

        language, seed = language_of(request), _seed(request)
        style, quiet = self._style(language, request, defaults), Listener(on_step=listener.on_step)

        def write(rest: Request) -> Draft:
            language.validate(rest, style)  # Before a wait, or a download.
            with self._turn:
                return self.load(language.code).write(rest, style, seed, quiet)

        hands = Hands(
            write=lambda rest: listener.in_turn(lambda: write(rest)),
            mend=lambda order: listener.in_turn(lambda: self._own_repair(order, quiet)),
            offer=lambda line, count: listener.in_turn(
                lambda: self._own_alternatives(request, line, count, quiet)
            ),
        )
        return Drafting(chat, request, style, seed, listener, hands)

    def _style(
        self, language: Language, request: Request, defaults: Mapping[str, float] | None
    ) -> dict[str, float]:
        if defaults is None:
            defaults = self._defaults if language.learns else {}
        style = {**DEFAULT_STYLE, **defaults, **request.style}
        return {name: style[name] for name in language.sliders}


def resolve(request: Request, has_writer: bool = False) -> Request:
    """With its language settled, and a verse to follow made a form. Refuses what that lacks."""
    language = language_of(request)
    taken = options_of(language, has_writer)
    for option, field in Request.model_fields.items():
        if option not in taken and getattr(request, option) not in (field.default, ""):
            unaided = ", without an outside writer," * (option in language.writer_options)
            raise language.lacks(f"the {option.replace('_', '-')} option{unaided}", option)
    for slider in request.style:
        if slider not in language.sliders:
            known = ", ".join(language.sliders)
            raise InputError(f"{language.name} has no style {slider!r}; it has: {known}", "style")
    settled: dict[str, Any] = {"language": language.code}
    if request.like is not None:
        from rhapsode.checking import form_like

        settled |= {"form": form_like(request.like, request.ear), "like": None}
    request = request.model_copy(update=settled)
    language.form_of(request)
    return request


def with_gap(request: Request, line: int, has_writer: bool = False) -> Request:
    """Resolved, and with `line` no longer kept."""
    request = resolve(request, has_writer)
    language = language_of(request)
    if language.next_line is None:
        raise language.lacks("offering other lines or rhyme words", "language")
    if not 1 <= line <= (length := len(language.lay_out(request)) or request.lines or 0):
        raise InputError(f"there is no line {line}: the poem has {length}", "line")
    keep = {number: text for number, text in request.keep.items() if number != line}
    return request.model_copy(update={"keep": keep})


def _poem(
    request: Request, style: Mapping[str, float], seed: int, draft: Draft, model: str, since: float
) -> Poem:
    language = language_of(request)
    shape = language.shape(request, len(draft.lines))
    return Poem(
        topic=request.topic,
        language=language.code,
        form=shape.name,
        seed=seed,
        model=model,
        beam=request.beam if "beam" in language.options else None,
        diversity=request.diversity,
        style=dict(style),
        seconds=round(time.perf_counter() - since, 3),
        lines=draft.lines,
        warnings=draft.warnings,
        trace=draft.trace,
        idea=draft.idea,
        shape=shape,
    )


def _seed(request: Request) -> int:
    return secrets.randbelow(2**31) if request.seed is None else request.seed
