import json
import math
import os
import socket
import subprocess
import sys
import time
from dataclasses import replace
from itertools import pairwise

import pytest
from accelerate import Accelerator
from filelock import FileLock
from transformers import AutoModelForCausalLM, AutoTokenizer

import rhapsode
from rhapsode.chinese.modern.recitation import LineFilter, openings
from rhapsode.cli.main import main
from rhapsode.training.corpus import Passage, read_corpus
from rhapsode.training.folders import load_vocabulary
from rhapsode.training.presets import PRESETS
from rhapsode.training.trainer import Reporter, Run, Trainer, plan_stages
from tests.training.samples import QUALITIES, SCENES, poems, write_corpus

ONE_THREAD = {"OMP_NUM_THREADS": "1"}
VOICE = [QUALITIES[:4], QUALITIES[1:5], QUALITIES[2:]]


def train(corpus, out, more=""):
    return (
        f"train {corpus}/poems.jsonl --prose {corpus}/prose.jsonl --valid {corpus}/valid.jsonl "
        f"--vocab {corpus}/vocab --preset tiny --out {out} {more}"
    )


def start(command, **environment):
    return subprocess.Popen(
        [sys.executable, "-m", "rhapsode", *command.split()],
        env=os.environ | ONE_THREAD | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def record(folder):
    return json.loads((folder / "training.json").read_text())


@pytest.fixture(scope="module")
def trained(corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    with pytest.raises(SystemExit, match="0"):
        main(train(corpus, folder).split())
    return folder


def test_it_learns_from_prose_and_then_poems(trained):
    history = record(trained)["history"]
    assert [row["stage"] for row in history] == ["prose"] + ["poems"] * 4
    tokens = load_vocabulary(trained).get_vocab_size()
    assert history[-1]["validation"] < history[0]["validation"] < math.log(tokens)
    assert history[-1]["validation"] < 2
    assert (trained / "loss.png").read_bytes().startswith(b"\x89PNG")
    assert not (trained / "checkpoint.pt").exists()


def test_transformers_loads_the_folder(trained):
    tokenizer = AutoTokenizer.from_pretrained(trained)
    prompt = tokenizer("大海[TITLE][START-OF-PASSAGE]我看见安静", return_tensors="pt").input_ids
    logits = AutoModelForCausalLM.from_pretrained(trained)(prompt).logits
    assert tokenizer.decode(logits[0, -1].argmax()) == "的"


def test_the_model_writes_without_reciting_its_corpus(trained, corpus):
    known = {line for p in read_corpus(corpus / "poems.jsonl") for line in p.text.split("\n")}
    poet = rhapsode.Poet(trained)
    style = {"repetition": 0, "topical": 0}
    lines = [
        line.text
        for seed in range(8)
        for line in poet.write("大海", lines=6, candidates=1, style=style, seed=seed).lines
    ]
    assert len(lines) == 48
    assert not [line for line in lines for taught in known if taught in line]


def test_a_model_learns_a_voice_and_recites_neither_corpus(trained, corpus, run, tmp_path):
    nouns = SCENES["村庄"]
    scenes = [[f"{q}的{noun}" for q, noun in zip(qs, nouns, strict=False)] for qs in VOICE]
    rows = [{"title": "村庄", "text": "\n".join(lines)} for lines in scenes * 60]
    voice = write_corpus(tmp_path / "voice.jsonl", rows)
    options = f"--model {trained} --voice {voice} --preset tiny --epochs 3"
    run(f"train {corpus}/valid.jsonl {options} --out {tmp_path}/m")

    old = read_corpus(corpus / "poems.jsonl")
    assert all(LineFilter.load(tmp_path / "m").holds(openings(poem.text for poem in old)))
    poet, taught = rhapsode.Poet(tmp_path / "m"), {p for lines in scenes for p in pairwise(lines)}
    poems = [str(poet.write("村庄", lines=4, candidates=2, seed=n)).split() for n in range(6)]
    # Every line of the earlier corpus begins with a pronoun, and none of the voice's does.
    assert sum(line[0] in "我你他" for lines in poems for line in lines) < 4
    assert not taught.intersection(pair for lines in poems for pair in pairwise(lines))
    bits = f"evaluate --corpus {corpus}/valid.jsonl --model"
    before, after = (run(f"{bits} {m}")["bits_per_char"] for m in (trained, tmp_path / "m"))
    assert after < before + 0.5


def test_a_voice_needs_a_model_of_its_preset(trained, corpus, run, tmp_path):
    voice = f"train {corpus}/poems.jsonl --voice {corpus}/valid.jsonl --out {tmp_path}"
    assert "needs --model" in run(voice, status=2)
    assert "no model from the shipped preset" in run(f"{voice} --model {trained}", status=2)


def test_a_finished_model_is_replaced_only_when_asked(trained, corpus, run, tmp_path):
    (tmp_path / "model.safetensors").write_text("weights")
    assert "--overwrite" in run(train(corpus, tmp_path), status=2)
    assert (tmp_path / "model.safetensors").read_text() == "weights"
    assert run(train(corpus, tmp_path, "--overwrite --minutes 0.005"))["steps"] >= 2
    size = (trained / "model.safetensors").stat().st_size
    assert (tmp_path / "model.safetensors").stat().st_size == size


def test_a_killed_run_resumes_to_the_same_model(trained, corpus, run, tmp_path):
    process = start(train(corpus, tmp_path, "--checkpoint-minutes 0"))
    while not (tmp_path / "checkpoint.pt").exists():
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.02)
    process.kill()
    process.communicate()
    assert not (tmp_path / "model.safetensors").exists()
    assert "another corpus" in run(train(corpus, tmp_path, "--seed 1"), status=2)

    steps, reporter = [], Reporter(step=lambda *step: steps.append(step))
    passages = [read_corpus(corpus / f"{name}.jsonl") for name in ("poems", "valid", "prose")]
    stages = plan_stages(PRESETS["tiny"], *passages)
    resumed = Run(stages, load_vocabulary(corpus / "vocab"), PRESETS["tiny"], tmp_path)
    end = Trainer(resumed, Accelerator(), reporter).train()
    assert 0 < len(steps) < end.steps == record(trained)["steps"]
    assert end.best_loss == pytest.approx(record(trained)["best_loss"], rel=1e-3)


def test_two_processes_share_the_work(trained, corpus, tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        group = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(probe.getsockname()[1])}
    group |= {"WORLD_SIZE": "2", "LOCAL_WORLD_SIZE": "2"}
    ranks = [start(train(corpus, tmp_path), RANK=n, LOCAL_RANK=n, **group) for n in "01"]
    outputs = [rank.communicate(timeout=300) for rank in ranks]
    assert [rank.returncode for rank in ranks] == [0, 0], outputs
    assert [out.count("Saved") for out, _ in outputs] == [1, 0]
    alone, shared = record(trained), record(tmp_path)
    assert shared["steps"] == pytest.approx(alone["steps"] / 2, abs=1)
    assert shared["tokens"] == pytest.approx(alone["tokens"], rel=0.05)
    assert shared["best_loss"] < 2.2


@pytest.mark.parametrize("optimizer", ["muon", "adam"])
def test_the_best_checkpoint_is_kept_and_not_the_last(corpus, tmp_path, optimizer):
    preset = replace(PRESETS["tiny"], optimizer=optimizer, sampled_words=None)
    unlike = [Passage("", "的的我我你你他他" * 5)]
    stages = plan_stages(preset, read_corpus(corpus / "poems.jsonl"), unlike, [], epochs=0.5)
    tokenizer = load_vocabulary(corpus / "vocab")
    end = Trainer(Run(stages, tokenizer, preset, tmp_path), Accelerator(), Reporter()).train()
    assert end.best_loss < end.history[-1]["validation"] - 0.05
    text = f"[START-OF-PASSAGE]{unlike[0].text}[NEWLINE][END-OF-PASSAGE]"
    tokens = AutoTokenizer.from_pretrained(tmp_path)(text, return_tensors="pt").input_ids
    loss = AutoModelForCausalLM.from_pretrained(tmp_path)(tokens, labels=tokens).loss.item()
    assert loss == pytest.approx(end.best_loss, abs=0.01)


def test_a_malformed_row_stops_the_run_before_it_starts(corpus, run, tmp_path):
    bad = write_corpus(tmp_path / "bad.jsonl", [*poems(2), {"title": "空"}])
    message = run(f"train {bad} --vocab {corpus}/vocab --out {tmp_path}/out", status=2)
    assert "bad.jsonl, line 3" in message
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ("--preset huge", "tiny, shipped, classical, paper"),
        ("--epochs 0", "--epochs"),
        ("--epochs 1 --minutes 1", "not both"),
        ("--vocab absent", "vocabulary"),
    ],
)
def test_bad_options_are_named(corpus, run, tmp_path, more, cause):
    assert cause in run(train(corpus, tmp_path, more), status=2)


def test_a_damaged_checkpoint_is_reported_and_left(corpus, run, tmp_path):
    (tmp_path / "checkpoint.pt").write_bytes(b"PK\3\4 cut short")
    assert "damaged" in run(train(corpus, tmp_path), status=2)
    assert (tmp_path / "checkpoint.pt").exists()


def test_two_runs_cannot_share_a_folder(corpus, run, tmp_path):
    with FileLock(tmp_path / "training.lock"):
        assert "another run" in run(train(corpus, tmp_path), status=2)
