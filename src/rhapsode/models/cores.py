"""ONNX Runtime sessions sized to the cores that this process may really use."""

import math
import os
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import onnxruntime

_MOST_USEFUL = 8  # A step's matrices are too small to share out further.


def usable_cores() -> int:
    """`RHAPSODE_THREADS`, else the least of the affinity mask and the container's quota."""
    chosen = os.environ.get("RHAPSODE_THREADS", "")
    if chosen.isdecimal() and int(chosen):
        return int(chosen)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    try:
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        cores = min(cores or 1, math.ceil(int(quota) / int(period)))
    except (OSError, ValueError):
        pass
    return min(cores or 1, _MOST_USEFUL)


def open_meanwhile(graph: Path) -> Future[onnxruntime.InferenceSession]:
    """On another core, since packing the weights takes as long as the rest of start-up."""
    pool = ThreadPoolExecutor(1)
    # The graphs are already fused; the optimiser would only slow start-up.
    opened = pool.submit(open_graph, graph, optimize=False)
    pool.shutdown(wait=False)
    return opened


def open_graph(graph: Path | bytes, optimize: bool = True) -> onnxruntime.InferenceSession:
    # For Windows, and for a program that imported the runtime before Rhapsode could opt out.
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = usable_cores()
    options.log_severity_level = 3
    # Shapes change at every step, so a remembered allocation plan is never reused.
    options.enable_mem_pattern = False
    options.add_session_config_entry("session.force_spinning_stop", "1")
    if not optimize:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
