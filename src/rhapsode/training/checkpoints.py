"""A run's folder: its checkpoint while it lasts, and the Hugging Face model when it ends."""

import pickle
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save
from tokenizers import Tokenizer
from torch import Tensor
from transformers import LlamaConfig

from rhapsode.chinese.classical.cues import CUES
from rhapsode.chinese.modern import blend, recitation, topics
from rhapsode.chinese.modern.tokens import END, UNKNOWN
from rhapsode.core.errors import InputError
from rhapsode.training.folders import TOKENIZER, load_vocabulary, replacing, write_json
from rhapsode.training.presets import PRESETS

CHECKPOINT = "checkpoint.pt"
CHECKPOINT_FORMAT = 1
WEIGHTS = "model.safetensors"
RECORD = "training.json"
MODEL_FORMAT = 1


@dataclass
class Position:
    """How far a run has come. The first five fields count within the current stage."""

    stage: int = 0
    rows: int = 0
    seconds: float = 0.0
    validations: int = 0
    best_loss: float | None = None
    steps: int = 0
    tokens: int = 0
    history: list[dict[str, Any]] = field(default_factory=list)


def save_checkpoint(folder: Path, fingerprint: str, state: dict[str, Any]) -> None:
    with replacing(folder / CHECKPOINT) as partial:
        torch.save({"format": CHECKPOINT_FORMAT, "fingerprint": fingerprint, **state}, partial)


def load_checkpoint(folder: Path, fingerprint: str) -> dict[str, Any] | None:
    path = folder / CHECKPOINT
    if not path.exists():
        return None
    advice = "choose another --out, or delete that file to start again"
    try:
        state: dict[str, Any] = torch.load(path, map_location="cpu", weights_only=True)
    except (OSError, EOFError, RuntimeError, pickle.UnpicklingError) as error:
        raise InputError(f"the checkpoint {path} is damaged: {advice}", "out") from error
    if not isinstance(state, dict) or state.get("format") != CHECKPOINT_FORMAT:
        raise InputError(f"{path} is not a checkpoint that this version reads: {advice}", "out")
    if state["fingerprint"] != fingerprint:
        raise InputError(
            f"{path} is from a run with another corpus, vocabulary, preset or seed: {advice}", "out"
        )
    return state


def vocabulary_of(model: Path, preset: str) -> Tokenizer:
    """Of a model that is to be trained further."""
    files = (RECORD, WEIGHTS, "config.json", blend.FILE, recitation.FILE, topics.FILE)
    if all((model / file).is_file() for file in files):
        tokenizer = load_vocabulary(model)
        has_cues = tokenizer.token_to_id(CUES[0]) is not None
        config = LlamaConfig.from_json_file(model / "config.json")
        if has_cues == (preset == "classical") and config.hidden_size == PRESETS[preset].width:
            return tokenizer
    raise InputError(f"{model} holds no model from the {preset} preset", "model")


def save_model(
    folder: Path,
    weights: dict[str, Tensor],
    config: LlamaConfig,
    tokenizer: Tokenizer,
    record: dict[str, Any],
) -> None:
    """The weights come last: a folder that has them is finished."""
    write_json(folder / "config.json", config.to_diff_dict() | {"dtype": "float32"})
    write_json(folder / RECORD, {"format": MODEL_FORMAT, **record})
    write_json(
        folder / "tokenizer_config.json",
        {
            "tokenizer_class": "PreTrainedTokenizerFast",
            "eos_token": END,
            "pad_token": END,
            "unk_token": UNKNOWN,
        },
    )
    with replacing(folder / TOKENIZER) as partial:
        tokenizer.save(str(partial), pretty=False)
    halved = {name: weight.half().cpu().contiguous() for name, weight in weights.items()}
    with replacing(folder / WEIGHTS) as partial:
        partial.write_bytes(save(halved, {"format": "pt"}))
