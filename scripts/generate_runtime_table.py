"""Run the published models in each runtime under its target, and write the table in docs/targets.md. Not for Windows.

    python scripts/generate_runtime_table.py [TARGET...] [--conformance DIR]

It needs each runtime that the page lists. Only the rows of the targets that are named are run again.
"""

import argparse
import multiprocessing
import os
import re
import sys
import tempfile
from collections import Counter, defaultdict
from importlib import import_module
from pathlib import Path

import numpy as np

from caffe_parser import ConversionError
from caffe_parser.cli.convert import command as convert
from caffe_parser.verify.onnx_model import OnnxModel
from caffe_parser.verify.runners import RUNNERS
from caffe_parser.verify.runtime import session

PAGE = Path(__file__).parents[1] / "docs/targets.md"
TOLERANCE, MOST_BYTES = 0.005, 30e6
# A model belongs to the first family whose pattern its name or its prototxt has.
FAMILIES = {
    "SSDs": r'type: *"DetectionOutput"',
    "YOLOs": r"^\S*yolo",
    "Unpooling segmenters": r'top: *"\w*mask\w*"',
    "Nets with a Softmax": r'type: *"?(Softmax|SOFTMAX)',
    "Other nets": "",
}


def fault(case, target, folder):
    """Why the runtime's result is wrong, or None."""
    path = folder / "converted.onnx"
    words = [case.prototxt, case.weights(folder), "-o", path, "--target", target, *case.spec["args"]]
    if target == "ncnn":  # it has no batch
        words += [f"--input-shape={name}:{[1, *x.shape[1:]]}" for name, x in case.inputs(0).items() if len(x) > 1]
    convert.main(list(map(str, words)), standalone_mode=False)
    model = OnnxModel(path)
    inputs = {name: case.inputs(0)[name][: shape[0]] for name, shape in model.inputs.items()}
    results = RUNNERS[target](str(path), inputs, model.output_shapes)
    if target != "ncnn":
        return case.check(0, dict(zip(model.outputs, results, strict=True)))
    for y, expected in zip(results, session(path, fused=False).run(None, inputs), strict=True):
        if not np.abs(y - expected).max() <= TOLERANCE * np.abs(expected).max():
            return "it differs from ONNX Runtime"  # Caffe has no decoded detections to compare with
    return None


def attempt(case, target, folder):
    os.chdir(folder)
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    case.spec["tolerance"] = TOLERANCE
    try:
        verdict = f"wrong {why}" if (why := fault(case, target, folder)) else "right"
    except ConversionError as error:
        verdict = f"refused {error.diagnostics[0].message}"
    except Exception as error:
        verdict = f"failed {error}"
    (folder / "verdict").write_text(verdict)


def verdict_on(case, target):
    with tempfile.TemporaryDirectory() as scratch:  # and a process of its own, since a runtime may crash
        process = multiprocessing.get_context("fork").Process(target=attempt, args=(case, target, Path(scratch)))
        process.start()
        process.join()
        verdict = Path(scratch, "verdict").read_text() if process.exitcode == 0 else "failed by a crash"
    print(target, case.name, verdict[:200], flush=True)
    return verdict.split()[0]


def row(target, cases):
    counts = defaultdict(Counter)
    for case in cases:
        text = f"{case.name} {case.prototxt.read_text('utf-8')}"
        counts[next(name for name, sign in FAMILIES.items() if re.search(sign, text))][verdict_on(case, target)] += 1
    cells = (
        ", ".join([f"{each.pop('right', 0)} of {total}", *(f"{number} {word}" for word, number in each.items())])
        for each, total in ((counts[name], counts[name].total()) for name in FAMILIES)
    )
    return f"| `{target}` | {' | '.join(cells)} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("targets", nargs="*", metavar="TARGET", default=list(RUNNERS))
    parser.add_argument("--conformance", type=Path, default=Path(__file__).resolve().parents[2] / "shared/conformance")
    args = parser.parse_args()
    sys.path.append(str(args.conformance))
    found = import_module("cases").find(args.conformance / "stock-models", args.conformance / "fork-models")
    cases = [case for case in found if case.weight_bytes() <= MOST_BYTES]
    fresh = {target: row(target, cases) for target in args.targets}
    before, table, after = re.split(
        r"(?<=<!-- table -->\n)|(?=<!-- end of table -->)", PAGE.read_text("utf-8"), maxsplit=2
    )
    rows = {line.split("`")[1]: line for line in table.splitlines()[2:]} | fresh
    head = [f"| Target | {' | '.join(FAMILIES)} |", "|---" * (len(FAMILIES) + 1) + "|"]
    PAGE.write_text(before + "\n".join([*head, *(rows[name] for name in sorted(rows)), after]), "utf-8")


if __name__ == "__main__":
    main()
