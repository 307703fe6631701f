"""The training loop: prose, then poems, on as many processes as Accelerate was given."""

import hashlib
import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import chain, islice
from pathlib import Path

import torch
from accelerate import Accelerator
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor

from rhapsode.chinese import critic
from rhapsode.chinese.modern import blend, recitation, topics
from rhapsode.chinese.modern.tokens import PoemCodec
from rhapsode.core.errors import ModelError
from rhapsode.training import checkpoints
from rhapsode.training.checkpoints import Position
from rhapsode.training.companions import carry_over, save_blend, save_lines, save_topics
from rhapsode.training.corpus import Passage, Voiced
from rhapsode.training.network import Network, model_config, sample_words
from rhapsode.training.optimizers import make_optimizers
from rhapsode.training.plots import plot_loss
from rhapsode.training.presets import Preset, Schedule
from rhapsode.training.windows import IGNORED, Dataset, Window, collate

_ROWS_A_SOFTMAX = 4
_GOING_ON = Schedule(epochs=1, rate=0.4, warmup=0.03, decay=0.97)
"""The full rate would undo what a finished model's decay had gained."""


@dataclass(frozen=True)
class Stage:
    name: str
    training: Sequence[Passage]
    validation: Sequence[Passage]
    schedule: Schedule
    validations: int
    seconds: float | None = None
    """A wall-clock budget, which takes the place of the schedule's epochs."""


@dataclass(frozen=True)
class Run:
    stages: Sequence[Stage]
    tokenizer: Tokenizer
    preset: Preset
    folder: Path
    seed: int = 0
    checkpoint_seconds: float = 120
    compiled: bool = False
    start: Path | None = None
    """A finished model of this preset and vocabulary, to go on from."""

    def fingerprint(self) -> str:
        """What a resumed run must share with the first. Its length may change."""
        digest = hashlib.sha256(f"{self.preset}{self.seed}{self.tokenizer.to_str()}".encode())
        if self.start:
            digest.update((self.start / checkpoints.WEIGHTS).read_bytes())
        for stage in self.stages:
            for passage in (*stage.training, *stage.validation):
                digest.update(f"{stage.name}\0{passage.title}\0{passage.text}\0".encode())
        return digest.hexdigest()


@dataclass(frozen=True)
class Reporter:
    note: Callable[[str], None] = lambda message: None
    step: Callable[[str, float, float], None] = lambda stage, progress, loss: None


