"""The options of `write`, declared once. The command line and the API are derived from them."""

import unicodedata
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from rhapsode.core.catalogue import names_a_form_file, own_form
from rhapsode.core.ear import AMERICAN, Accent, Ear, RhymeBook
from rhapsode.core.errors import InputError
from rhapsode.core.forms import MAX_LINES, Form, parse_meter, parse_scheme
from rhapsode.core.style import SLIDERS

MAX_TOPIC = 500
MAX_IDEA = 1000
MAX_BEAM = 128
MAX_WORDS = 50
DEFAULT_BEAM = 16
MAX_VERSE = 40_000
Effort = Literal["quick", "best"]
_Options = TypeVar("_Options", bound=BaseModel)


def prose(text: str) -> str:
    if any(unicodedata.category(char) in ("Cc", "Cs") and not char.isspace() for char in text):
        raise ValueError("holds a control character or broken Unicode")
    return text


def _one_line(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", prose(text)).split())


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("is empty")
    return text


def _verbatim(text: str) -> str:
    _one_line(text)
    if len(text.strip().splitlines()) > 1:
        raise ValueError("must be a single line")
    return text.strip("\r\n")


def _name_or_form(given: object) -> object:
    if isinstance(given, Mapping):
        return own_form(given)
    if not isinstance(given, str | Form) or (isinstance(given, str) and len(given) > 60):
        raise ValueError("must be a form's name, or an object with a form's keys")
    if isinstance(given, str) and names_a_form_file(given):
        raise ValueError("cannot be a file here: give its keys as an object")
    return given


def _as_text(verse: str) -> str:
    """With its line end, a verse is never taken for a file's name."""
    return verse.rstrip() + "\n"


_Tidy = AfterValidator(_one_line)
_Filled = AfterValidator(_not_blank)
Text = Annotated[str, Field(max_length=MAX_TOPIC), _Tidy]
Entry = Annotated[str, Field(max_length=60), _Tidy]
Word = Annotated[Entry, _Filled]
KeptLine = Annotated[str, Field(max_length=200), AfterValidator(_verbatim), _Filled]
Weight = Annotated[float, Field(ge=-1, le=1)]
FormOption = Annotated[Entry | Form, BeforeValidator(_name_or_form)]
Verse = Annotated[str, Field(max_length=MAX_VERSE), _Filled, AfterValidator(_as_text)]


class Request(BaseModel):
    """A request for one poem. Its language and its model are the `Poet`'s business."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    topic: Text = Field(
        "", description="What the poem is about. It may be left out with an idea or an occasion."
    )
    idea: Annotated[str, Field(max_length=MAX_IDEA), _Tidy] | None = Field(
        None, description="What the poem says, in plain prose. Default: one is invented."
    )
    to: Entry | None = Field(None, description="Whom the poem addresses, by name.")
    speaker: Entry | None = Field(None, description='Who speaks, such as "her brother".')
    occasion: Entry | None = Field(None, description="Why it is sent, such as birthday.")
    language: Entry | None = Field(None, description="en or zh. Default: by the topic's script.")
    form: FormOption | None = Field(
        None, description="A name from `rhapsode forms`, or a form of your own."
    )
    like: Verse | None = Field(None, description="English: a verse whose beats and rhymes to take.")
    meter: Entry | None = Field(None, description='Such as "trochaic tetrameter" or 10101010.')
    scheme: Text | None = Field(
        None, description="Such as ABBA; X is an unrhymed line and a space a stanza break."
    )
    lines: int | None = Field(
        None, ge=1, le=MAX_LINES, description="How many lines; the scheme repeats to fill them."
    )
    style: dict[Entry, Weight] = Field(
        {}, description=f"Sliders from -1 to 1: {', '.join(SLIDERS)}."
    )
    about: Text | None = Field(None, description="Facts to draw on.")
    say: dict[Word, Word] = Field(
        {}, max_length=MAX_WORDS, description="How a word is spoken, as in Priya=PREE-yuh."
    )
    accent: Accent = Field(
        AMERICAN, description="English: american or british rhymes and stresses."
    )
    rhyme_book: RhymeBook | None = Field(
        None, description="Classical Chinese: pingshui, cilin or xinyun. Default: by the form."
    )
    encourage: list[Word] = Field([], max_length=MAX_WORDS, description="A word to favour.")
    avoid: list[Word] = Field([], max_length=MAX_WORDS, description="A word that never appears.")
    require: list[Word] = Field([], max_length=8, description="A word or name that always appears.")
    rhyme_words: list[Entry] = Field(
        [], max_length=MAX_LINES, description="Each line's last word; an empty entry is free."
    )
    slant: bool = Field(False, description="English: allow slant rhymes.")
    keep: dict[int, KeptLine] = Field(
        {}, max_length=MAX_LINES, description="Line N (from 1) is this text, verbatim."
    )
    acrostic: Text | None = Field(None, description="Lines begin with these letters or characters.")
    diversity: float = Field(0.4, ge=0, le=1, description="Safe (0) to surprising (1).")
    sampler: Literal["ns-rh", "iqr-ip", "nucleus", "top-k", "pure"] = Field(
        "ns-rh", description="Chinese: ns-rh, iqr-ip, nucleus, top-k or pure."
    )
    top_p: float = Field(0.9, gt=0, le=1, description="Chinese: the nucleus's mass.")
    top_k: int = Field(200, ge=1, le=1_000_000, description="Chinese: how many tokens top-k keeps.")
    top1_ratio: float = Field(
        100, ge=1, le=1e9, description="Chinese: the head's tokens are at least 1/n of the top one."
    )
    rho: float | None = Field(
        None, ge=0, le=1e6, description="Chinese: IQR-IP's ρ. Default: by the diversity."
    )
    trace: bool = Field(
        False, description="Chinese: add each token's probability before and after reshaping."
    )
    candidates: int = Field(
        16, ge=1, le=64, description="Chinese: draws of a line for rejection sampling; 1 is off."
    )
    seed: int | None = Field(
        None, ge=0, lt=2**63, description="The same request and seed give the same poem."
    )
    effort: Effort | None = Field(
        None, description="quick, the default, or best. In English, best downloads 3.4 GB."
    )
    beam: int = Field(DEFAULT_BEAM, ge=1, le=MAX_BEAM, description="English: the beam's width.")

    @property
    def ear(self) -> Ear:
        return Ear(self.say, self.accent, self.rhyme_book)

    @property
    def subject(self) -> str:
        """The topic, or what stands in for one."""
        return self.topic or self.occasion or self.idea or ""

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if not self.subject:
            raise InputError("the topic is empty", "topic")
        if self.like is not None and self.form is not None:
            raise InputError("give a form or a verse to be like, not both", "like")
        if self.meter is not None:
            parse_meter(self.meter)
        if self.scheme is not None:
            parse_scheme(self.scheme)
        for number in self.keep:
            if not 1 <= number <= MAX_LINES:
                raise InputError(f"cannot keep line {number}: lines run 1 to {MAX_LINES}", "keep")
        avoided = {word.casefold() for word in self.avoid}
        for word in self.require:
            if word.casefold() in avoided:
                raise InputError(f"{word!r} is both required and avoided", "require")
        return self


def parse_request(options: Mapping[str, Any]) -> Request:
    return parse_as(Request, options)


def parse_as(kind: type[_Options], options: Mapping[str, Any]) -> _Options:
    """Validate, and report the first problem as an `InputError`."""
    try:
        return kind.model_validate(options)
    except ValidationError as invalid:
        problem = invalid.errors()[0]
        cause = problem.get("ctx", {}).get("error")
        if isinstance(cause, InputError):
            raise cause from None
        path = [_one_short_line(str(part)) for part in problem["loc"]] or ["request"]
        where = " ".join([path[0].replace("_", "-"), *(p for p in path[1:2] if not p.isdigit())])
        message = f"the {where} {cause}" if cause else f"{where}: {problem['msg']}"
        raise InputError(message, path[0]) from None


def _one_short_line(key: str) -> str:
    return " ".join(key.split())[:60]
