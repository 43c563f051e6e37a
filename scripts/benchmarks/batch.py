"""What a batch saves over separate commands, how it grows, and what a rerun with nothing to do costs."""

import json
import shutil
import subprocess
import time
from pathlib import Path

from benchmarks.measure import CAFFE_PARSER

_EXAMPLE = Path(__file__).parents[2] / "examples" / "edges"


def run(work: Path) -> None:
    """Every job has its own copy of the example model, so that none gains by another's reading."""
    zoo = work / "batch"
    shutil.rmtree(zoo, ignore_errors=True)
    jobs = []
    for index in range(1000):
        (zoo / str(index)).mkdir(parents=True)
        files = {"net": f"{index}/deploy.prototxt", "weights": f"{index}/edges.caffemodel"}
        for file in files.values():
            shutil.copyfile(_EXAMPLE / Path(file).name, zoo / file)
        jobs.append(files)
    for count in (100, 1000):
        lines = [json.dumps({**job, "output": f"out-{count}/{n}.onnx"}) for n, job in enumerate(jobs[:count])]
        (zoo / f"{count}.yaml").write_text("jobs:\n" + "".join(f"- {line}\n" for line in lines), encoding="utf-8")

    def seconds(*arguments: str, expect: str) -> float:
        start = time.perf_counter()
        done = subprocess.run([*CAFFE_PARSER, *arguments], cwd=zoo, capture_output=True, text=True)
        if done.returncode or expect not in done.stdout:
            raise RuntimeError(f"failed: {arguments}\n{done.stderr[-2000:]}")
        return time.perf_counter() - start

    separate = [seconds("convert", *job.values(), "-o", "single.onnx", expect="wrote") for job in jobs[:100]]
    hundred = seconds("batch", "100.yaml", expect="100 converted")
    thousand = seconds("batch", "1000.yaml", expect="1000 converted")
    rerun = seconds("batch", "1000.yaml", expect="1000 skipped")
    total = sum(separate)
    print(f"100 small models: {hundred / total:.3f} of the time of 100 commands ({hundred:.2f} s, {total:.1f} s)")
    print(f"1,000 jobs: {thousand / hundred:.1f} times the time of 100 ({thousand:.2f} s)")
    print(f"1,000 unchanged jobs: {rerun / (total / 100):.1f} times the time of one command ({rerun:.2f} s)")