class Trainer:
    def __init__(self, run: Run, accelerator: Accelerator, reporter: Reporter) -> None:
        self._run = run
        self._accelerator = accelerator
        self._report = reporter if accelerator.is_main_process else Reporter()
        self._fingerprint = run.fingerprint()
        torch.manual_seed(run.seed)
        self._network = Network(run.preset, run.tokenizer).to(accelerator.device)
        if run.start:
            self._network.load_stock_weights(load_file(run.start / checkpoints.WEIGHTS))
        optimizers = make_optimizers(self._network, run.preset)
        self._parallel, *self._optimizers = accelerator.prepare(self._network, *optimizers)
        self._forward = torch.compile(self._parallel) if run.compiled else self._parallel
        self._position = Position()
        self._best: dict[str, Tensor] = {}
        if state := checkpoints.load_checkpoint(run.folder, self._fingerprint):
            self._network.load_state_dict(state["network"])
            for optimizer, saved in zip(self._optimizers, state["optimizers"], strict=True):
                optimizer.load_state_dict(saved)
            self._position, self._best = Position(**state["position"]), state["best"]
            self._report.note(f"Resuming after step {self._position.steps}.")

    def train(self) -> Position:
        """Run what is left, and save the last stage's best weights as the model."""
        run = self._run
        while True:
            self._train_stage(run.stages[self._position.stage])
            self._network.load_state_dict(self._best)
            if self._position.stage + 1 == len(run.stages):
                break
            done = self._position
            self._position = Position(
                done.stage + 1, steps=done.steps, tokens=done.tokens, history=done.history
            )
        if self._accelerator.is_main_process:
            record = {"preset": asdict(run.preset), "seed": run.seed, **asdict(self._position)}
            for within_stage in ("stage", "rows", "seconds", "validations"):
                del record[within_stage]
            self._report.note("Counting phrases and fitting topic vectors.")
            self._save_companions()
            config = model_config(run.preset, run.tokenizer)
            weights = self._network.stock_weights()
            checkpoints.save_model(run.folder, weights, config, run.tokenizer, record)
        self._accelerator.wait_for_everyone()
        return self._position

    def _save_companions(self) -> None:
        """An earlier model's topics and lines are kept, and beside a new voice its blend too."""
        run, poems = self._run, self._counted()
        voice = [poem for poem in poems if isinstance(poem, Voiced)]
        save_lines(run.folder, self._lines(), run.start)
        if run.start:
            for file in (topics.FILE, *[blend.FILE] * bool(voice)):
                carry_over(file, run.start, run.folder)
        else:
            save_topics(run.folder, run.tokenizer, poems)
        # What a replaced model left was fitted to its weights.
        for file in (blend.VOICE_FILE, critic.FILE):
            (run.folder / file).unlink(missing_ok=True)
        valid = run.stages[-1].validation
        save_blend(run.folder, run.tokenizer, voice or poems, valid, self._network.predict)

    def _counted(self) -> Sequence[Passage]:
        """The poems whose phrases and topics are counted."""
        return self._run.stages[-1].training

    def _lines(self) -> set[str]:
        """What the model must not recite."""
        read = [*chain(*(stage.training for stage in self._run.stages))]
        voice = (poem.text for poem in read if isinstance(poem, Voiced))
        return recitation.openings(poem.text for poem in read) | recitation.runs(voice)

    def _train_stage(self, stage: Stage) -> None:
        run, preset, at = self._run, self._run.preset, self._position
        codec = PoemCodec(run.tokenizer)
        data = Dataset(stage.training, codec, preset, preset.untitled)
        held_out = Dataset(stage.validation, codec, preset, 0).rows(0, 0)[: preset.validation_rows]
        counts = torch.from_numpy(data.counts(run.tokenizer.get_vocab_size()))
        rows_a_step = preset.batch * self._accelerator.num_processes
        all_rows = stage.schedule.epochs * len(data.rows(run.seed, 0))
        all_rows = rows_a_step * math.ceil(all_rows / rows_a_step)
        stream = data.stream(run.seed, at.rows)

        def progress() -> float:
            return min(1.0, at.seconds / stage.seconds if stage.seconds else at.rows / all_rows)

        losses: list[float] = []
        saved_at, clock = at.seconds, time.monotonic()
        while progress() < 1:
            # By rows, the rate is that of the step's middle, so that no step is wasted at zero.
            middle = progress() + (0 if stage.seconds else rows_a_step / all_rows / 2)
            loss, tokens = self._step(stream, counts, stage.schedule.scale(middle))
            now = time.monotonic()
            # Every process must see the same time, or they would disagree on when to stop.
            loss, tokens, seconds = self._summed(loss, tokens, now - clock)
            clock = now
            if not math.isfinite(loss):
                raise ModelError(f"training diverged at step {at.steps + 1}")
            at.seconds += seconds / self._accelerator.num_processes
            at.rows += rows_a_step
            at.steps += 1
            at.tokens += round(tokens)
            losses.append(loss / tokens)
            self._report.step(stage.name, progress(), losses[-1])
            due = math.floor(progress() * stage.validations)
            if due > at.validations or progress() == 1:
                at.validations = due
                self._validate(stage, held_out, sum(losses) / len(losses))
                losses = []
            if not losses or at.seconds - saved_at >= run.checkpoint_seconds:
                self._save()
                saved_at = at.seconds
        if at.best_loss is None:  # Resumed with a budget that was already spent.
            self._validate(stage, held_out, None)

    def _step(
        self, stream: Iterator[list[Window]], counts: Tensor, scale: float
    ) -> tuple[float, float]:
        preset, accelerator = self._run.preset, self._accelerator
        rows = list(islice(stream, preset.batch * accelerator.num_processes))
        mine = rows[accelerator.process_index :: accelerator.num_processes]
        batch = torch.from_numpy(collate(mine, preset.context))
        tokens = int((batch[1] != IGNORED).sum())
        sampled: list[Tensor] = []
        if preset.sampled_words and preset.sampled_words < len(counts):
            seed = (self._run.seed, self._position.steps, accelerator.process_index)
            places, *sampled = sample_words(
                batch[1].view(-1, _ROWS_A_SOFTMAX * preset.context),
                counts,
                preset.sampled_words,
                torch.Generator().manual_seed(hash(seed) % 2**63),
            )
            batch[1] = places.view_as(batch[1])
        loss = self._forward(*(part.to(accelerator.device) for part in (batch, *sampled)))
        accelerator.backward(loss / batch[1].numel())
        accelerator.clip_grad_norm_(self._network.parameters(), 1.0)
        for optimizer in self._optimizers:
            for group in optimizer.param_groups:
                group["lr"] = group["peak"] * scale
            optimizer.step()
            optimizer.zero_grad()
        return loss.item(), tokens

    @torch.no_grad()
    def _validate(self, stage: Stage, rows: list[list[Window]], training: float | None) -> None:
        accelerator, at = self._accelerator, self._position
        mine = rows[accelerator.process_index :: accelerator.num_processes]
        total = tokens = 0.0
        for start in range(0, len(mine), _ROWS_A_SOFTMAX):
            some = mine[start : start + _ROWS_A_SOFTMAX]
            batch = torch.from_numpy(collate(some, self._run.preset.context))
            total += self._network(batch.to(accelerator.device)).item()
            tokens += int((batch[1] != IGNORED).sum())
        total, tokens = self._summed(total, tokens)
        loss = total / tokens
        row = {"stage": stage.name, "step": at.steps, "tokens": at.tokens}
        at.history.append(row | {"training": training, "validation": loss})
        if at.best_loss is None or loss < at.best_loss:
            at.best_loss = loss
            self._best = {k: v.to("cpu", copy=True) for k, v in self._network.state_dict().items()}
        self._report.note(
            f"{stage.name}: step {at.steps}, {at.tokens:,} tokens, {at.seconds / 60:.1f} minutes, "
            f"validation loss {loss:.4f} (best {at.best_loss:.4f})"
        )
        if accelerator.is_main_process:
            plot_loss(at.history, self._run.folder / "loss.png")

    def _summed(self, *values: float) -> list[float]:
        """Over all the processes."""
        mine = torch.tensor(values, dtype=torch.float32, device=self._accelerator.device)
        sums: list[float] = self._accelerator.reduce(mine, "sum").tolist()
        return sums

    def _save(self) -> None:
        if self._accelerator.is_main_process:
            state = {
                "network": self._network.state_dict(),
                "optimizers": [optimizer.state_dict() for optimizer in self._optimizers],
                "position": asdict(self._position),
                "best": self._best,
            }
            checkpoints.save_checkpoint(self._run.folder, self._fingerprint, state)


