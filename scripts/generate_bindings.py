# /// script
# requires-python = ">=3.10,<3.13"
# dependencies = ["grpcio-tools==1.62.3", "mypy-protobuf==3.6.0", "setuptools<80"]
# ///
"""Rebuild caffe_parser/_generated from proto/.

    uv run --script scripts/generate_bindings.py

The generator is pinned because it sets the lowest protobuf and grpcio that users can have.
"""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Protobuf knows a schema by its path, and ours must differ from any other caffe.proto in the process.
PACKAGE = "caffe_parser/_generated"


def main() -> None:
    for schema in sorted((ROOT / "proto").glob("*.proto")):
        outputs = ["--python_out=.", "--mypy_out=quiet:."]
        if re.search(r"^service ", schema.read_text(encoding="utf-8"), re.MULTILINE):
            outputs += ["--grpc_python_out=.", "--mypy_grpc_out=quiet:."]
        protoc = [sys.executable, "-m", "grpc_tools.protoc", f"-I{PACKAGE}=proto"]
        subprocess.run([*protoc, *outputs, f"{PACKAGE}/{schema.name}"], cwd=ROOT, check=True)


if __name__ == "__main__":
    main()
