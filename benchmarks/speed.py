"""The English writer's speed beside its peers, in one run. Use an otherwise idle machine.

Usage: python -m benchmarks.speed OLD [--gguf FOLDER] [--plot FILE]
OLD is a checkout of the release to compare with. See speed_steps.py for what llama.cpp needs.
"""

import argparse
import json
import os
import platform
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from statistics import mean, median

import psutil

import rhapsode
from benchmarks import speed_peers as peers
from benchmarks import speed_steps
from rhapsode.core.poem import Listener
from rhapsode.core.reading import read_topics
from rhapsode.core.request import parse_request
from rhapsode.core.style import DEFAULT_STYLE
from rhapsode.english.writing.brief import prepare
from rhapsode.english.writing.drafting import Drafting
from rhapsode.english.writing.writer import BASE_MODEL
from rhapsode.models.cores import usable_cores
from rhapsode.models.tree import TreeSession

TOPICS = Path(__file__).parent / "topics-en.txt"
SOURCE = Path(rhapsode.__file__).parents[1]
FEW = 3
"""Poems for each slow measure."""
FULL_WIDTH = {
    **dict.fromkeys(["early_width", "approach_width", "last_word_width"], (1, 1)),
    **dict.fromkeys(["margin", "approach_margin"], 1e6),
    "line_width": 1,
}
# It uses only what every release has. A short first poem loads whatever is loaded on first use.
WORKER = """
import json, sys, time, rhapsode.cli.write, rhapsode
topics, options = json.loads(sys.argv[1])
poet = rhapsode.Poet()
poet.load("en")
ready = time.time()
if topics:
    poet.write("a warm-up", form="couplet", beam=2, seed=1, **options)
poems = [poet.write(topic, seed=1, **options) for topic in topics]
peak = int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) * 1024 / 1e9
print(json.dumps([ready, peak, [poem.seconds for poem in poems]]))
"""


@contextmanager
def model_clock():
    """Yields a list that collects the seconds of each model step."""
    steps, extend = [], TreeSession.extend

    def timed(*arguments, **options):
        started = time.perf_counter()
        step = extend(*arguments, **options)
        steps.append(time.perf_counter() - started)
        return step

    TreeSession.extend = timed
    try:
        yield steps
    finally:
        TreeSession.extend = extend


def row(name, value):
    print(f"| {name} | {value} |", flush=True)


def processor():
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    facts = {name.strip(): value.strip() for name, _, value in (n.partition(":") for n in lines)}
    vectors = sorted({"avx2", "avx_vnni", "avx512_vnni"} & set(facts.get("flags", "").split()))
    family = [f"family {facts['cpu family']}"] if "cpu family" in facts else []
    name = facts.get("model name", platform.machine())
    return ", ".join([name, *family, *vectors, f"cores used: {usable_cores()}"])


def in_a_process(source, topics=(), **options):
    """Its start-up seconds, its peak gigabytes, and each quatrain's seconds."""
    command = [sys.executable, "-c", WORKER, json.dumps([topics, options])]
    started = time.time()
    output = subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(source)})
    ready, peak, seconds = json.loads(output)
    return ready - started, peak, seconds


def against_the_release(old, topics):
    start_ups = [median(in_a_process(source)[0] for _ in range(3)) for source in (SOURCE, old)]
    row("start-up with warm caches", "{:.2f} s, against {:.2f} s".format(*start_ups))
    before = in_a_process(old, topics)[2]
    for effort, count in (("quick", len(topics)), ("best", FEW + 1)):
        _, peak, seconds = in_a_process(SOURCE, topics[:count], effort=effort)
        ours, theirs = mean(seconds), mean(before[:count])
        row(
            f"a finished quatrain at `{effort}`, mean of {len(seconds)}",
            f"{ours:.1f} s, {ours / theirs:.2f}× the release's {theirs:.1f} s",
        )
        row(f"peak memory at `{effort}`", f"{peak:.2f} GB")


def candidate_seconds(voice, poems, **changes):
    """One draft alone, of each poem's idea, with its rating."""
    voice = replace(voice, settings=voice.settings.model_copy(update={"drafts": 1, **changes}))
    started = time.perf_counter()
    for poem in poems:
        brief = prepare(parse_request({"topic": poem.topic}), DEFAULT_STYLE).with_idea(poem.idea)
        Drafting(voice, brief, 1, Listener()).draft()
    return (time.perf_counter() - started) / len(poems)


