"""Rebuild the English writer's data files, which the README beside them describes.

Usage: python scripts/build_word_data.py SCOWL_WORDS POEMS.jsonl.xz... --concreteness RATINGS.tsv
"""

import argparse
import csv
import json
import lzma
import re
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
from wordfreq import zipf_frequency

from rhapsode.english.sounds.dictionary import dictionary
from rhapsode.english.sounds.phones import stresses
from rhapsode.english.vulgar import is_slur
from rhapsode.english.word_classes import CONTRACTIONS, FUNCTION_WORDS, MODALS, word_set
from rhapsode.english.writing import diction, recitation
from rhapsode.models.encoder import Encoder

DATA = recitation.FILE.parent
CORPORA = Path(__file__).parents[1] / "corpora"
MODERN = sorted([*CORPORA.glob("verse*.jsonl.xz"), *CORPORA.glob("ideas*.jsonl.xz")])
SIMPLE = sorted(CORPORA.glob("simple*.jsonl.xz"))  # Too alike to count word pairs in.
MODERN_WEIGHT = 8  # The adapter's corpus is far smaller than the other, and nearer to its voice.
SHORT = word_set(
    """a ah am an as at be by do go he if in is it me my no of oh on or ox so to up us we"""
)
FRAGMENTS = word_set(
    """alt amp app asp baa bot cad cal cam chi cox deb dis doc dos ell emo ems ere err est etc
    fer gen gov hep hob hoc ids ifs inc ins ism ken lea lee lei lib mas max med meg mil mod
    moo mos neg nix non nth ops ova pap pas pol qua ref rep rev rho rte sec sic sim sis sol
    sos sot sox tam tel tho tom tor wen wiz yip yuk don cant wont didn isn doesn wasn inter
    intra anti semi multi meta para mono ultra vice versa alias html http https corp dept
    prof misc info admin admins docs sync thru gonna wanna gotta kinda sorta ain"""
)
ARCHAIC = word_set(
    """thee thou thy thine hath doth dost hast shalt wilt unto oft yon yonder nay aye yea nigh
    naught nought whence thence whither hither thither wherefore thereof therein thereby
    whereby wherein whilst morn eve fain twain lo alas hark methinks betwixt anon forsooth
    thyself ought aught"""
) - {"ought", "eve"}
PROPER = word_set(
    """I Monday Tuesday Wednesday Thursday Friday Saturday Sunday January February April June
    July August September October November December Christmas Easter Halloween Thanksgiving
    English"""
)
POSSESSIVE_NOUNS = word_set(
    """mother father sister brother grandma grandmother grandfather child baby friend lover man
    woman nature life love heart mind soul world earth sun moon sky sea ocean river water
    wind day night morning evening summer winter autumn year time city cat dog bird neighbor
    stranger someone yesterday tomorrow children"""
)


def read_poems(paths: list[Path]) -> list[dict[str, str]]:
    poems = []
    for path in paths:
        with lzma.open(path, "rt", encoding="utf-8") as rows:
            poems += map(json.loads, rows)
    return poems


def read_lines(paths: list[Path]) -> list[str]:
    lines = [line for poem in read_poems(paths) for line in poem["text"].splitlines()]
    return [line.replace("’", "'").strip() for line in lines if line.strip()]


def is_spelled_out(word: str) -> bool:
    """An initialism has no vowel, or more syllables than vowels."""
    vowels = len(re.findall("[aeiouy]|(?<=s|h)m", word))
    return not 0 < len(stresses(dictionary()[word][0])) <= vowels


