"""How often requested rhymes, line counts and acrostics hold, and whether any line is recited.

Rhymes are read with pypinyin over the whole line, apart from the product's own reading, and
recitation is checked against the corpus itself, not the filter.

    python benchmarks/chinese_form.py POEMS.jsonl
"""

import argparse
import random
from collections import Counter, defaultdict
from pathlib import Path

from pypinyin import Style, lazy_pinyin

from rhapsode import Poet
from rhapsode.chinese.modern.tokens import han_only
from rhapsode.chinese.sounds.rhyme import PARTICLES, TRACKS
from rhapsode.core.reading import read_topics
from rhapsode.training.corpus import read_corpus

SCHEMES = ("AABA", "ABAB", "XAXA", "ABBA", "AA BB")


def rhymes_hold(lines, scheme):
    groups = defaultdict(list)
    for line, letter in zip(map(han_only, lines), scheme.replace(" ", ""), strict=True):
        final = lazy_pinyin(line, style=Style.FINALS)[-1]
        track = next((name for name, finals in TRACKS.items() if final in finals), None)
        groups[letter].append((track, line[-1]))
    groups.pop("X", None)
    return all(
        len({track for track, _ in group}) == 1
        and len({character for _, character in group} - PARTICLES) == len(group)
        for group in groups.values()
        if len(group) > 1
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="The poems that the model was trained on.")
    parser.add_argument("--model")
    arguments = parser.parse_args()
    passages = read_corpus(arguments.corpus)
    taught = {line for poem in passages for line in poem.text.split("\n") if len(line) >= 10}
    topics, poet = read_topics(Path(__file__).with_name("topics-zh.txt")), Poet(arguments.model)
    chance, held = random.Random(0), Counter()
    for seed, topic in enumerate(topics):
        scheme, acrostic = chance.choice(SCHEMES), "".join(chance.sample("".join(topics), 4))
        poem = poet.write(topic, scheme=scheme, acrostic=acrostic, seed=seed)
        lines = [line.text for line in poem.lines]
        held["line count"] += len(lines) == 4
        held["acrostic"] += "".join(line[0] for line in lines) == acrostic
        held["rhyme"] += rhymes_hold(lines, scheme)
        held["nothing recited"] += not taught.intersection(lines)
    for name, count in held.items():
        print(f"{name}: {count} of {len(topics)} poems")


if __name__ == "__main__":
    main()
