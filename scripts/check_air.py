"""Hold the AIR writer to a folder of conformance cases, and to Huawei's own loader.

    python scripts/check_air.py CONFORMANCE GE_LOAD [--max-mb 30] [WORD...]

CONFORMANCE holds the cases and the `cases.py` that reads them. GE_LOAD is a Python program that takes IN.air and
OUT.air, and loads and saves the model with GE's library. Each case is converted. Its file must come back from
GE with the same ops, edges, attributes and weights, and give Caffe's outputs by GE's meanings.
"""

import argparse
import hashlib
import importlib
import subprocess
import sys
import tempfile
import traceback
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import caffe_parser
from caffe_parser._generated import ge_ir_pb2 as ge
from tests.targets.air import ge_file
from tests.targets.air.ge_meanings import run_air


def contents(path: Path) -> dict[str, Any]:
    """All that a round trip must keep, by a name for each part."""
    (graph,) = ge.ModelDef.FromString(path.read_bytes()).graph
    parts: dict[str, Any] = {"the inputs": list(graph.input), "the outputs": list(graph.output)}
    for op in graph.op:
        links = list(op.input)
        while links[-1:] == [""]:  # the loader of 2020 drops these
            links.pop()
        parts[f"the type of {op.name}"], parts[f"the edges of {op.name}"] = op.type, links
        parts[f"the descs of {op.name}"] = [
            [described(desc) for desc in descs if desc.dtype] for descs in (op.input_desc, op.output_desc)
        ]
        for name, attr in op.attr.items():
            value = ge_file.plain(attr)
            if attr.HasField("t"):
                value = described(attr.t.desc), hashlib.sha256(attr.t.data).digest()
            parts[f"`{name}` of {op.name}"] = attr.WhichOneof("value"), value
    return parts


def described(desc: ge.TensorDescriptor) -> tuple[Any, ...]:
    return desc.dtype, list(desc.shape.dim), desc.layout, {name: ge_file.plain(x) for name, x in desc.attr.items()}


def round_trip_fault(path: Path, ge_load: Path) -> str | None:
    saved = path.with_name("saved.air")
    done = subprocess.run([sys.executable, ge_load, path, saved], capture_output=True, text=True)
    if done.returncode:
        return f"the loader failed: {(done.stdout + done.stderr)[-300:]}"
    ours, theirs = contents(path), contents(saved)
    changed = sorted(part for part in ours.keys() | theirs.keys() if ours.get(part) != theirs.get(part))
    return f"the loader changed {', '.join(changed[:5])}" if changed else None


def verdict(case: Any, ge_load: Path, folder: Path) -> tuple[str, str]:
    options, words = defaultdict(list), case.spec["args"]
    for flag, value in zip(words[::2], words[1::2], strict=True):
        options[flag.removeprefix("--").replace("-", "_")].append(value)
    path = folder / "net.air"
    try:
        summary = caffe_parser.convert(case.prototxt, case.weights(folder), path, **options)
    except caffe_parser.ConversionError as error:
        is_refusal = all(problem.code.startswith("air-") for problem in error.diagnostics)
        reasons = dict.fromkeys(f"({problem.place.layer_type}) {problem.message}" for problem in error.diagnostics)
        return "refused" if is_refusal else "failed", "; ".join(reasons)
    if fault := round_trip_fault(path, ge_load):
        return "failed", fault
    model = ge_file.read(path)
    for run in range(len(case.spec.get("runs", []))):
        if fault := case.check(run, run_air(model, summary, case.inputs(run))):
            return "failed", fault
    return "passed", ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("conformance", type=Path)
    parser.add_argument("ge_load", type=Path)
    parser.add_argument("words", nargs="*", help="only the cases whose name holds one of these")
    parser.add_argument("--max-mb", type=float, default=float("inf"), help="leave out nets with more weights")
    args = parser.parse_intermixed_args()
    sys.path.insert(0, str(args.conformance))
    sys.dont_write_bytecode = True
    chosen = [
        case
        for case in importlib.import_module("cases").find(args.conformance)
        if "refuse" not in case.spec
        and case.weight_bytes() <= args.max_mb * 1e6
        and any(word in case.name for word in args.words or [""])
    ]
    if not chosen:
        parser.error("no case matches")
    counts = Counter[str]()
    for case in chosen:
        with tempfile.TemporaryDirectory() as folder:
            try:
                outcome, why = verdict(case, args.ge_load, Path(folder))
            except Exception:
                outcome, why = "failed", traceback.format_exc(-2)
        counts[outcome] += 1
        if why:
            print(f"{outcome} {case.name}: {why}", flush=True)
    print(f"AIR: {counts['passed']} passed, {counts['refused']} refused, {counts['failed']} failed")
    return counts["failed"] > 0


if __name__ == "__main__":
    sys.exit(main())
