"""Huawei's Ascend Tensor Compiler."""

import re
import shutil
import struct
from collections.abc import Sequence
from pathlib import Path

from caffe_parser._generated import compile_service_pb2 as pb
from caffe_parser.diagnostics import Diagnostic, failure
from caffe_parser.service.protocol.atc_flags import FURTHER_FLAGS, command_line
from caffe_parser.service.server.compilers import Built, Compiler
from caffe_parser.service.server.compilers.atc_log import read_problems
from caffe_parser.service.server.settings import Settings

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
            flags=FURTHER_FLAGS,
        )

    def prepare(self, job: pb.Job, model: str, folder: Path) -> tuple[list[str], dict[str, str]]:
        if job.ascend.aipp:
            (folder / "aipp.cfg").write_bytes(job.ascend.aipp.encode())
        command = [str(self._program), *command_line(job, model, "result", "aipp.cfg")]
        # Its logs and kernel cache would otherwise go to the home folder, shared by all jobs.
        return command, {"ASCEND_WORK_PATH": str(folder), "ASCEND_CACHE_PATH": str(folder)}

    def problems(self, log: Sequence[str]) -> list[Diagnostic]:
        return read_problems(log)

    def results(self, job: pb.Job, folder: Path) -> list[Built]:
        # A model that embeds host libraries is named result_linux_<machine>.om.
        built = [*folder.glob("result.om"), *folder.glob("result_linux_*.om")]
        originals = [folder / "result_original.om"] * (job.ascend.flags.get("save_original_model") == "true")
        if len(built) != 1 or not all(map(_is_whole_om, (*built, *originals))):
            help = "check the CANN installation and the free disk space on the server"
            raise failure("compile-failed", "atc reported success but left no whole .om file", help)
        mode = job.ascend.precision_mode.lower() or job.ascend.flags.get("precision_mode_v2", _DEFAULT)
        notes = [f"chip: {job.ascend.soc_version}", f"precision mode: {mode}"]
        if job.ascend.aipp:
            notes.append("AIPP: the model takes uint8 NHWC pictures, in the file's input_format")
        if tag := built[0].stem.removeprefix("result"):
            notes.append(f"the model embeds host libraries, and runs only on {tag[1:]}")
        return [Built(built[0], notes, tag), *(Built(path, [], "_original") for path in originals)]


def _version(home: Path) -> str:
    """CANN's release. atc has no flag for it. `Version` is an inner number, wherever the folder has the release's."""
    for file in (home / "version.info", home.parent / "compiler" / "version.info"):
        for key in (rb"version_dir", rb"Version") if file.is_file() else ():
            if found := re.search(rb"^%b=(\d[!-~]*)" % key, file.read_bytes(), re.MULTILINE):
                return found[1].decode()
    return ""


def _is_whole_om(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        magic, *sizes = _OM_HEADER.unpack(file.read(_OM_HEADER.size).ljust(_OM_HEADER.size, b"\0"))
    return magic == b"IMOD" and path.stat().st_size - _OM_HEADER.size in filter(None, sizes)
