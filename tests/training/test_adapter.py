import copy
import json
import random
import shutil

import numpy as np
import peft
import pytest
import torch
from accelerate import Accelerator
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer
from transformers import AutoModelForCausalLM

import rhapsode
from rhapsode.cli.main import main
from rhapsode.english.writing.word_tokens import WordTokens
from rhapsode.models.loading import load_model
from rhapsode.models.protocol import ROOT
from rhapsode.training.adapting import AdapterRun, AdapterTrainer
from rhapsode.training.corpus import Passage, read_corpus
from rhapsode.training.eight_bit import to_eight_bits
from rhapsode.training.lessons import lesson, scan
from rhapsode.training.trainer import Reporter
from rhapsode.training.windows import IGNORED
from tests import verse_checker as judge

QUATRAIN = """We hear the {} from the other side
And stop to listen by the garden wall.
The gate is old, and someone left it wide.
We stay until the light begins to fall."""
THINGS = ["music", "children", "river", "thunder", "engines", "singers", "cattle", "neighbors"]
WEIGHTS = "adapter_model.safetensors"


def run_command(command):
    with pytest.raises(SystemExit) as exit:
        main(command.split())
    return exit.value.code


@pytest.fixture(scope="module")
def verse(tmp_path_factory):
    path = tmp_path_factory.mktemp("verse") / "poems.jsonl"
    rows = [{"title": thing, "text": QUATRAIN.format(thing)} for thing in THINGS * 3]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture(scope="module")