def choose_words(scowl: set[str], lines: list[str]) -> list[str]:
    inside = Counter(word for line in lines for word in re.findall(r"(?<=[a-z,] )[A-Za-z]+", line))

    def belongs(word: str) -> bool:
        if not re.fullmatch("[a-z]+", word) or word not in dictionary() or is_spelled_out(word):
            return False
        if (len(word) < 3 and word not in SHORT) or word in FRAGMENTS | ARCHAIC or is_slur(word):
            return False
        if word.title() in scowl and inside[word.title()] > 6 * inside[word] + 3 and word != "god":
            return False  # Nearly always a name.
        return zipf_frequency(word, "en") >= (2.3 if inside[word] >= 8 else 2.95)

    words = {word for word in scowl if belongs(word)} - {word.lower() for word in PROPER}
    clipped = {re.sub(r"^i\b", "I", word) for word in MODALS | CONTRACTIONS}
    words |= PROPER | clipped | {f"{noun}'s" for noun in POSSESSIVE_NOUNS}
    return sorted(words, key=lambda word: (-zipf_frequency(word, "en"), word))


def count_pairs(words: list[str], lines: list[str], modern: list[str]) -> dict[str, np.ndarray]:
    """How often each word follows another within a line, and how often it ends one."""
    index = {word.lower(): at for at, word in enumerate(words)}
    pairs, totals, ends = Counter(), Counter(), Counter()
    for line in [*set(lines), *modern * MODERN_WEIGHT]:
        numbers = [index.get(word, -1) for word in re.findall("[a-z][a-z']*", line.lower())]
        totals.update(numbers)
        ends.update(numbers[-1:])
        pairs.update(pair for pair in pairwise(numbers) if min(pair) >= 0)
    kept = np.array(sorted((*pair, count) for pair, count in pairs.items() if count > 1))
    return {
        "before": kept[:, 0].astype(np.uint16),
        "after": kept[:, 1].astype(np.uint16),
        "together": kept[:, 2].astype(np.uint32),
        "totals": np.array([totals[at] for at in range(len(words))], np.uint32),
        "ends": np.array([ends[at] for at in range(len(words))], np.uint32),
        "zipf": np.array([zipf_frequency(word, "en") for word in words], np.float16),
    }


def fit_concreteness(ratings: Path) -> np.ndarray:
    """Ridge regression from a word's embedding to its rating; the last number is the intercept."""
    with ratings.open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if int(row["SUBTLEX"]) >= 30]
    rows = [row for row in rows if row["Word"] not in FUNCTION_WORDS]
    encoder, words = Encoder(), [row["Word"] for row in rows]
    x = np.vstack([encoder.embed(words[at : at + 128]) for at in range(0, len(words), 128)])
    x = np.column_stack([x, np.ones(len(x))])
    y = np.array([float(row["Conc.M"]) for row in rows])

    def fit(chosen: np.ndarray) -> np.ndarray:
        gram = x[chosen].T @ x[chosen] + 0.3 * np.eye(x.shape[1])
        return np.linalg.solve(gram, x[chosen].T @ y[chosen])

    held_out = np.random.default_rng(0).random(len(y)) < 0.2
    r = np.corrcoef(x[held_out] @ fit(~held_out), y[held_out])[0, 1]
    print(f"concreteness: r = {r:.3f} on {held_out.sum()} held-out words of {len(y)}")
    return fit(np.ones(len(y), bool)).astype(np.float32)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scowl", type=Path)
    parser.add_argument("poems", type=Path, nargs="+")
    parser.add_argument("--concreteness", type=Path)
    arguments = parser.parse_args()
    lines, modern = read_lines(arguments.poems), read_lines(MODERN)
    words = choose_words(set(arguments.scowl.read_text(encoding="utf-8").split()), lines)
    (DATA / "words.txt").write_text("\n".join(words) + "\n", encoding="utf-8")
    np.savez_compressed(DATA / "counts.npz", **count_pairs(words, lines, modern))
    np.save(recitation.FILE, recitation.build_filter(lines + modern + read_lines(SIMPLE)))
    cards = diction.count_diction(read_poems(MODERN + SIMPLE))
    diction.FILE.write_text(json.dumps(cards) + "\n")
    print(f"{len(words)} words")
    if arguments.concreteness:
        np.save(DATA / "concreteness.npy", fit_concreteness(arguments.concreteness))


if __name__ == "__main__":
    main()
