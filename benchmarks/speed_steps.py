"""A model's step beside llama.cpp's and the machine's own limits.

Usage: python -m benchmarks.speed_steps [--gguf FOLDER]
It needs `llama-cpp-python`, which builds llama.cpp for this machine as it is installed.
"""

import argparse
import ctypes
import logging
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from rhapsode.english.writing import large_model
from rhapsode.english.writing.word_tokens import output_cut
from rhapsode.english.writing.writer import BASE_MODEL, model_source
from rhapsode.models.checkpoint import Weights, read_shape
from rhapsode.models.cores import open_graph, usable_cores
from rhapsode.models.hub import checkpoint_folder
from rhapsode.models.loading import load_model
from rhapsode.models.protocol import ROOT

CONTEXT = 64
"""About the tokens of a heading and a quatrain."""
WIDTHS = (1, 16, 64)
MODELS = {BASE_MODEL: model_source(None), large_model.MODEL: large_model.MODEL}
"""Each base, and what we load for it. A merged adapter changes no shape."""
GGUF_NAMES = {
    "attn_norm": "input_layernorm",
    "ffn_norm": "post_attention_layernorm",
    "attn_output": "self_attn.o_proj",
    **{f"attn_{name}": f"self_attn.{name}_proj" for name in "qkv"},
    **{f"ffn_{name}": f"mlp.{name}_proj" for name in ("gate", "up", "down")},
}


def seconds_of(work):
    """The median of at least three runs, after one to warm up."""
    work()
    times = []
    while len(times) < 3 or sum(times) < 0.7:
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return median(times)


def bytes_a_second():
    shares = np.array_split(np.ones(2**27, np.uint64), usable_cores())
    with ThreadPoolExecutor(len(shares)) as pool:
        return 2**30 / seconds_of(lambda: list(pool.map(np.max, shares)))


def products_a_second():
    """Of int8, on matrices that stay in the processor's cache."""
    rows, size = 1536, 1024
    weights = numpy_helper.from_array(np.ones((size, size), np.int8), "weights")
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["x", "weights"], ["y"])],
        "product",
        [helper.make_tensor_value_info("x", TensorProto.UINT8, [rows, size])],
        [helper.make_tensor_value_info("y", TensorProto.INT32, None)],
        [weights],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9)
    session, x = open_graph(model.SerializeToString()), np.ones((rows, size), np.uint8)
    return rows * size * size / seconds_of(lambda: session.run(None, {"x": x}))


def own_steps(model):
    session, tokens = model.session(), model.kept.tolist()
    [node] = session.extend([ROOT], [tokens[:CONTEXT]], scored=False).nodes

    def step(width):
        session.retain([node])
        session.extend([node] * width, [[token] for token in tokens[:width]])

    return [seconds_of(partial(step, width)) for width in WIDTHS]


