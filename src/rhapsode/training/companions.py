"""Make the files that go beside the weights: the blend, topic vectors and the line filter."""

import random
import shutil
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save
from tokenizers import Tokenizer

from rhapsode.chinese.modern import blend, recitation, topics
from rhapsode.chinese.modern.tokens import PoemCodec, han_only, token_names
from rhapsode.core.arrays import Floats, Ints
from rhapsode.training.blending import count_phrases, fit_weights
from rhapsode.training.corpus import Passage, Voiced
from rhapsode.training.folders import replacing
from rhapsode.training.windows import encoded

_DIMENSIONS = 160
_CONTEXT_WORDS = 6000
_STRETCH = 80
"""Tokens of a poem that count as near one another. The title is near all of them."""
_PRIOR = 3.0
"""Added to seen and expected counts alike, so that a chance meeting of rare words is ignored."""
_FEWEST_USES = 20


def save_blend(
    folder: Path,
    tokenizer: Tokenizer,
    poems: Sequence[Passage],
    valid: Sequence[Passage],
    predict: Callable[[list[int]], Floats],
) -> None:
    """The voice's blend, if these are its poems."""
    codec, voiced = PoemCodec(tokenizer), isinstance(poems[0], Voiced)
    bodies = [np.array([codec.start, *codec.body(text)]) for _, text in encoded(codec, poems)]
    mixture = blend.Blend(count_phrases(bodies, codec), codec)
    held_out = [
        (codec.heading(title, voiced) + codec.body(text), len(codec.heading(title, voiced)))
        for title, text in encoded(codec, valid)
    ]
    random.Random(0).shuffle(held_out)
    tensors = mixture.tensors | {"weights": fit_weights(mixture, held_out, predict)}
    with replacing(folder / (blend.VOICE_FILE if voiced else blend.FILE)) as partial:
        partial.write_bytes(save(tensors, {"format": str(blend.FORMAT)}))


def save_lines(folder: Path, keys: Collection[str], earlier: Path | None) -> None:
    known = recitation.LineFilter.load(earlier) if earlier else recitation.LineFilter()
    with replacing(folder / recitation.FILE) as partial:
        partial.write_bytes(known.adding(keys).to_bytes())


def carry_over(file: str, earlier: Path, folder: Path) -> None:
    with replacing(folder / file) as partial:
        shutil.copyfile(earlier / file, partial)


def save_topics(folder: Path, tokenizer: Tokenizer, poems: Sequence[Passage]) -> None:
    vectors, rarity = fit_topics(tokenizer, poems)
    peaks = np.abs(vectors).max(axis=1, keepdims=True) + 1e-9
    tensors = {"vectors": np.rint(127 * vectors / peaks).astype(np.int8), "rarity": rarity}
    with replacing(folder / topics.FILE) as partial:
        partial.write_bytes(save(tensors, {"format": str(topics.FORMAT)}))


def fit_topics(tokenizer: Tokenizer, poems: Sequence[Passage]) -> tuple[Floats, Floats]:
    """Each token's vector, from an SVD of pointwise mutual information, and its rarity."""
    size = tokenizer.get_vocab_size()
    stretches = _stretches(PoemCodec(tokenizer), poems)
    uses = np.bincount(np.concatenate(stretches), minlength=size)
    is_word = np.array([bool(han_only(name)) for name in token_names(tokenizer)])
    is_word &= uses >= _FEWEST_USES
    contexts = np.argsort(-uses * is_word, kind="stable")[:_CONTEXT_WORDS]
    column = np.full(size, -1)
    column[contexts] = np.arange(len(contexts))

    together = np.zeros((size, len(contexts)), np.float32)
    for stretch in stretches:
        words = np.unique(stretch[is_word[stretch]])
        together[words[:, None], column[words][column[words] >= 0]] += 1
    together[contexts, np.arange(len(contexts))] = 0

    seen = torch.from_numpy(together)
    expected = seen.sum(1, keepdim=True) * (seen.sum(0) / seen.sum().clamp(min=1))
    information = seen.add_(_PRIOR).div_(expected.add_(_PRIOR)).log_()
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        left, strengths, _ = torch.svd_lowrank(information, min(_DIMENSIONS, len(contexts)), 3)
    vectors = (left * strengths.sqrt()).numpy() * is_word[:, None]
    rarity = -np.log((uses + 1) / (uses.sum() + size))
    return np.ascontiguousarray(vectors), rarity.astype(np.float32)


def _stretches(codec: PoemCodec, poems: Sequence[Passage]) -> list[Ints]:
    return [
        np.array(title + text[at : at + _STRETCH])
        for title, text in encoded(codec, poems)
        for at in range(0, len(text), _STRETCH)
    ]