def against_transformers(voice, poems):
    """Returns each one's seconds."""
    length = round(mean(len(voice.model.tokenizer.encode(str(poem)).ids) for poem in poems))
    reference = peers.Transformers(BASE_MODEL)
    free = mean(reference.free(poem.topic, length) for poem in poems[:FEW])
    bars = {
        "`transformers` fp32, unconstrained": free,
        "`transformers` fp32, our constraint": reference.bound(poems[0].topic, length),
        "one candidate": candidate_seconds(voice, poems),
        "one candidate, 16 wide throughout": candidate_seconds(voice, poems[:FEW], **FULL_WIDTH),
    }
    for name, seconds in bars.items():
        row(f"{name}, about {length} tokens", f"{seconds:.1f} s, {free / seconds:.1f}× as quick")
    return bars


def set_up_seconds(poet, **options):
    """From a request to the end of the search's first step, less the model's own time."""

    def stop_once_searching():
        if steps:
            raise InterruptedError

    started = time.perf_counter()
    with model_clock() as steps, suppress(InterruptedError):
        poet.compose(parse_request(options), Listener(on_step=stop_once_searching))
    return time.perf_counter() - started - sum(steps)


def own_figures(poet, topics, long_poem):
    with model_clock() as steps:
        poems = [poet.write(topic, seed=1) for topic in topics]
    seconds = [poem.seconds for poem in poems]
    whole = mean(seconds)
    row("constraint, style and bookkeeping", f"{1 - sum(steps) / sum(seconds):.1%} of a quatrain")
    # The dictionary loads once in a process, when a request first names a word.
    set_up_seconds(poet, topic="a gate", rhyme_words=["day", "night", "way", "light"])
    fresh = [
        set_up_seconds(poet, topic="a copper kettle"),
        set_up_seconds(poet, topic="owls", meter="trochaic hexameter", scheme="ABBA"),
        set_up_seconds(poet, topic="a ladder", rhyme_words=["stair", "wall", "air", "tall"]),
    ]
    row("a new topic, form, rhyme set", ", ".join(f"{cost / whole:.1%}" for cost in fresh))
    rewrites = []
    for at, poem in enumerate(poems[:4]):
        keep = {n: line.text for n, line in enumerate(poem.lines, 1) if n != at % 4 + 1}
        rewrites.append(poet.write(poem.topic, keep=keep, seed=2).seconds)
    row("rewriting one line", f"{mean(rewrites):.2f} s, {mean(rewrites) / whole:.0%} of a quatrain")
    if long_poem:
        sonnet = mean(poet.write(topic, form="sonnet", seed=1).seconds for topic in topics[:2])
        process = psutil.Process(os.getpid())
        before = process.memory_info().rss
        long = poet.write(topics[0], lines=140, seed=1).seconds
        growth = (process.memory_info().rss - before) / 2**20
        row("sonnet", f"{sonnet:.1f} s")
        row("140 lines", f"{long:.0f} s, {long / sonnet:.1f}× a sonnet, memory {growth:+.0f} MB")
    return poems


def plot(bars, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 2.2), layout="constrained")
    axes, names = figure.subplots(), [name.replace("`", "") for name in bars]
    axes.bar_label(axes.barh(names, list(bars.values())), fmt="%.1f s", padding=3)
    axes.invert_yaxis()
    axes.margins(x=0.1)
    axes.set_xlabel("seconds for one draft of a quatrain")
    figure.savefig(path, dpi=110)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", type=Path)
    parser.add_argument("--every", type=int, default=4, help="use every Nth benchmark topic")
    parser.add_argument("--no-long-poem", action="store_true")
    parser.add_argument("--gguf", type=Path, help="a folder that keeps the GGUF files")
    parser.add_argument("--plot", type=Path)
    arguments = parser.parse_args()
    if not (arguments.old / "src" / "rhapsode").is_dir():
        parser.error(f"{arguments.old} is not a checkout of Rhapsode")

    print(processor())
    steps = speed_steps.report(arguments.gguf)
    print("\n| measure | result |\n|---|---|")
    for base, table in steps.items():
        ours, theirs = table["Rhapsode int8"][16], table["llama.cpp Q8_0"][16]
        row(f"a step of 16 tokens, {base}", f"{theirs / ours:.1f}× as quick as llama.cpp Q8_0")
    topics = read_topics(TOPICS)[:: arguments.every]
    against_the_release(arguments.old.resolve() / "src", topics)
    poet = rhapsode.Poet()
    voice = poet.load("en").voice
    poems = own_figures(poet, topics[: 2 * FEW], not arguments.no_long_poem)
    bars = against_transformers(voice, poems)
    row("Rhapsode, constraint set-up; a mask", peers.own_masks(poems[0]))
    row("llguidance, constraint set-up; a mask", peers.llguidance_masks(BASE_MODEL, poems[0]))
    if arguments.plot:
        plot(bars, arguments.plot)


if __name__ == "__main__":
    main()
