"""Reading a corpus: JSON Lines (plain, .xz or .gz), a text file, or a folder of text files."""

import codecs
import gzip
import json
import lzma
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from rhapsode.core.errors import InputError
from rhapsode.core.reading import decode

_UNPACKERS = {".xz": lzma.decompress, ".gz": gzip.decompress}
_BRIEF = ("about", "idea", "to", "speaker", "occasion")


@dataclass(frozen=True)
class Passage:
    title: str
    text: str
    about: str = ""
    require: tuple[str, ...] = ()
    """With `about`, the options of `write` that an English poem answers."""


@dataclass(frozen=True)
class Voiced(Passage):
    """A Chinese poem in the voice that the model is to write in."""


@dataclass(frozen=True)
class Conceived(Passage):
    """An English poem with the idea that it says, and whom it is for."""

    idea: str = ""
    to: str = ""
    speaker: str = ""
    occasion: str = ""


def read_corpus(path: Path) -> list[Passage]:
    """Every passage, tidied. A text file is one passage, and its name is the title."""
    if path.is_dir():
        files = sorted(
            file
            for file in path.rglob("*")
            if file.suffix.lower() == ".txt" and not file.name.startswith(".") and file.is_file()
        )
        passages = [_file(file, _read(file)) for file in files]
    else:
        text = _read(path)
        is_rows = path.suffix.lower() != ".txt" or text.lstrip().startswith("{")
        passages = list(_rows(path, text)) if is_rows else [_file(path, text)]
    passages = [passage for passage in passages if passage.text]
    if not passages:
        raise InputError(
            f"{path} holds no text: give JSON Lines with a `text` field, or a folder of .txt files"
        )
    return passages


def _read(path: Path) -> str:
    try:
        raw = path.read_bytes()
        unpack = _UNPACKERS.get(path.suffix.lower())
        raw = unpack(raw) if unpack else raw
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read {path}: {cause}") from error
    # A JSON string may hold these line separators bare, and they must not end its row.
    if raw.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"{"):
        raw = raw.replace("\u2028".encode(), rb"\n").replace("\u2029".encode(), rb"\n")
    return decode(raw, str(path))


def _file(path: Path, text: str) -> Passage:
    passage = _passage(path.stem, text)
    first, _, rest = passage.text.partition("\n")
    return _passage(path.stem, rest) if rest and first.strip("《》") == passage.title else passage


def _rows(path: Path, text: str) -> Iterator[Passage]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                yield _row(line.strip())
            except ValueError as error:
                raise InputError(f"{path}, line {number}: {error}") from None


def _row(line: str) -> Passage:
    try:
        row = json.loads(line)
    except json.JSONDecodeError as error:
        raise ValueError(f"not JSON ({error.msg}, column {error.colno})") from None
    if not isinstance(row, dict):
        raise ValueError("a row must be a JSON object with a `text` field")
    title, text = row.get("title"), row.get("text")
    if not isinstance(text, str) or not text.strip():
        raise ValueError("`text` is missing, empty or not a string")
    if not isinstance(title, str | None):
        raise ValueError("`title` is not a string")
    # A corpus may use these names for something else.
    brief = {name: " ".join(row[name].split()) for name in _BRIEF if isinstance(row.get(name), str)}
    listed = row["require"] if isinstance(row.get("require"), list) else []
    require = [word.strip() for word in listed if isinstance(word, str) and word.strip()]
    try:
        f"{title}{text}{''.join([*brief.values(), *require])}".encode()
    except UnicodeEncodeError:
        raise ValueError("holds half of a surrogate pair") from None
    passage = _passage(title or "", text)
    if brief.get("idea"):
        return Conceived(passage.title, passage.text, require=tuple(require), **brief)
    return replace(passage, about=brief.get("about", ""), require=tuple(require))


def _passage(title: str, text: str) -> Passage:
    lines: list[str] = []
    for line in map(str.strip, text.splitlines()):
        if line or (lines and lines[-1]):
            lines.append(line)
    return Passage(" ".join(title.split()), "\n".join(lines).strip())
