import json
import os
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from rhapsode.cli.main import main
from tests import verse_checker as judge


@pytest.fixture
def run(capsys, tiny_model):
    def run(command, *arguments):
        quick = ["--model", str(tiny_model), "--beam", "2"] if command != "related" else []
        with pytest.raises(SystemExit) as stop:
            main([command, *quick, *map(str, arguments)])
        return stop.value.code, *capsys.readouterr()

    return run


def in_a_process(*arguments, **environment):
    command = [sys.executable, "-m", "rhapsode", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


@pytest.fixture
def closed_port():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{unheard.getsockname()[1]}"


@pytest.mark.parametrize("on_a_terminal", [True, False])
def test_only_a_terminal_sees_the_idea_and_unsettled_lines(
    run, ideas_model, monkeypatch, on_a_terminal
):
    asked = "write", "[red]geese", "--seed", 1, "--model", ideas_model
    poem = json.loads(run(*asked, "--json")[1])
    lines = [line["text"] for line in poem["lines"]]
    monkeypatch.setenv("TERM", "xterm")
    for stream in (sys.stdout, sys.stderr):
        monkeypatch.setattr(stream, "isatty", lambda: on_a_terminal)
    _, out, err = run(*asked)
    assert out.splitlines() == lines
    if on_a_terminal:
        assert err.index(f"Idea: {poem['idea']}") < err.index(lines[-1])
        assert err.endswith(f"\x1b[2KIdea: {poem['idea']}\n\n")
    else:
        assert err == ""


def test_a_sonnet_is_printed_in_stanzas(run):
    status, out, _ = run("write", "rivers", "--form", "sonnet")
    assert status == 0
    assert [len(stanza.splitlines()) for stanza in out.split("\n\n")] == [4, 4, 4, 2]


def test_options_reach_the_poem(run):
    _, out, err = run(
        *["write", "rivers", "--json", "--seed", 5, "--count", 2, "--style", "sentiment=0.5"],
        *["--rhyme-words", "day, ,night,", "--keep", "2=Two plus two = four"],
    )
    poems = [json.loads(row) for row in out.splitlines()]
    assert [poem["seed"] for poem in poems] == [5, 6]
    assert poems[0]["style"]["sentiment"] == 0.5
    assert poems[0]["lines"][1]["text"] == "Two plus two = four"
    assert judge.words(poems[0]["lines"][2]["text"])[-1] == "night"
    assert "warning: 'night' does not rhyme" in err


def test_an_accent_reaches_the_poem(run):
    asked = ("write", "rivers", "--form", "couplet", "--rhyme-words", "saw,door")
    assert "does not rhyme" in run(*asked)[2]
    status, _, err = run(*asked, "--accent", "british")
    assert status == 0 and "does not rhyme" not in err


def test_a_topic_list_in_any_encoding_survives_one_bad_topic(run, tmp_path):
    topics = [
        "the café",
        "2001: A Space Odyssey",
        "🌊",
        "?!",
        "<|endoftext|>",
        "We moved, and I miss it.",
    ]
    (tmp_path / "topics").write_text("\r\n\r\n  ".join(["море", *topics]), encoding="utf-16")
    status, out, err = run("write", "--topics", tmp_path / "topics", "--json", "--form", "couplet")
    assert [json.loads(row)["topic"] for row in out.splitlines()] == topics
    assert status == 2
    assert "море" in err


def test_any_script_is_taken_once_the_language_is_given(run):
    assert run("write", "море", "--language", "en")[0] == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["  "], "the topic is empty"),
        ([], "give either a topic"),
        (["a" * 501], "500 characters"),
        (["море"], "neither English nor Chinese"),
        (["sea", "--form", "ode"], "unknown form 'ode'"),
        (["sea", "--rhyme-words", "a,b"], "2 rhyme words were given for 4 lines"),
        (["sea", "--style", "sentiment=2"], "style sentiment"),
        (["sea", "--style", "sentiment=nan"], "style sentiment"),
        (["sea", "--style", "mood=1"], "no style 'mood'"),
        (["sea", "--style", "sentiment"], "NAME=VALUE"),
        (["sea", "--sampler", "pure"], "sampler option is not supported in English"),
        (["sea", "--keep", "first=Hello"], "keep first"),
        (["sea", "--model", "/no/such/folder"], "not a folder"),
        (["sea", "--device", "abacus"], "cannot use the device 'abacus'"),
        (["--topics", "no-such-file"], "no-such-file"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(run, arguments, cause):
    status, out, err = run("write", *arguments)
    assert (status, out) == (2, "")
    assert cause in err
    assert len(err.splitlines()) == 1


def test_a_folder_that_is_no_model(run, tmp_path):
    assert "has no config.json" in run("write", "sea", "--model", tmp_path)[2]


def test_first_use_without_a_network(tmp_path, closed_port):
    result = in_a_process(
        "write", "sea", HF_HOME=str(tmp_path), RHAPSODE_HOME=str(tmp_path), HF_ENDPOINT=closed_port
    )
    assert result.returncode == 2
    assert "needs a network connection" in result.stderr
    assert "Traceback" not in result.stderr


def test_a_model_that_the_hub_lacks():
    class Missing(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Missing) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        endpoint = f"http://127.0.0.1:{hub.server_port}"
        result = in_a_process("write", "sea", "--model", "nobody/nothing", HF_ENDPOINT=endpoint)
        hub.shutdown()
    assert result.returncode == 2
    assert "no such model" in result.stderr


def test_later_runs_need_neither_network_nor_pytorch(tiny_poet, tiny_model, tmp_path, closed_port):
    (tmp_path / "torch.py").write_text("raise ImportError")
    offline = {"HF_HOME": str(tmp_path), "HF_ENDPOINT": closed_port, "PYTHONPATH": str(tmp_path)}
    result = in_a_process(
        "write", "sea", "--model", tiny_model, "--seed", 1, "--beam", 2, **offline
    )
    assert result.stdout == f"{tiny_poet.write('sea', seed=1, beam=2)}\n"
    result = in_a_process("write", "sea", "--device", "cuda", **offline)
    assert "needs the `torch` extra" in result.stderr


def test_related(run):
    _, out, _ = run("related", "volcano", "--count", 8, "--json")
    words = [entry["word"] for entry in json.loads(out)["words"]]
    assert len(words) == 8
    assert "lava" in words


def test_suggest(run, tmp_path):
    (tmp_path / "draft").write_text("Harbor\n\nThe evening light is falling on the bay,\n")
    status, out, _ = run("suggest", tmp_path / "draft", "--form", "couplet", "--count", 3)
    assert status == 0
    assert [judge.rhyme(judge.words(row)[-1], "bay") for row in out.splitlines()] == [True] * 3