def plan_stages(
    preset: Preset,
    poems: Sequence[Passage],
    valid: Sequence[Passage] | None,
    prose: Sequence[Passage],
    epochs: float | None = None,
    minutes: float | None = None,
    goes_on: bool = False,
    voice: Sequence[Passage] = (),
) -> list[Stage]:
    """With a `voice`, the validation poems are in it, and `poems` are only rehearsed."""
    stages = []
    seconds = minutes and 60 * minutes
    if prose:
        budget = seconds and seconds * preset.prose_time
        seconds = seconds and seconds * (1 - preset.prose_time)
        untitled = [replace(passage, title="") for passage in prose]
        checks = max(1, round(preset.validations * preset.prose_time))
        stages.append(Stage("prose", *hold_out(untitled), preset.prose, checks, budget))
    schedule = replace(preset.poems, epochs=epochs or preset.poems.epochs)
    if goes_on:
        schedule = replace(_GOING_ON, epochs=schedule.epochs)
    elif not prose:
        # From random weights, a gentle fine-tuning rate and a short warm-up would not do.
        schedule = replace(schedule, rate=1.0, warmup=max(schedule.warmup, 0.01))
    training, validation = (voice or poems, valid) if valid else hold_out(voice or poems)
    if voice:
        training = [*poems, *(Voiced(poem.title, poem.text) for poem in training)]
        validation = [Voiced(poem.title, poem.text) for poem in validation]
    return [*stages, Stage("poems", training, validation, schedule, preset.validations, seconds)]


def hold_out(passages: Sequence[Passage]) -> tuple[list[Passage], list[Passage]]:
    """One passage in 14 validates, which is the paper's 7%. A lone passage gives up its end."""
    if len(passages) == 1:
        [only] = passages
        cut = max(1, len(only.text) * 13 // 14)
        return [replace(only, text=only.text[:cut])], [replace(only, text=only.text[cut:])]
    return [p for number, p in enumerate(passages) if number % 14], list(passages[::14])
