"""`rhapsode train`."""

import math
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from rhapsode.cli.output import JsonFlag, print_json
from rhapsode.cli.vocab import Poems
from rhapsode.core.errors import InputError, missing_extra
from rhapsode.languages import find_language


def command(
    poems: Poems,
    out: Annotated[Path, typer.Option(help="The model's folder. A run left there resumes.")],
    language: Annotated[str, typer.Option(help="zh for a model, or en for an adapter.")] = "zh",
    model: Annotated[
        str | None,
        typer.Option(
            help="What to start from. English: a model or adapter, by default the shipped one. "
            "Chinese: a model's folder."
        ),
    ] = None,
    voice: Annotated[
        Path | None,
        typer.Option(help="Chinese, with --model: poems to write like. POEMS is only rehearsed."),
    ] = None,
    vocab: Annotated[
        Path | None, typer.Option(help="Chinese: the folder that `rhapsode vocab` wrote.")
    ] = None,
    prose: Annotated[Path | None, typer.Option(help="Chinese: a corpus to pre-train on.")] = None,
    valid: Annotated[
        Path | None, typer.Option(help="Validation poems. Default: 7% of POEMS.")
    ] = None,
    preset: Annotated[
        str, typer.Option(help="Chinese: tiny, shipped, paper or classical.")
    ] = "shipped",
    epochs: Annotated[
        float | None,
        typer.Option(help="Passes over the poems. Default: the preset's; in English, 1."),
    ] = None,
    minutes: Annotated[
        float | None, typer.Option(help="Fit the whole schedule into this time instead.")
    ] = None,
    checkpoint_minutes: Annotated[float, typer.Option(min=0, help="Save this often.")] = 2,
    seed: Annotated[int, typer.Option(min=0, max=2**63 - 1)] = 0,
    compiled: Annotated[
        bool, typer.Option("--compile", help="Quicker, by torch.compile; needs a C++ compiler.")
    ] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace a finished model, once the new one is.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Train a Chinese model on prose and then poems, or an English verse adapter."""
    chinese = {"vocab": vocab, "prose": prose, "voice": voice, "preset": preset != "shipped"}
    adapts = find_language(language).trains == "adapter"
    classical = preset == "classical"
    if stray := next((name for name, value in chinese.items() if value and adapts), None):
        raise InputError(f"--{stray} does not go with --language {language}", stray)
    if classical and (vocab or prose):
        raise InputError("the classical preset takes neither --vocab nor --prose", "preset")
    if model and (vocab or prose):
        raise InputError("--model goes on from a model, with neither --vocab nor --prose", "model")
    if voice and not model:
        raise InputError("--voice needs --model, the model that is to learn it", "voice")
    if not (adapts or classical or vocab or model):
        raise InputError("a Chinese model needs --vocab; for English, give --language en", "vocab")
    needed = ["torch", "transformers", "accelerate", *["peft"] * adapts]
    if not all(map(find_spec, needed)):
        raise missing_extra("train", "Training")
    from rhapsode.training.corpus import read_corpus
    from rhapsode.training.folders import load_vocabulary, make_folder
    from rhapsode.training.presets import PRESETS

    if preset not in PRESETS:
        raise InputError(f"unknown preset {preset!r}; there are: {', '.join(PRESETS)}", "preset")
    for name, length in (("epochs", epochs), ("minutes", minutes)):
        if length is not None and not 0 < length < math.inf:
            raise InputError(f"--{name} must be a number above 0", name)
    if epochs and minutes:
        raise InputError("give --epochs or --minutes, not both", "minutes")
    if not overwrite and any(any(out.glob(weights)) for weights in ("*.safetensors", "*.bin")):
        raise InputError(f"{out} already holds a finished model; --overwrite replaces it", "out")
    tokenizer = load_vocabulary(vocab) if vocab else None
    earlier = Path(model).expanduser() if model and not adapts else None
    if earlier:
        from rhapsode.training.checkpoints import vocabulary_of

        tokenizer = vocabulary_of(earlier, preset)
    verse = read_corpus(poems)
    held_out = read_corpus(valid) if valid else None
    stories = read_corpus(prose) if prose else []
    own = read_corpus(voice) if voice else []
    make_folder(out)

    from rhapsode.training.launch import launch

    saves, manner = 60 * checkpoint_minutes, (epochs, minutes, bool(earlier))
    if classical:
        from rhapsode.training.classical import ClassicalTrainer, plan_course
        from rhapsode.training.trainer import Run, plan_stages

        course, recipe = plan_course(verse, held_out, tokenizer, own), PRESETS[preset]
        stages = plan_stages(recipe, course.lessons, course.valid, [], *manner, course.voice)
        run = Run(stages, course.tokenizer, recipe, out, seed, saves, compiled, earlier)
        end = launch(out, partial(ClassicalTrainer, run, course))
    elif tokenizer:
        from rhapsode.training.trainer import Run, Trainer, plan_stages

        stages = plan_stages(PRESETS[preset], verse, held_out, stories, *manner, own)
        run = Run(stages, tokenizer, PRESETS[preset], out, seed, saves, compiled, earlier)
        end = launch(out, partial(Trainer, run))
    else:
        from rhapsode.english.writing.writer import model_source
        from rhapsode.training.adapting import AdapterRun, AdapterTrainer

        start, seconds = model_source(model), minutes and 60 * minutes
        adapting = AdapterRun(start, verse, held_out, out, epochs, seconds, seed, saves, compiled)
        end = launch(out, partial(AdapterTrainer, adapting))
    if end and as_json:
        figures = {"steps": end.steps, "tokens": end.tokens, "validation_loss": end.best_loss}
        print_json({"model": str(out), **figures})
    elif end:
        print(f"Saved {out}: validation loss {end.best_loss:.4f}, after {end.tokens:,} tokens.")
