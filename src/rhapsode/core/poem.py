"""What the writers produce."""

import json
import operator
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from itertools import groupby
from typing import Any, Protocol

from pydantic import TypeAdapter, ValidationError

from rhapsode.core.errors import InputError
from rhapsode.core.forms import MAX_LINES, Form, parse_form
from rhapsode.core.request import Request


@dataclass(frozen=True)
class Line:
    text: str
    stanza: int
    stress: str | None
    rhyme: str | None
    tones: str | None = None
    """In classical Chinese: 平 or 仄 for each character."""


@dataclass(frozen=True)
class Poem:
    topic: str
    language: str
    form: str
    seed: int
    model: str
    beam: int | None
    diversity: float
    style: dict[str, float]
    seconds: float
    lines: list[Line]
    warnings: list[str] = field(default_factory=list)
    trace: list[dict[str, Any]] | None = None
    idea: str | None = None
    shape: Form | None = None
    """Its form line by line, so that revising it needs no form's file. A request can take it."""
    writer: str | None = None
    """The outside writer's model, if any of its draft is left in the poem."""

    def __str__(self) -> str:
        stanzas = groupby(self.lines, lambda line: line.stanza)
        return "\n\n".join("\n".join(line.text for line in lines) for _, lines in stanzas)

    def to_dict(self) -> dict[str, Any]:
        keys = asdict(replace(self, shape=None)) | {"shape": self.shape and self.shape.to_dict()}
        for name in ("trace", "writer"):
            if keys[name] is None:
                del keys[name]
        return keys

    @classmethod
    def from_dict(cls, keys: Mapping[str, Any]) -> "Poem":
        """Undoes `to_dict`, and ignores what a server adds."""
        known = _only(cls, keys)
        known["lines"] = [Line(**_only(Line, line)) for line in keys["lines"]]
        known["shape"] = keys.get("shape") and parse_form(keys["shape"], "the poem's shape")
        return cls(**known)


def _only(kind: type, keys: Mapping[str, Any]) -> dict[str, Any]:
    return {each.name: keys[each.name] for each in fields(kind) if each.name in keys}


def parse_poem(text: str) -> Poem:
    """Read what `write --json` printed."""
    try:
        poem = TypeAdapter(Poem).validate_python(json.loads(text))
        if 0 < len(poem.lines) <= MAX_LINES:
            return poem
        cause = f"a poem has 1 to {MAX_LINES} lines"
    except ValidationError as invalid:
        problem = invalid.errors()[0]
        cause = f"{'.'.join(map(str, problem['loc']))[:60]!r}: {problem['msg']}"
    except (ValueError, RecursionError) as error:
        cause = str(error)
    raise InputError(f"expected one poem, as `rhapsode write --json` prints it ({cause})", "poem")


@dataclass(frozen=True)
class Draft:
    """A writer's part of a poem."""

    lines: list[Line]
    warnings: list[str] = field(default_factory=list)
    trace: list[dict[str, Any]] | None = None
    idea: str | None = None
    model: str | None = None
    """Where its writer has more than one."""


def _ignore(*_: object) -> None:
    return None


@dataclass(frozen=True)
class Listener:
    """Follows a poem as it is written. An exception from any function stops the work."""

    on_line: Callable[[int, Line, bool], None] = _ignore
    """Takes a line's number (from 1), the line, and whether it is settled or may be revised."""
    on_step: Callable[[], None] = _ignore
    """Called before each step of the model."""
    on_idea: Callable[[str, bool], None] = _ignore
    """Takes an invented idea, and whether it is settled. A rival draft may have another."""
    in_turn: Callable[[Callable[[], Any]], Any] = operator.call
    """Runs what an outside writer's draft needs of our own model, which a server queues."""


class Writer(Protocol):
    """One language's poet, with its models loaded."""

    @property
    def model_name(self) -> str: ...

    def write(
        self, request: Request, style: Mapping[str, float], seed: int, listener: Listener
    ) -> Draft: ...


class Reviser(Writer, Protocol):
    """A writer that can also offer other lines for one place in a poem."""

    def alternatives(
        self,
        request: Request,
        style: Mapping[str, float],
        seed: int,
        listener: Listener,
        line: int,
        count: int,
    ) -> list[Line]: ...
