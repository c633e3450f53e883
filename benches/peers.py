"""Runs one peer in a process of its own, for run.py, and prints its figures as JSON.

peers.py onnx
peers.py torch PEER_SCRIPT SET OUT
"""

import json
import runpy
import statistics
import sys
import time
from itertools import pairwise
from pathlib import Path
from typing import Any

ONNX_MODEL = ("Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx")


def onnx() -> dict[str, Any]:
    """Tokens a second on one core, by the median time, as the encoder's benchmark measures them."""
    import numpy
    import onnxruntime
    from huggingface_hub import hf_hub_download

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(hf_hub_download(*ONNX_MODEL), options)
    figures: dict[str, Any] = {"version": onnxruntime.__version__}
    for tokens in (16, 200):
        ids = numpy.array([[101] + [2773] * (tokens - 2) + [102]], dtype=numpy.int64)
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        moments = [time.perf_counter()]
        while moments[-1] - moments[0] < 1:
            session.run(None, inputs)
            moments.append(time.perf_counter())
        figures[str(tokens)] = tokens / median_gap(moments)
    return figures


def torch(script: str, cases: str, out: str) -> dict[str, Any]:
    """The peer reports only means. It searches by keyword once a case, which gives the medians."""
    started = time.perf_counter()
    import bm25s

    imported = time.perf_counter() - started
    searches: list[float] = []
    get_scores = bm25s.BM25.get_scores

    def noted(*arguments: Any) -> Any:
        searches.append(time.perf_counter())
        return get_scores(*arguments)

    bm25s.BM25.get_scores = noted
    sys.argv = [script, cases, out]
    peer = runpy.run_path(script)
    asked = len(peer["questions"])
    if len(searches) != asked + len(peer["claims"]):
        sys.exit("the peer did not search once for each case, so its cases can't be timed")
    timing = json.loads((Path(out) / "timing.json").read_text(encoding="utf-8"))
    return {
        "version": peer["torch"].__version__,
        "start": imported + timing["load_s"],
        "index": timing["index_s"],
        "ask": median_gap(searches[:asked]),
        "verify": median_gap(searches[asked:]),
    }


def median_gap(moments: list[float]) -> float:
    return statistics.median(later - earlier for earlier, later in pairwise(moments))


if __name__ == "__main__":
    print("\nfigures", json.dumps(onnx() if sys.argv[1] == "onnx" else torch(*sys.argv[2:])))
