"""Fit a Chinese model's critic to rated poems, and save it in the model's folder.

python scripts/fit_chinese_critic.py MODEL corpora/zh-modern-rated.jsonl.xz

A row has a `topic`, `lines`, and `fault`: the first line with a plain fault, or 0 for none.
The model must have a voice.
"""

import json
import lzma
import sys
import zlib
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from rhapsode.chinese import critic
from rhapsode.chinese.classical.cues import shi_cue
from rhapsode.chinese.classical.images import subject_of
from rhapsode.chinese.modern.tokens import NEWLINE
from rhapsode.chinese.writer import Writers
from rhapsode.decoding.reader import Text

RIDGES = (5.0, 400.0)
"""For the measures, and for the model's states."""
FOLDS = 5
BATCH = 32


def modern_runs(writer, poem):
    """The critic's topic, the prompt, and each line's runs, as the search feeds them."""
    lines = [[[token] for token in writer.dialect.encode(f"{line}\n")] for line in poem["lines"]]
    return poem["topic"], writer.prompt(poem["topic"]), lines


def classical_runs(writer, poem):
    subject = subject_of(poem["topic"], np.random.default_rng(0))
    cues = [shi_cue(len(line), n, len(poem["lines"])) for n, line in enumerate(poem["lines"])]
    lines = [[[writer.token_of(character)] for character in line] for line in poem["lines"]]
    for runs, cue in zip(lines, [*cues[1:], NEWLINE], strict=True):
        runs[-1].append(writer.token_of(cue))
    return subject.topic, [*writer.heading(subject, True), writer.token_of(cues[0])], lines


def read(reader, prompts, poems):
    """For each poem, its text before the first line and after each."""
    texts = reader.extend([Text(tuple(prompt)) for prompt in prompts], [()] * len(prompts))
    kept = [[text] for text in texts]
    steps = [[(run, run is line[-1]) for line in lines for run in line] for lines in poems]
    for at in range(max(map(len, steps))):
        live = [n for n, runs in enumerate(steps) if at < len(runs)]
        longer = reader.extend([texts[n] for n in live], [steps[n][at][0] for n in live])
        for n, text in zip(live, longer, strict=True):
            texts[n] = text
            kept[n] += [text] * steps[n][at][1]
    return kept


def examples(model, poems):
    """Each line up to the first fault: its features, whether it is sound, and its topic's fold."""
    writers = Writers(model, "cpu")
    if writers.own_is_classical:
        writer, runs = writers.classical, classical_runs
        reader = writer.reader
    else:
        writer, runs = writers.modern, modern_runs
        reader = partial(writer.reader, echo=0)
    rows = []
    for start in range(0, len(poems), BATCH):
        some = poems[start : start + BATCH]
        topics, prompts, lines = zip(*(runs(writer, poem) for poem in some), strict=True)
        judged = [each[: poem["fault"] or None] for poem, each in zip(some, lines, strict=True)]
        states = read(reader(voiced=True), prompts, judged)
        for poem, topic, texts in zip(some, topics, states, strict=True):
            for n, sides in enumerate(pairwise(texts), 1):
                features = writer.critic.features(topic, poem["lines"][:n], *sides)
                rows.append((features, n != poem["fault"], zlib.crc32(topic.encode()) % FOLDS))
    return map(np.array, zip(*rows, strict=True))


def fit(features, sound, ridges=RIDGES):
    """Logistic regression by Newton's method. The first feature is the constant."""
    means, scales = features.mean(axis=0), features.std(axis=0) + 1e-3
    means[0], scales[0] = 0, 1
    inputs = (features - means) / scales
    ridge = np.where(np.arange(len(means)) < critic.MEASURES, *ridges)
    weights = np.zeros(len(means), np.float32)
    for _ in range(6):
        chances = 1 / (1 + np.exp(-inputs @ weights))
        curvature = (inputs.T * (chances * (1 - chances))) @ inputs + np.diag(ridge)
        weights += np.linalg.solve(curvature, inputs.T @ (sound - chances) - ridge * weights)
    weights /= scales
    weights[0] -= weights @ means
    return weights


def held_out_auc(features, sound, folds, ridges=RIDGES):
    """How often a sound line outscores a faulty one, on topics that the fit has not seen."""
    odds = np.zeros(len(sound))
    for fold in range(FOLDS):
        held = folds == fold
        odds[held] = features[held] @ fit(features[~held], sound[~held], ridges)
    return (odds[sound, None] > odds[~sound]).mean()


def main(model, ratings):
    with lzma.open(ratings, "rt", encoding="utf-8") as rows:
        features, sound, folds = examples(model, [json.loads(row) for row in rows])
    auc = held_out_auc(features, sound, folds)
    print(f"{len(sound)} lines, {sound.mean():.0%} sound; held-out AUC {auc:.3f}")
    weights = {"weights": fit(features, sound)}
    save_file(weights, Path(model, critic.FILE), {"format": str(critic.FORMAT)})


if __name__ == "__main__":
    main(*sys.argv[1:])