def write_gguf(base, vocabulary, path):
    """For timing only: it has no tokenizer, and its output layer is cut to the size of ours."""
    import gguf

    folder = checkpoint_folder(base)
    shape, weights, writer = read_shape(folder), Weights(folder), gguf.GGUFWriter(path, "llama")
    writer.add_block_count(shape.layers)
    writer.add_context_length(shape.context)
    writer.add_embedding_length(shape.width)
    writer.add_feed_forward_length(shape.inner)
    writer.add_head_count(shape.heads)
    writer.add_head_count_kv(shape.kv_heads)
    writer.add_layer_norm_rms_eps(shape.epsilon)
    writer.add_vocab_size(vocabulary)
    writer.add_tokenizer_model("no_vocab")
    names = {"token_embd": "embed_tokens", "output_norm": "norm"}
    for layer in range(shape.layers):
        names |= {f"blk.{layer}.{new}": f"layers.{layer}.{old}" for new, old in GGUF_NAMES.items()}
    for new, old in names.items():
        tensor = weights[f"model.{old}.weight"][: vocabulary if new == "token_embd" else None]
        kind = gguf.GGMLQuantizationType["Q8_0" if tensor.ndim == 2 else "F32"]
        writer.add_tensor(f"{new}.weight", gguf.quantize(tensor, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def gguf_files(llama, base, vocabulary, folder):
    """By precision. They are made only if the folder lacks them."""
    paths = {kind: folder / f"{Path(base).name}-{kind}.gguf" for kind in ("Q8_0", "Q4_K_M")}
    unfinished = folder / "unfinished.gguf"
    if not paths["Q8_0"].exists():
        write_gguf(base, vocabulary, unfinished)
        unfinished.rename(paths["Q8_0"])
    if not paths["Q4_K_M"].exists():
        options = llama.llama_model_quantize_default_params()
        options.ftype, options.allow_requantize = llama.LLAMA_FTYPE_MOSTLY_Q4_K_M, True
        options.nthread = usable_cores()
        if llama.llama_model_quantize(
            bytes(paths["Q8_0"]), bytes(unfinished), ctypes.byref(options)
        ):
            raise RuntimeError(f"llama.cpp could not write {paths['Q4_K_M']}")
        unfinished.rename(paths["Q4_K_M"])
    return paths


def llama_steps(llama, path):
    """With flash attention or without, whichever is quicker. Every token is scored, as ours are."""
    model = llama.llama_model_load_from_file(bytes(path), llama.llama_model_default_params())
    batch = llama.llama_batch_init(max(CONTEXT, *WIDTHS), 0, 1)

    def feed(context, start, count):
        llama.llama_memory_seq_rm(llama.llama_get_memory(context), 0, start, -1)
        batch.n_tokens = count
        for at in range(count):
            batch.token[at], batch.pos[at], batch.logits[at] = at, start + at, True
            batch.n_seq_id[at], batch.seq_id[at][0] = 1, 0
        if llama.llama_decode(context, batch):
            raise RuntimeError(f"llama.cpp could not run {path}")

    found = []
    for flash in (llama.LLAMA_FLASH_ATTN_TYPE_DISABLED, llama.LLAMA_FLASH_ATTN_TYPE_ENABLED):
        options = llama.llama_context_default_params()
        options.n_ctx, options.flash_attn_type = 256, flash
        options.n_threads = options.n_threads_batch = usable_cores()
        context = llama.llama_init_from_model(model, options)
        feed(context, 0, CONTEXT)
        found.append([seconds_of(partial(feed, context, CONTEXT, width)) for width in WIDTHS])
        llama.llama_free(context)
    llama.llama_model_free(model)
    return np.min(found, axis=0).tolist()


def report(folder=None):
    """Prints a table, and returns its seconds by model and runtime."""
    import llama_cpp as llama

    logging.getLogger("llama-cpp-python").setLevel(logging.CRITICAL)
    llama.llama_backend_init()
    reading, multiplying = bytes_a_second(), products_a_second()
    print(f"llama-cpp-python {llama.__version__}: {llama.llama_print_system_info().decode()}")
    print(f"Memory gives {reading / 1e9:.0f} GB a second, ", end="")
    print(f"and the cores {multiplying / 1e9:.0f} billion int8 multiply-adds.\n")
    print(f"| model | ms for a step of | {' | '.join(map(str, WIDTHS))} |\n|---|---|---|---|---|")
    table = {}
    for base, source in MODELS.items():
        model = load_model(source, cut=output_cut())
        weights = model.shape.parameters + len(model.kept) * model.shape.width
        rows = {
            "the limit at 8 bits": [weights * max(1 / reading, n / multiplying) for n in WIDTHS],
            "Rhapsode int8": own_steps(model),
        }
        with tempfile.TemporaryDirectory() as scratch:
            files = gguf_files(llama, base, len(model.kept), folder or Path(scratch))
            rows |= {f"llama.cpp {kind}": llama_steps(llama, path) for kind, path in files.items()}
        for name, seconds in rows.items():
            cells = " | ".join(f"{1000 * each:.0f}" for each in seconds)
            print(f"| {base.rpartition('-')[2]} | {name} | {cells} |", flush=True)
        table[base] = {name: dict(zip(WIDTHS, row, strict=True)) for name, row in rows.items()}
    return table


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gguf", type=Path, help="a folder that keeps the GGUF files")
    report(parser.parse_args().gguf)
