"""Which characters may fill the next place of a grid."""

from collections.abc import Sequence

import numpy as np

from rhapsode.chinese.classical.alphabet import Alphabet
from rhapsode.chinese.classical.books import hear, sound_of
from rhapsode.chinese.classical.plan import Row
from rhapsode.chinese.classical.script import standard
from rhapsode.chinese.modern.recitation import SHORTEST_RECITAL, LineFilter
from rhapsode.core.arrays import Bools

Lines = tuple[str, ...]
"""The poem so far, in standard characters. The last is the line in hand."""
_SPARE_RHYMES = 16


class Rules:
    def __init__(
        self, rows: Sequence[Row], alphabet: Alphabet, banned: Sequence[str], corpus: LineFilter
    ) -> None:
        self._rows, self._alphabet, self._corpus = rows, alphabet, corpus
        self.fixed = [{at: standard(c) for at, c in row.fixed.items()} for row in rows]
        theirs = "".join(c for fixed in self.fixed for c in fixed.values())
        self._phrases = tuple(word for word in banned if len(word) > 1)
        self._unbanned = ~alphabet.only("".join(word for word in banned if len(word) == 1))
        self._free = self._unbanned & ~alphabet.only(theirs)
        self._given = self._given_rhymes()
        self._endings: dict[tuple[object, ...], Bools] = {}

    def forced(self, lines: Lines) -> str | None:
        n, at = len(lines) - 1, len(lines[-1])
        if at in self.fixed[n]:
            return self.fixed[n][at]
        if (source := self._rows[n].repeats) is not None:
            return lines[source][at]
        # Where a line repeats a character, its parallel does too.
        twin = self._twins(lines)[0]
        return lines[-1][twin] if twin < at else None

    def allowed(self, lines: Lines) -> Bools:
        n, line = len(lines) - 1, lines[-1]
        row, at, alphabet = self._rows[n], len(line), self._alphabet
        allowed = self._free & ~alphabet.only("".join(lines))
        if at % 2 and row.faces is None and not any(map(_doubles, lines)):
            allowed |= alphabet.only(line[-1]) & alphabet.doubles & self._unbanned
        twins = self._twins(lines)
        for place in twins:
            if (level := row.tones[place]) is not None:
                allowed &= alphabet.tones[level]
        if at + 1 in twins:
            allowed &= alphabet.doubles
        if row.letter and at == len(row.tones) - 1:
            allowed &= self._rhyming(lines)
        return allowed

    def vetoes(self, lines: Lines, character: str, is_forced: bool) -> bool:
        """The tests that are too slow to put to every character."""
        n, line = len(lines) - 1, lines[-1] + character
        row, at = self._rows[n], len(lines[-1])
        if row.kept:
            return False
        if line.endswith(self._phrases) and not {at - 1, at} <= row.fixed.keys():
            return True
        ends = at == len(row.tones) - 1
        is_ours = ends and not row.was and len(row.fixed) < len(line)
        if is_ours and len(line) >= SHORTEST_RECITAL and self._corpus.holds([line])[0]:
            return True
        before = line[at - 1] if at and (at % 2 or ends) else ""
        if (level := row.tones[at]) is None:
            return False
        if is_forced:
            return not sound_of(character, self._alphabet.book, before).can_be(level)
        return not self._alphabet.is_read_as(level, character, before)

    def facing(self, lines: Lines) -> str:
        """The parallel of the line in hand, if that is settled."""
        n, other = len(lines) - 1, self._rows[len(lines) - 1].faces
        if other is None:
            return ""
        size = len(self._rows[other].tones)
        text = lines[other] if other < n else "".join(self.fixed[other].values())
        return text if len(text) == size == len(self._rows[n].tones) else ""

    def _twins(self, lines: Lines) -> list[int]:
        """The places that must hold the same character as the next one, itself included."""
        row, at, facing = self._rows[len(lines) - 1], len(lines[-1]), self.facing(lines)
        twins = [place for place, c in enumerate(facing) if c == facing[at]]
        clash = {True, False} <= {row.tones[place] for place in twins}
        bound = row.letter and len(row.tones) - 1 in twins
        return [at] if not twins or clash or bound or row.fixed.keys() & twins else twins

    def _given_rhymes(self) -> dict[str, set[str]]:
        """By letter, from the user's line endings. A first line may only be borrowing its rhyme."""
        given: dict[str, set[str]] = {}
        for row, fixed in [*zip(self._rows, self.fixed, strict=True)][::-1]:
            if row.letter and (last := len(row.tones) - 1) in fixed:
                text = "".join(fixed.get(at, "□") for at in range(last + 1))
                if own := set(hear(text, self._alphabet.book)[-1].rhymes(row.tones[-1])):
                    given[row.letter] = given.get(row.letter, own) & own or given[row.letter]
        return given

    def _rhyming(self, lines: Lines) -> Bools:
        row, alphabet = self._rows[len(lines) - 1], self._alphabet
        members = [n for n, other in enumerate(self._rows) if other.letter == row.letter]
        written = [n for n in members if n < len(lines) - 1 and not self._rows[n].kept]
        levels = [row.tones[-1]] if row.tones[-1] is not None else [False, True]
        key = (row.letter, *levels, *(lines[n][-1] for n in written))
        if key not in self._endings:
            rhymes = self._given.get(row.letter or "") or {
                rhyme
                for (rhyme, level), mask in alphabet.rhymes.items()
                if level in levels and mask.sum() >= len(members) + _SPARE_RHYMES
            }
            for n in written:
                if len(lines[n]) - 1 not in self.fixed[n]:
                    number, tone = alphabet.numbers[lines[n][-1]], self._rows[n].tones[-1]
                    rhymes = rhymes & {
                        rhyme
                        for (rhyme, level), mask in alphabet.rhymes.items()
                        if tone in (None, level) and mask[number]
                    }
            masks = [
                m for (r, level), m in alphabet.rhymes.items() if r in rhymes and level in levels
            ]
            self._endings[key] = np.any([alphabet.only(""), *masks], axis=0)
        return self._endings[key]


def _doubles(line: str) -> bool:
    return any(map(str.__eq__, line, line[1:]))
