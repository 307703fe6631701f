import json
import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

from tests.checkpoints import save_tiny_adapter, save_tiny_checkpoint

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def isolated_home(tmp_path_factory):
    """Never the user's own folder. RHAPSODE_TEST_CACHE keeps the caches between runs."""
    home = tmp_path_factory.mktemp("home")
    run = home.parents[1] if "PYTEST_XDIST_WORKER" in os.environ else home.parent
    shared = Path(os.environ.get("RHAPSODE_TEST_CACHE") or run / "cache")
    shared.mkdir(parents=True, exist_ok=True)
    (home / "cache").symlink_to(shared.resolve())
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RHAPSODE_HOME", str(home))
        for name in ("", "_MODEL", "_KEY", "_TIMEOUT"):
            patch.delenv(f"RHAPSODE_WRITER{name}", raising=False)
        yield home


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    """A folder with a random two-layer Llama and SmolLM2's real tokenizer."""
    return save_tiny_checkpoint(tmp_path_factory.mktemp("tiny-model"))


@pytest.fixture(scope="session")
def ideas_model(tiny_model, tmp_path_factory):
    """An adapter that invents ideas. They are noise, so the topic stands in for one."""
    record = {"format": 2, "settings": {"ideas": 1}}
    return save_tiny_adapter(tmp_path_factory.mktemp("ideas"), tiny_model, record)


@pytest.fixture(scope="session")
def tiny_referee(tiny_model, tmp_path_factory):
    """The best effort then downloads nothing."""
    from rhapsode.english.writing import large_model

    width = json.loads((tiny_model / "config.json").read_text())["hidden_size"]
    probe = tmp_path_factory.mktemp("referee") / "referee.npy"
    np.save(probe, np.random.default_rng(0).normal(0, 0.2, (1, width + 7)).astype(np.float32))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(large_model, "MODEL", str(tiny_model))
        patch.setattr(large_model, "FILE", probe)
        patch.setattr(large_model, "_CONVERTED", 1)
        patch.setattr(large_model, "_WEIGHTS", 1)
        patch.setattr(large_model, "_MEMORY", 1)
        yield


@pytest.fixture(scope="session")
def tiny_poet(tiny_model, tiny_referee, isolated_home):
    from rhapsode import Poet

    poet = Poet(tiny_model)
    poet.load("en")
    return poet


@pytest.fixture
def fed_tokens(monkeypatch):
    """How many tokens each step of a model has been fed."""
    from rhapsode.models.onnx_runtime import OnnxSession

    counts, forward = [], OnnxSession._forward

    def counted(session, batch):
        counts.append(len(batch.tokens))
        return forward(session, batch)

    monkeypatch.setattr(OnnxSession, "_forward", counted)
    return counts
