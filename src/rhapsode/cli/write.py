"""`rhapsode write`"""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from rhapsode.cli.options import (
    Device,
    Model,
    WriterModel,
    WriterUrl,
    request_fields,
    with_request_options,
)
from rhapsode.cli.output import JsonFlag, print_json, report_error, warn
from rhapsode.cli.printer import Printer
from rhapsode.core.errors import InputError, NoVerseError
from rhapsode.core.poem import Listener, Poem
from rhapsode.core.request import Request, parse_request
from rhapsode.languages import language_of


@with_request_options
def command(
    topic: Annotated[str | None, typer.Argument(help="What the poem is about.")] = None,
    topics: Annotated[
        str | None, typer.Option(metavar="FILE", help="One topic a line; - is standard input.")
    ] = None,
    count: Annotated[int, typer.Option(min=1, help="Poems for each topic.")] = 1,
    model: Model = None,
    device: Device = "cpu",
    writer: WriterUrl = None,
    writer_model: WriterModel = None,
    speak: Annotated[
        Path | None, typer.Option(metavar="FILE.wav", help="Also recite an English poem.")
    ] = None,
    as_json: JsonFlag = False,
    **options: Any,
) -> None:
    """Write a poem."""
    from rhapsode.core.reading import read_topics
    from rhapsode.feedback.defaults import current_style
    from rhapsode.poet import Poet

    has_subject = topic is not None or options["idea"] or options["occasion"]
    if (topic is not None and topics is not None) or not (has_subject or topics is not None):
        raise InputError("give either a topic or --topics FILE", "topic")
    subjects = [topic or ""] if topics is None else read_topics(topics)
    poet = Poet(model, device, current_style(), writer=writer, writer_model=writer_model)
    requests = _requests(subjects, request_fields(options), poet.resolve)
    recite = _speaker(requests, count) if speak else None
    printer, failed = Printer(), len(requests) < len(subjects)
    for request in requests:
        try:
            for number in range(count):
                seed = None if request.seed is None else (request.seed + number) % 2**63
                title = None if topics is None else request.topic
                listener = Listener() if as_json else printer.begin(title)
                try:
                    poem = poet.compose(request.model_copy(update={"seed": seed}), listener)
                finally:
                    printer.wipe()
                for warning in poem.warnings:
                    warn(warning)
                if as_json:
                    print_json(poem.to_dict())
                if speak and recite:
                    recite(poem, speak)
        except (InputError, NoVerseError) as error:
            if len(subjects) == 1 or getattr(error, "field", None) == "device":
                raise
            report_error(f"{request.topic}: {error}")
            failed = True
    if failed:
        raise typer.Exit(2)


def _requests(
    subjects: list[str], fields: dict[str, Any], resolve: Callable[[Request], Request]
) -> list[Request]:
    """One bad topic in a list does not stop the others."""
    requests, errors = [], []
    for subject in subjects:
        try:
            requests.append(resolve(parse_request({**fields, "topic": subject})))
        except InputError as error:
            errors.append((subject, error))
    if not requests:
        raise errors[0][1]
    for subject, problem in errors:
        report_error(f"{subject[:60]}: {problem}")
    return requests


def _speaker(requests: list[Request], count: int) -> Callable[[Poem, Path], None]:
    if len(requests) * count > 1:
        raise InputError("--speak recites one poem at a time", "speak")
    language = language_of(requests[0])
    if language.speaker is None:
        raise language.lacks("--speak", "speak")
    return language.speaker()
