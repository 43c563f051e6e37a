"""atc's report on which layers it can take, for --mode=3 and for a net that is refused."""

import json
import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from caffe_parser.atc.net import Net
from caffe_parser.diagnostics import Diagnostic
from caffe_parser.output import writing

_TYPE_UNSUPPORTED, _PARAM_INVALID = 1, 2


def report_path(flags: Mapping[str, str]) -> Path:
    """Where atc would write it."""
    return Path(flags.get("check_report") or Path(os.environ.get("ASCEND_WORK_PATH", ""), "check_result.json"))


def write_report(path: Path, net: Net, problems: Sequence[Diagnostic], inputs: Sequence[Path]) -> None:
    """A problem that lies in no layer fails the whole, and no layer."""
    causes = defaultdict[str, list[dict[str, Any]]](list)
    for problem in problems:
        code = _TYPE_UNSUPPORTED if problem.code == "unknown-layer" else _PARAM_INVALID
        causes[problem.place.layer].append({"code": code, "message": problem.message})
    ops: list[dict[str, Any]] = [{"name": layer.name, "type": layer.type, "result": "success"} for layer in net.layers]
    failed = [op for op in ops if op["name"] in causes]
    for op in failed:
        op.update(result="failed", cause=causes[op["name"]])
    counts = {"total": len(ops), "pass": len(ops) - len(failed), "fail": len(failed)}
    report = {"name": net.name, "result": "failed" if problems else "success", **counts, "op": ops}
    with writing(path, inputs) as output:
        output.file.write(json.dumps(report, indent=2, sort_keys=True).encode())