def adapter(verse, tiny_model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("adapter")
    command = f"train {verse} --language en --model {tiny_model} --out {folder} --epochs 10"
    assert run_command(command) == 0
    return folder


def losses(folder):
    history = json.loads((folder / "verse_adapter.json").read_text())["history"]
    return [row["validation"] for row in history]


def test_a_lesson_scores_the_verse_and_nothing_else(tiny_model):
    tokenizer = Tokenizer.from_file(str(tiny_model / "tokenizer.json"))
    text = QUATRAIN.format("music")
    [poem] = scan([Passage("birthday", text, "my aunt, turning 60", ("Nadia",))])
    lessons = [lesson(poem, WordTokens(tokenizer), random.Random(seed)) for seed in range(20)]
    for each in lessons:
        assert tokenizer.decode([t for t in each.targets if t != IGNORED]).strip() == text
        assert all(t in (IGNORED, u) for t, u in zip(each.targets, each.tokens[1:], strict=False))
    prompts = [tokenizer.decode(each.tokens) for each in lessons]
    assert all(p.startswith("Poem: Birthday, for Nadia (my aunt, turning sixty") for p in prompts)
    assert any("[ side]The gate" in prompt for prompt in prompts)
    assert any("{ fall}}We stay" in prompt for prompt in prompts)


def test_only_metrical_english_is_learned_from_and_long_poems_are_cut():
    prose = "Nobody expected the committee to reconvene.\nYet here it was.\nExtraordinarily, again."
    long = "\n\n".join(map(QUATRAIN.format, THINGS))
    found = list(scan([Passage("", text) for text in (prose, "我看见大海", "* * *", long)]))
    assert [len(poem.lines) for poem in found] == [16]


def test_training_lowers_the_loss_and_can_go_on_from_an_adapter(adapter, verse, tmp_path):
    assert losses(adapter)[-1] < losses(adapter)[0]
    assert not (adapter / "checkpoint.pt").exists()
    start, out = shutil.copytree(adapter, tmp_path / "start"), tmp_path / "out"
    np.save(start / "critic.npy", np.ones((2, 17), np.float32))
    assert run_command(f"train {verse} --language en --model {start} --out {out}") == 0
    assert losses(out)[-1] < losses(adapter)[0]
    assert np.load(out / "critic.npy").sum() == 34


def test_ideas_make_the_second_format_and_settings_are_handed_on(adapter, tmp_path):
    def record(folder):
        return json.loads((folder / "verse_adapter.json").read_text())

    start, out = shutil.copytree(adapter, tmp_path / "start"), tmp_path / "out"
    assert record(start)["format"] == 1
    (start / "verse_adapter.json").write_text('{"format": 1, "settings": {"run_on": 2}}')
    rows = [{"title": t, "idea": f"We hear the {t}.", "text": QUATRAIN.format(t)} for t in THINGS]
    (verse := tmp_path / "ideas.jsonl").write_text("".join(json.dumps(r) + "\n" for r in rows))
    assert run_command(f"train {verse} --language en --model {start} --out {out}") == 0
    assert (record(out)["format"], record(out)["settings"]) == (2, {"run_on": 2})


def test_eight_bits_give_nearly_the_same_outputs_and_gradients():
    torch.manual_seed(0)
    exact = torch.nn.Sequential(torch.nn.Linear(64, 96), torch.nn.Linear(96, 32))
    rounded = copy.deepcopy(exact.requires_grad_(False))
    to_eight_bits(rounded)
    x = torch.randn(3, 20, 64, requires_grad=True)
    outputs = [network(x) for network in (exact, rounded)]
    gradients = [torch.autograd.grad(output.square().sum(), x)[0] for output in outputs]
    for right, near in (outputs, gradients):
        assert 0 < (right - near).norm() < 0.03 * right.norm()


def test_an_interrupted_run_resumes_to_the_same_weights(verse, tiny_model, tmp_path):
    def train(name, on_step=lambda *_: None):
        (tmp_path / name).mkdir(exist_ok=True)
        run = AdapterRun(str(tiny_model), read_corpus(verse), None, tmp_path / name, 2, None, 0, 0)
        notes = []
        AdapterTrainer(run, Accelerator(), Reporter(notes.append, on_step)).train()
        return notes

    def interrupt(_stage, progress, _loss):
        if progress > 0.6:
            raise KeyboardInterrupt

    train("whole")
    with pytest.raises(KeyboardInterrupt):
        train("broken", interrupt)
    assert any(note.startswith("Resuming") for note in train("broken"))
    whole, broken = ((tmp_path / name / WEIGHTS).read_bytes() for name in ("whole", "broken"))
    assert whole == broken


@pytest.mark.parametrize("device", ["cpu", "torch-cpu"])
def test_both_runtimes_merge_as_peft_does(adapter, tiny_model, device):
    tokens = [5, 900, 31, 4000]

    def reference(network):
        with torch.no_grad():
            return network(torch.tensor([tokens])).logits[0, -1].log_softmax(0).numpy()

    base = AutoModelForCausalLM.from_pretrained(tiny_model, dtype=torch.float32)
    before, after = reference(base), reference(peft.PeftModel.from_pretrained(base, adapter))
    ours = load_model(str(adapter), device).session().extend([ROOT], [tokens]).log_probs[0]
    assert np.abs(ours - after).max() < 0.01 < 0.2 < np.abs(before - after).max()


def test_the_adapter_writes_in_form(adapter):
    poem = rhapsode.Poet(adapter).write("music", seed=1, beam=4)
    assert not judge.faults([line.text for line in poem.lines], *judge.FORMS["quatrain"])


def reshape(folder):
    tensors = load_file(folder / WEIGHTS)
    save_file({name: tensor[:, :3].copy() for name, tensor in tensors.items()}, folder / WEIGHTS)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / WEIGHTS).unlink(), "cannot read .*safetensors"),
        (lambda folder: (folder / WEIGHTS).write_bytes(b"short"), "cannot read .*safetensors"),
        (lambda folder: (folder / "adapter_config.json").write_text("[]"), "cannot read the"),
        (lambda folder: (folder / "verse_adapter.json").write_text('{"format": 9}'), "newer"),
        (reshape, "does not fit"),
        (lambda folder: (folder / "critic.npy").write_bytes(b""), "cannot read .*critic"),
        (lambda folder: np.save(folder / "critic.npy", np.ones((2, 5))), "another model"),
    ],
)
def test_a_damaged_adapter_is_named(adapter, tmp_path, damage, message):
    damage(folder := shutil.copytree(adapter, tmp_path / "copy"))
    with pytest.raises(rhapsode.ModelError, match=message):
        rhapsode.Poet(folder).write("music")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--language fr", "unknown language 'fr'"),
        ("", "needs --vocab"),
        ("--language en --vocab v", "--vocab does not go with"),
        ("--model m --vocab v", "with neither --vocab nor --prose"),
    ],
)
def test_options_of_the_other_language_are_refused(verse, tmp_path, capsys, options, message):
    assert run_command(f"train {verse} --out {tmp_path} {options}") == 2
    assert message in capsys.readouterr().err


def test_lessons_are_spelled_as_the_writer_spells():
    text = "A\u00a0cat will find the place that’s warm today,\nAnd sleep until the sun is far away."
    [poem] = scan([Passage("cats", text)])
    assert poem.lines[0] == "A cat will find the place that's warm today,"
