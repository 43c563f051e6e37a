"""Fuzz one of our readers with atheris (`pip install atheris`), for ten minutes unless told otherwise.

    python scripts/fuzz.py prototxt|caffemodel|alone|options|jobs [libFuzzer's flags]

A fault ends the run, and its input is saved under build/fuzz. Give that file as a flag to replay it.
"""

import contextlib
import sys
import tempfile
from dataclasses import fields
from pathlib import Path

import atheris

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

with atheris.instrument_imports(include=["caffe_parser"]):
    import caffe_parser.api
    import caffe_parser.extraction
    import caffe_parser.frontend.inputs
    import caffe_parser.frontend.saved
    from caffe_parser._generated.caffe_pb2 import DESCRIPTOR
    from caffe_parser.batch.job_file import read_job_file
    from caffe_parser.options import Options

from tests.frontend.test_prototxt import SAME_NET  # noqa: E402
from tests.frontend.test_saved_net import SAME_SAVED_NET  # noqa: E402
from tests.frontend.test_weights import ENCODINGS  # noqa: E402
from tests.nets import TINY_NET  # noqa: E402
from tests.properties import converts_or_is_refused, is_extracted_or_refused, is_read_or_refused  # noqa: E402
from tests.tables import CASES  # noqa: E402

OPTIONS = [option.name for option in fields(Options)]


def prototxt(folder: Path, data: bytes) -> None:
    converts_or_is_refused(folder, data, None, fill_missing=True)


def caffemodel(folder: Path, data: bytes) -> None:
    converts_or_is_refused(folder, TINY_NET, data)


def alone(folder: Path, data: bytes) -> None:
    converts_or_is_refused(folder, data, None)
    is_extracted_or_refused(folder, data)


def options(folder: Path, data: bytes) -> None:
    is_read_or_refused(OPTIONS[sum(data[:1]) % len(OPTIONS)], data[1:].decode(errors="surrogateescape"))


def jobs(folder: Path, data: bytes) -> None:
    (folder / "jobs.yaml").write_bytes(data)
    with contextlib.suppress(caffe_parser.ConversionError):
        read_job_file(folder / "jobs.yaml")


TYPED = ["data:N,3,-1,224;b:1", "a,b", "layer.key=1,2", "fc=a.npy,b.npy", "104,117.5,1e2", "1/255", "13"]
TARGETS = {  # each with its seeds
    prototxt: [*(case.row["net"] for case in CASES), *SAME_NET.values()],
    caffemodel: list(ENCODINGS.values()),
    alone: [*SAME_SAVED_NET.values(), (ROOT / "examples/stripes/stripes.caffemodel").read_bytes()],
    options: [chr(index) + text for index in range(len(OPTIONS)) for text in TYPED],
    jobs: [path.read_bytes() for path in (ROOT / "configs").glob("jobs*.yaml")],
}


def main() -> None:
    target = next((target for target in TARGETS if sys.argv[1:2] == [target.__name__]), None) or sys.exit(__doc__)
    corpus = ROOT / "build" / "fuzz" / target.__name__
    corpus.mkdir(parents=True, exist_ok=True)
    for index, seed in enumerate(TARGETS[target]):
        (corpus / f"seed-{index}").write_bytes(seed.encode() if isinstance(seed, str) else seed)
    names = {field.name for message in DESCRIPTOR.message_types_by_name.values() for field in message.fields}
    (words := corpus.with_suffix(".dict")).write_text("".join(f'" {name}: "\n' for name in sorted({*names, *OPTIONS})))
    flags = ["-max_total_time=600", "-timeout=20", f"-artifact_prefix={corpus}-", f"-dict={words}", *sys.argv[2:]]
    replays = any(not flag.startswith("-") for flag in sys.argv[2:])
    with tempfile.TemporaryDirectory() as scratch:
        atheris.Setup(
            [sys.argv[0], *flags, *([] if replays else [str(corpus)])], lambda data: target(Path(scratch), data)
        )
        atheris.Fuzz()


if __name__ == "__main__":
    main()
