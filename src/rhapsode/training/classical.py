"""From classical poems to a character model's vocabulary, lessons and companions."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from accelerate import Accelerator
from tokenizers import Tokenizer

from rhapsode.chinese.classical import cues
from rhapsode.chinese.classical.images import subject_of
from rhapsode.chinese.classical.script import standard
from rhapsode.core.errors import InputError
from rhapsode.core.script import HAN_RANGES, LOST
from rhapsode.training.corpus import Passage, Voiced
from rhapsode.training.trainer import Reporter, Run, Trainer
from rhapsode.training.vocabulary import make_tokenizer

_CLAUSE = re.compile(f"([{HAN_RANGES}]+)([^{HAN_RANGES}]*)")
_NUMBERED = re.compile("[一二三四五六七八九十百]+(?:首|绝句?|咏)$")
_NO_SUBJECT = re.compile("韵|^[和答又句诗次再]|绝句|无题|偶[成作题书]|即事|杂[诗咏兴]")
_NO_LESSON = re.compile("[偈颂挽赞哭悼]|帖子")
"""In a title: chants, elegies and court notices would lend their voice to every poem."""
_TAUGHT = {4: 0.7, 8: 0.33}
_TAUGHT_OF_CI = 0.4
"""The share of each kind that the network reads, plainest first."""
_ONE_IN = 500_000
"""A rarer character is left out of the vocabulary."""
_KEYWORDS = 2
_KEYWORD_USES = 25


@dataclass(frozen=True)
class Piece:
    title: str
    clauses: list[str]
    closes: list[bool]

    @property
    def is_shi(self) -> bool:
        return cues.is_shi([len(clause) for clause in self.clauses])

    def cued(self) -> str:
        count, is_shi = len(self.clauses), self.is_shi
        return "".join(
            (cues.shi_cue(len(text), n, count) if is_shi else cues.ci_cue(len(text), closes)) + text
            for n, (text, closes) in enumerate(zip(self.clauses, self.closes, strict=True))
        )


@dataclass(frozen=True)
class Course:
    tokenizer: Tokenizer
    pieces: list[Piece]
    poems: list[Passage]
    """Every piece but the voice's, as the model reads it."""
    lessons: list[Passage]
    valid: list[Passage] | None
    voice: list[Passage]


class ClassicalTrainer(Trainer):
    """The network reads the lessons. Phrases and lines are counted in the whole corpus."""

    def __init__(
        self, run: Run, course: Course, accelerator: Accelerator, reporter: Reporter
    ) -> None:
        super().__init__(run, accelerator, reporter)
        self._course = course

    def _counted(self) -> Sequence[Passage]:
        stage = self._run.stages[-1]
        held_out = set(map(id, stage.validation))
        voice = [poem for poem in stage.training if isinstance(poem, Voiced)]
        return voice or [poem for poem in self._course.poems if id(poem) not in held_out]

    def _lines(self) -> set[str]:
        return {line for piece in self._course.pieces for line in piece.clauses if len(line) > 4}


def plan_course(
    poems: Sequence[Passage],
    valid: Sequence[Passage] | None,
    tokenizer: Tokenizer | None = None,
    voice: Sequence[Passage] = (),
) -> Course:
    pieces = read_pieces(poems)
    if len(pieces) < 2:
        raise InputError("the corpus needs at least two whole Chinese poems", "poems")
    characters = Counter("".join("".join(piece.clauses) for piece in pieces))
    fewest = characters.total() / _ONE_IN
    kept = {character: uses for character, uses in characters.items() if uses >= fewest}
    tokenizer = tokenizer or make_tokenizer(kept | dict.fromkeys(cues.CUES, 1))
    words = Counter(word for piece in pieces for word in _words(piece))
    passages = [_passage(piece, words, characters) for piece in pieces]
    lessons = [passages[n] for n in _plainest(pieces, words, characters)]
    own, held_out = read_pieces(voice), read_pieces(valid or ())
    if voice and len(own) < 2:
        raise InputError("the voice needs at least two whole Chinese poems", "voice")
    checks = _as_asked(held_out) if own else [_passage(p, words, characters) for p in held_out]
    return Course(
        tokenizer, pieces + own, passages, lessons or passages, checks or None, _as_asked(own)
    )


def _as_asked(pieces: Sequence[Piece]) -> list[Passage]:
    """Headed as the writer would head a poem on the title."""
    chance = np.random.default_rng(0)
    return [Passage(subject_of(p.title, chance).voiced_heading, p.cued()) for p in pieces]


def read_pieces(poems: Sequence[Passage]) -> list[Piece]:
    """Less those that have lost a character."""
    pieces = []
    for poem in poems:
        found = _CLAUSE.findall(standard(poem.text))
        if found and not any(sign in poem.text for sign in LOST):
            closes = [any(stop in marks for stop in "。？！") for _, marks in found]
            pieces.append(Piece(standard(poem.title), [text for text, _ in found], closes))
    return pieces


def _words(piece: Piece) -> list[str]:
    """The pairs of characters that make a foot. They are mostly words."""
    return [
        clause[at : at + 2] for clause in piece.clauses for at in range(0, len(clause) - 3, 2)
    ] + [clause[-2:] for clause in piece.clauses]


def _passage(piece: Piece, words: Counter[str], characters: Counter[str]) -> Passage:
    """Headed by its title, if that is a subject, and otherwise by its most telling words."""
    title = _NUMBERED.sub("", re.sub(r"\s*其.{1,3}$", "", piece.title).split(" ")[-1])
    if not (piece.is_shi and 0 < len(title) <= cues.LONGEST_HEADING) or _NO_SUBJECT.search(title):
        known = [word for word in dict.fromkeys(_words(piece)) if words[word] >= _KEYWORD_USES]

        def telling(word: str) -> float:
            return words[word] / math.prod(characters[each] + 1 for each in word)

        title = "".join(sorted(known, key=telling)[-_KEYWORDS:])
    return Passage(title, piece.cued())


def _plainest(pieces: Sequence[Piece], words: Counter[str], characters: Counter[str]) -> list[int]:
    """A small model does best on poems of common characters in usual pairs."""
    kinds: dict[float, list[tuple[float, int]]] = {}
    for number, piece in enumerate(pieces):
        if not _NO_LESSON.search(piece.title):
            text, feet = "".join(piece.clauses), _words(piece)
            plain = sum(math.log(characters[each]) for each in text) / len(text)
            plain += sum(math.log(words[word]) for word in feet) / len(feet) / 2
            share = _TAUGHT[len(piece.clauses)] if piece.is_shi else _TAUGHT_OF_CI
            kinds.setdefault(share, []).append((-plain, number))
    return sorted(
        number
        for share, ranked in kinds.items()
        for _, number in sorted(ranked)[: math.ceil(share * len(ranked))]
    )
