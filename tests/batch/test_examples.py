import re
import runpy
import shutil
from pathlib import Path

from caffe_parser import run_batch
from caffe_parser.batch.job_file import read_job_file

ROOT = Path(__file__).parents[2]


def test_the_schema_is_what_the_types_give():
    script = runpy.run_path(str(ROOT / "scripts" / "generate_job_schema.py"))
    assert script["TARGET"].read_text("utf-8") == script["schema_text"](), "run scripts/generate_job_schema.py"


def test_the_example_runs_from_a_fresh_clone_and_writes_only_under_build(tmp_path):
    for folder in ("configs", "examples"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    before = set(tmp_path.rglob("*"))
    results = run_batch(tmp_path / "configs" / "jobs.yaml", workers=1)
    assert results.counts() == {"converted": 6, "skipped": 0, "failed": 0}
    assert {path.relative_to(tmp_path).parts[0] for path in set(tmp_path.rglob("*")) - before} == {"build"}


def test_the_other_examples_are_valid(tmp_path):
    assert len(read_job_file(ROOT / "configs" / "jobs-npu.yaml").jobs) == 5
    [example] = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs" / "batch.md").read_text("utf-8"), re.DOTALL)
    (tmp_path / "jobs.yaml").write_text(example, "utf-8")
    assert len(read_job_file(tmp_path / "jobs.yaml").jobs) == 7
