"""Fit a verse adapter's critics to ratings, and report on requests held out from the fit.

Usage: python scripts/fit_critics.py ADAPTER RATINGS.jsonl.xz

Only an adapter that knows ideas gets the critics of ideas and of whole poems.
"""

import argparse
import json
import lzma
import re
import zlib
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from rhapsode.core.request import parse_request
from rhapsode.core.style import DEFAULT_STYLE
from rhapsode.english.writing import appraisal, critic
from rhapsode.english.writing.brief import prepare
from rhapsode.english.writing.ideas import Thought, steps_for
from rhapsode.english.writing.prompting import before_idea
from rhapsode.english.writing.voice import load_voice

ACCEPTABLE_LINE, SOUND = 2, 3
RIDGES = (300.0, 1000.0, 3000.0, 10000.0, 30000.0)
LONE_FEATURE = 1000.0
"""A measure stands alone beside hundreds of the model's states, so it is held back less."""
FOLDS = 5


def read_lines(voice, brief, rated):
    """Each start of a line, with the best rating of a line that starts so."""
    text, cue, best = voice.word_tokens.text, voice.prompting.cue, {}
    examples, heading = voice.prompting.opening(brief, brief.wishes)
    for *before, line, rating in rated:
        tokens = voice.heading(heading)
        for at, written in enumerate(before):
            gap = "\n\n" if brief.wishes[at].ends_stanza else "\n"
            tokens = tokens + text(cue(brief, before[:at])) + text(written + gap)
        tokens = tokens + text(cue(brief, before))
        for end in [0, *(match.end() for match in re.finditer(r"[^ ,]+|,", line))]:
            key = (*tokens, *text(line[:end])), end == len(line), len(before)
            best[key] = max(best.get(key, 0), rating)
    session, root = voice.session(examples)
    readouts = session.extend([root] * len(best), [run for run, *_ in best], scored=False).readouts
    for readout, ((_, finished, place), rating) in zip(readouts, best.items(), strict=True):
        yield "finished lines" if finished else "unfinished lines", readout, rating, place


def read_ideas(voice, brief, rated):
    session, root = voice.session("")
    prompt = voice.heading(before_idea(brief, steps_for(brief)))
    start = session.extend([root], [prompt], scored=False)
    runs = [voice.word_tokens.run(f" {idea}\n", False) for idea, _ in rated]
    step = session.extend(start.nodes * len(runs), runs)
    for at, (run, (_, rating)) in enumerate(zip(runs, rated, strict=True)):
        thought = Thought(run, np.nansum(step.inner[at]), step.states[at], step.readouts[at])
        yield "ideas", thought.features(), rating, 0


def read_poems(voice, brief, rated):
    features = appraisal.features(voice, brief, [poem[:-1] for poem in rated])
    for row, poem in zip(features, rated, strict=True):
        yield "poems", row, poem[-1], 0


READERS = {"lines": read_lines, "ideas": read_ideas, "poems": read_poems}


def read(voices, rows, kinds):
    """By head: the features, ratings, groups of rivals and folds. Each fold has its voice."""
    found = defaultdict(list)
    for number, row in enumerate(rows):
        brief = prepare(parse_request(row["request"]), DEFAULT_STYLE)
        fold = zlib.crc32(f"{brief.topic}{brief.request.about}".encode()) % FOLDS
        for kind in filter(row.get, kinds):
            for head, features, rating, place in READERS[kind](voices[fold], brief, row[kind]):
                found[head].append((features, rating, 1000 * number + place, fold))
    return {head: [*map(np.array, zip(*items, strict=True))] for head, items in found.items()}


def ridge(x, y):
    """For each penalty: coefficients, then the intercept. A feature is penalised in its units."""
    centred, units = x - x.mean(axis=0), x.var(axis=0) + 1e-9
    units[len(units) // 64 * 64 :] /= LONE_FEATURE
    gram, moments = (centred.T @ centred).astype(np.float64), centred.T @ (y - y.mean())
    fits = [np.linalg.solve(gram + np.diag(penalty * units), moments) for penalty in RIDGES]
    return np.array([np.append(each, y.mean() - x.mean(axis=0) @ each) for each in fits])


def logistic(scores, good):
    """The slope and intercept that turn scores into log odds, by Newton's method."""
    design, line = np.column_stack([scores, np.ones(len(scores))]), np.zeros(2)
    for _ in range(20):
        p = 1 / (1 + np.exp(-design @ line))
        line += np.linalg.solve(design.T * (p * (1 - p)) @ design, design.T @ (good - p))
    return line


def auc(scores, good, groups):
    """How often a good text outscores a bad one of its group."""
    pairs = [
        (scores[mine & good][:, None] > scores[mine & ~good]).ravel()
        for mine in (groups == group for group in np.unique(groups))
    ]
    return np.concatenate(pairs).mean()


def fit(head, x, rating, rivals, fold):
    """[FOLDS + 1, features + 1]: fitted without each fold in turn, then on everything.

    They give log odds for a line, and the rating itself for an idea or a poem.
    """
    good = rating >= (ACCEPTABLE_LINE if "lines" in head else SOUND)
    fits = np.array([ridge(x[fold != n], rating[fold != n]) for n in range(FOLDS + 1)])
    tried = np.zeros((len(RIDGES), len(x)))
    for number, weights in enumerate(fits):
        tried[:, fold == number] = weights[:, :-1] @ x[fold == number].T + weights[:, -1:]
    best = np.square(tried - rating).mean(axis=1).argmin()
    held_out, weights = tried[best], fits[:, best]
    print(
        f"{len(x)} {head}, {good.mean():.0%} good; held-out AUC "
        f"{auc(held_out, good, fold):.3f}, and {auc(held_out, good, rivals):.3f} among rivals"
    )
    if "lines" in head:
        slope, intercept = logistic(held_out, good)
        weights *= slope
        weights[:, -1] += intercept
    return weights.astype(np.float32)


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("adapter", type=Path)
    parser.add_argument("ratings", type=Path)
    arguments = parser.parse_args()
    folder = arguments.adapter
    with lzma.open(arguments.ratings, "rt", encoding="utf-8") as file:
        rows = [json.loads(row) for row in file]
    voice = load_voice(str(folder), "cpu", str(folder))
    data = read([voice] * FOLDS, rows, ["lines", "ideas"] if voice.has_ideas else ["lines"])
    lines = np.stack([fit(head, *data[head]) for head in ("unfinished lines", "finished lines")], 1)
    # One that was inherited has met other faults, and the mean of the two ranks better than either.
    inherited = voice.critics.get(critic.LINES)
    np.save(folder / critic.LINES, (lines[-1] + inherited.weights) / 2 if inherited else lines[-1])
    if voice.has_ideas:
        np.save(folder / critic.IDEAS, fit("ideas", *data["ideas"])[-1:])
        # A poem is read with a critic of lines that has not seen it, as a new poem will be.
        unseen = [replace(voice, critics={critic.LINES: critic.Probe(each)}) for each in lines]
        np.save(folder / critic.POEMS, fit("poems", *read(unseen, rows, ["poems"])["poems"])[-1:])


if __name__ == "__main__":
    main()
