"""Collect the ideas, lines and poems that the writer weighs, to be rated for `fit_critics.py`.

python scripts/collect_ratings.py write FOLDER ADAPTER REQUESTS   a request a row; resumes
python scripts/collect_ratings.py sheets FOLDER    what is new, numbered, in FOLDER/*.sheet
python scripts/collect_ratings.py merge FOLDER     print the rows, with FOLDER/*.scores

A `.scores` file holds `number:rating` pairs, by the rubrics in corpora/README.md. A poem's rating
may have a tenth, for how near it comes to the next.
"""

import argparse
import json
import re
from itertools import count, groupby
from pathlib import Path
from unittest.mock import patch

import numpy as np

import rhapsode
from rhapsode.core.request import parse_request
from rhapsode.core.style import DEFAULT_STYLE
from rhapsode.english.writing.brief import prepare
from rhapsode.english.writing.composition import Composition
from rhapsode.english.writing.ends import with_planned_ends
from rhapsode.english.writing.ideas import invent
from rhapsode.english.writing.judging import ByCritic
from rhapsode.english.writing.voice import load_voice

KINDS = ("ideas", "lines", "poems")
ROWS_A_SHEET = {"ideas": 60, "lines": 12, "poems": 60}
PLANNED_ENDS = (0, 1, 2, 4)


def idle(*_):
    pass


def weighed(voice, brief, random):
    """The last beam's poems, and each line that reached its last word, after the lines before."""
    lines, opinions = set(), ByCritic.opinions

    def record(judge, states, readouts):
        for state in states:
            if state.entries and judge._automaton.awaits_mark(state):
                lines.add((*(verse.text for verse in state.done), state.text))
        return opinions(judge, states, readouts)

    with patch.object(ByCritic, "opinions", record):
        beam = Composition(voice, brief, random).write(idle)
    poems = {tuple(v.entries for v in state.done): state for state in reversed(beam)}
    ranked = sorted(poems.values(), key=beam.index)
    return [[verse.text for verse in state.done] for state in ranked], lines


def practise(voice, request, random, drafts):
    brief = prepare(parse_request(request), DEFAULT_STYLE)
    row = {"request": request, "ideas": [], "lines": set(), "poems": [], "planned_ends": []}
    if "idea" not in request:
        ideas = invent(voice, brief, brief.request.diversity, random, idle)
        brief = brief.with_idea(ideas[0])
        row |= {"request": request | {"idea": ideas[0]}, "ideas": [[idea] for idea in ideas]}
    for ends in random.choice(PLANNED_ENDS, drafts, replace=False).tolist():
        planned = next(with_planned_ends(voice, brief, ends, random, idle), brief)
        poems, lines = weighed(voice, planned, random)
        row["lines"] |= lines
        row["poems"] += poems
        row["planned_ends"] += [ends] * len(poems)
    return row | {"lines": sorted(row["lines"], key=lambda texts: (len(texts), texts))}


def read_rows(path):
    return [json.loads(row) for row in path.read_text(encoding="utf-8").splitlines()]


def write(folder, adapter, requests, drafts):
    folder.mkdir(parents=True, exist_ok=True)
    voice, path = load_voice(adapter, "cpu", adapter), folder / "drafts.jsonl"
    path.touch()
    done = max((row["seed"] + 1 for row in read_rows(path)), default=0)
    for seed, request in list(enumerate(read_rows(requests)))[done:]:
        try:
            row = practise(voice, request, np.random.default_rng(seed), drafts)
        except rhapsode.InputError as error:
            print(f"skipped {request}: {error}")
            continue
        with path.open("a", encoding="utf-8") as file:
            print(json.dumps(row | {"seed": seed}), file=file)


def numbered(folder, kind):
    numbers = count(1)
    return [
        (row, [(next(numbers), texts) for texts in row[kind]])
        for row in read_rows(folder / "drafts.jsonl")
    ]


def describe(row, kind, items):
    request = row["request"]
    shown = ["topic", "form", "to", "speaker", "occasion", "about"]
    # A reader never sees an invented idea.
    shown += ["idea"] * (kind == "lines" or not row["ideas"])
    rows = ["\n# " + "; ".join(f"{name}: {request[name]}" for name in shown if name in request)]
    if kind != "lines":
        return rows + [f"{number} {' / '.join(texts)}" for number, texts in items]
    wishes = prepare(parse_request(request), DEFAULT_STYLE).wishes
    for before, rivals in groupby(items, lambda item: item[1][:-1]):
        rows.append("after: " + (" / ".join(before[-4:]) or "(nothing)"))
        stop = "." * wishes[len(before)].ends_stanza
        rows += [f"{number} {texts[-1]}{stop}" for number, texts in rivals]
    return rows


def sheets(folder):
    """Each sheet is named by its kind, and the rows that it runs from and to."""
    for kind, size in ROWS_A_SHEET.items():
        rows = numbered(folder, kind)
        done = max((int(p.stem[-4:]) for p in folder.glob(f"{kind}-*.sheet")), default=0)
        for start in range(done, len(rows), size):
            some = rows[start : start + size]
            text = [line for row, items in some if items for line in describe(row, kind, items)]
            path = folder / f"{kind}-{start:04}-{start + len(some):04}.sheet"
            path.write_text("\n".join(text) + "\n", encoding="utf-8")


def merge(folder):
    rows = read_rows(folder / "drafts.jsonl")
    for kind in KINDS:
        text = " ".join(path.read_text() for path in folder.glob(f"{kind}-*.scores"))
        scores = {int(n): json.loads(s) for n, s in re.findall(r"(\d+):(\d(?:\.\d)?)", text)}
        for row, (_, items) in zip(rows, numbered(folder, kind), strict=False):
            row[kind] = [[*texts, scores[number]] for number, texts in items if number in scores]
    for row in rows:
        if any(row[kind] for kind in KINDS):
            print(json.dumps(row))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("job", choices=["write", "sheets", "merge"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("adapter", nargs="?")
    parser.add_argument("requests", type=Path, nargs="?")
    parser.add_argument("--drafts", type=int, default=2, help="of each request; 0 for ideas alone")
    arguments = parser.parse_args()
    if arguments.job == "write":
        write(arguments.folder, arguments.adapter, arguments.requests, arguments.drafts)
    else:
        {"sheets": sheets, "merge": merge}[arguments.job](arguments.folder)
