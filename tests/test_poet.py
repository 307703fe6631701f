import json
import subprocess
import sys

import pytest
import torch

import rhapsode
from rhapsode.core.poem import Listener
from rhapsode.core.request import parse_request
from rhapsode.english.writing.automaton import State, Verse
from rhapsode.english.writing.proofreading import Proofreader
from rhapsode.english.writing.settings import Settings
from rhapsode.english.writing.word_tokens import WordTokens
from rhapsode.models.torch_runtime import TorchDevice
from tests import verse_checker as judge
from tests.checkpoints import SMALL_MODEL


@pytest.fixture(scope="module")
def real_poet():
    return rhapsode.Poet(SMALL_MODEL)


def test_a_real_model_writes_correct_verse_on_the_topic(real_poet):
    poem = real_poet.write("a sailing boat", seed=1)
    assert judge.form_faults(poem) == []
    assert {"sail", "sails", "sailing", "boat", "sea", "waves", "wind"} & set(
        judge.words(str(poem))
    )
    assert not {"copyright", "website", "poem", "poems", "click"} & set(judge.words(str(poem)))
    fields = json.loads(json.dumps(poem.to_dict()))
    assert (fields["seed"], fields["beam"], fields["style"]["curse"]) == (1, 16, -1)
    assert [line["rhyme"] for line in fields["lines"]] == list("ABAB")


def test_a_famous_line_is_not_recited(real_poet):
    famous = "Shall I compare thee to a summer's day"
    poem = real_poet.write(famous, form="couplet", encourage=["thee"], diversity=0, seed=1)
    assert judge.words(famous) not in [judge.words(line.text) for line in poem.lines]


def test_gpt2_writes_on_the_torch_runtime():
    poem = rhapsode.write("rivers", model="distilbert/distilgpt2", form="couplet", beam=2, seed=1)
    assert judge.form_faults(poem) == []


def test_a_seed_repeats_and_seeds_differ(tiny_poet):
    poems = [str(tiny_poet.write("rivers", form="couplet", seed=n % 10, beam=2)) for n in range(11)]
    assert poems[0] == poems[10]
    assert len(set(poems)) == 10


def test_device_scoring_matches_the_default_path_and_fetches_no_rows(
    tiny_poet, tiny_model, monkeypatch
):
    whole_layer = rhapsode.Poet(tiny_model, device="torch-cpu")
    options = {"style": {"alliteration": 0.5}, "require": ["Zanzibar"], "seed": 3, "beam": 4}
    writer, fetched = whole_layer.load("en"), []
    # The default path cuts the output layer; give the tensors the same distribution.
    spared = tiny_poet.load("en").model.kept.tolist()
    spared += writer.model.tokenizer.encode(" Zanzibar\nZanzibar").ids
    cut = torch.full((writer.model.network.config.vocab_size,), -torch.inf)
    cut[spared] = 0
    writer.model.network.lm_head.register_forward_hook(lambda _, __, logits: logits + cut)
    fetch = TorchDevice.fetch
    monkeypatch.setattr(
        TorchDevice, "fetch", lambda self, array: fetched.append(array.shape) or fetch(self, array)
    )
    assert str(whole_layer.write("rivers", **options)) == str(tiny_poet.write("rivers", **options))
    assert max(shape[-1] for shape in fetched) < 100


def test_lines_stream_and_settle_a_stanza_at_a_time(tiny_poet):
    events = []
    listener = Listener(lambda *event: events.append(event), lambda: events.append(None))
    request = parse_request({"topic": "rivers", "form": "sonnet", "beam": 2})
    poem = tiny_poet.compose(request, listener)
    settled = [event for event in events if event and event[2]]
    assert [event[:2] for event in settled] == list(enumerate(poem.lines, 1))
    assert None in events[events.index(settled[3]) : events.index(settled[4])]


def test_other_lines_fit_between_the_kept_ones(tiny_poet):
    poem = tiny_poet.write("rivers", seed=1, beam=2)
    lines = [line.text for line in poem.lines]
    request = parse_request({"topic": "rivers", "keep": dict(enumerate(lines, 1)), "beam": 4})
    others = tiny_poet.alternatives(request, 2, 3)
    assert len({line.text for line in others}) == 3
    for other in others:
        assert judge.faults([lines[0], other.text, *lines[2:]], *judge.FORMS["quatrain"]) == []


@pytest.mark.parametrize("arguments", [["check", "-"], ["rhymes", "sea"], ["rhymes", "海"]])
def test_checking_and_rhyming_load_no_model(arguments):
    script = (
        "import sys; from rhapsode.cli.main import main\n"
        "try: main(sys.argv[1:])\n"
        "except SystemExit as end:\n"
        "    print(end.code, {'onnxruntime', 'torch'} & set(sys.modules))"
    )
    verse = "The sun is setting on the sea,\nAnd night is coming home to me."
    command = [sys.executable, "-c", script, *arguments]
    assert subprocess.check_output(command, input=verse, encoding="utf-8").endswith("\n0 set()\n")


def test_help_imports_no_model_code():
    script = (
        "import sys; from rhapsode.cli.main import main\n"
        "try: main(['--help'])\n"
        "except SystemExit: print(sorted({'numpy', 'onnxruntime', 'torch'} & set(sys.modules)))"
    )
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert "write" in output
    assert output.endswith("[]\n")


def test_proofreading_finds_padding_and_an_unfinished_sentence(real_poet):
    model = real_poet.load("en").model
    opening = (Verse("The waiting room is very quiet now,", "", ()),)
    lines = [
        "And all the patients sit and wait for news",
        "And all the chairs are full of patients free",
        "And every day the nurses have to show",
    ]
    proofreader = Proofreader(model, WordTokens(model.tokenizer), Settings(), [], "A hospital")
    plain, padded, unfinished = proofreader.read([State(opening, line) for line in lines])
    assert padded.words > plain.words + 2
    assert unfinished.stop > plain.stop + 1
    assert proofreader.of_mark([opening[0].text, f"{lines[2]}."]) == unfinished.stop
    assert proofreader.of_mark([opening[0].text, lines[2]]) == 0


def test_a_personal_poem_draws_on_its_details(real_poet):
    details = {"about": "my sister, turning 40, loves sailing", "require": ["Priya"]}
    spoken = set(judge.words(str(real_poet.write("birthday", seed=1, **details))))
    assert "priya" in spoken
    assert len({"sister", "forty", "sail", "sailing", "sea", "birthday"} & spoken) >= 2
    assert not {"sixty", "maria", "tom", "drums"} & spoken
