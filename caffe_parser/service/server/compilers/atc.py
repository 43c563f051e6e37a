"""Huawei's Ascend Tensor Compiler."""

import re
import shutil
import struct
from collections.abc import Sequence
from pathlib import Path

from caffe_parser._generated import compile_service_pb2 as pb
from caffe_parser.diagnostics import Diagnostic, failure
from caffe_parser.service.server.compilers import Compiler
from caffe_parser.service.server.compilers.atc_log import read_problems
from caffe_parser.service.server.settings import Settings

_FRAMEWORKS = {pb.FORMAT_AIR: 1, pb.FORMAT_ONNX: 5}
_DEFAULT = "force_fp16, atc's default: it computes in half precision (see --precision-mode)"
_OM_HEADER = struct.Struct("<4s72xI104xQ64x")  # magic, then the size of the rest: old files' and new files'


class Atc(Compiler):
    """Builds an .om with the `atc` that the settings name, or the one on the PATH."""

    def __init__(self, settings: Settings) -> None:
        if (program := shutil.which(settings.atc or "atc")) is None:
            where = f"at `{settings.atc}`" if settings.atc else "on the PATH"
            help = (
                "source CANN's set_env.sh first, or set `atc` in the settings; "
                "to try the service without CANN, pass --compiler onnxruntime"
            )
            raise failure("no-compiler", f"there is no `atc` program {where}", help)
        self._program, self._settings = Path(program).absolute(), settings

    def capabilities(self) -> pb.Capabilities:
        home = self._program.resolve().parent.parent
        installed = sorted(file.stem for file in (home / "data" / "platform_config").glob("*.ini"))
        return pb.Capabilities(
            compiler="atc",
            compiler_version=_version(home),
            result_suffix=".om",
            formats=[pb.FORMAT_ONNX, pb.FORMAT_AIR],
            min_opset=11,
            max_opset=self._settings.max_opset or 18,
            ascend=True,
            soc_versions=self._settings.soc_versions or installed,
        )

    def prepare(self, job: pb.Job, model: str, folder: Path) -> tuple[list[str], dict[str, str]]:
        options = job.ascend
        if options.aipp:
            (folder / "aipp.cfg").write_bytes(options.aipp.encode())
        shapes = (f"{shape.name}:{','.join(map(str, shape.dims))}" for shape in options.input_shape)
        flags = {
            "framework": _FRAMEWORKS[job.format],
            "model": model,
            "output": "result",
            "soc_version": options.soc_version,
            "precision_mode": options.precision_mode.lower(),
            "output_type": options.output_type.upper(),
            "input_shape": ";".join(shapes),
            "dynamic_batch_size": ",".join(map(str, options.dynamic_batch_size)),
            "dynamic_image_size": ";".join(f"{s.height},{s.width}" for s in options.dynamic_image_size),
            "insert_op_conf": options.aipp and "aipp.cfg",
        }
        command = [str(self._program), *(f"--{name}={value}" for name, value in flags.items() if value)]
        # Its logs and kernel cache would otherwise go to the home folder, shared by all jobs.
        return command, {"ASCEND_WORK_PATH": str(folder), "ASCEND_CACHE_PATH": str(folder)}

    def problems(self, log: Sequence[str]) -> list[Diagnostic]:
        return read_problems(log)

    def result(self, job: pb.Job, folder: Path) -> tuple[Path, list[str]]:
        # A model that embeds host libraries is named result_linux_<machine>.om.
        built = [*folder.glob("result.om"), *folder.glob("result_linux_*.om")]
        if len(built) != 1 or not _is_whole_om(built[0]):
            help = "check the CANN installation and the free disk space on the server"
            raise failure("compile-failed", "atc reported success but left no whole .om file", help)
        notes = [f"chip: {job.ascend.soc_version}", f"precision mode: {job.ascend.precision_mode.lower() or _DEFAULT}"]
        if job.ascend.aipp:
            notes.append("AIPP: the model takes uint8 NHWC pictures, in the file's input_format")
        if host := built[0].stem.removeprefix("result").removeprefix("_"):
            notes.append(f"the model embeds host libraries, and runs only on {host}")
        return built[0], notes


def _version(home: Path) -> str:
    """atc has no flag for this. It reads the same two files itself."""
    for file in (home / "version.info", home.parent / "compiler" / "version.info"):
        if file.is_file() and (found := re.search(rb"^Version=([!-~]+)", file.read_bytes(), re.MULTILINE)):
            return found[1].decode()
    return ""


def _is_whole_om(path: Path) -> bool:
    with path.open("rb") as file:
        magic, *sizes = _OM_HEADER.unpack(file.read(_OM_HEADER.size).ljust(_OM_HEADER.size, b"\0"))
    return magic == b"IMOD" and path.stat().st_size - _OM_HEADER.size in filter(None, sizes)
