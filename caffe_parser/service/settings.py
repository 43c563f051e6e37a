"""The server's settings. configs/server.yaml explains each."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import yaml

from caffe_parser.diagnostics import ConversionError, Diagnostic, Place, did_you_mean, reading

_FILE_BYTES = 1 << 20
_Seconds = Annotated[float, msgspec.Meta(gt=0, le=7 * 24 * 3600)]


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    listen: str = "127.0.0.1:50051"
    compiler: Literal["atc", "onnxruntime"] = "atc"
    atc: Path | None = None
    soc_versions: tuple[str, ...] = ()
    max_opset: Annotated[int, msgspec.Meta(ge=11, le=21)] | None = None
    workers: Annotated[int, msgspec.Meta(ge=1, le=256)] = 2
    queue: Annotated[int, msgspec.Meta(ge=0, le=1024)] = 32
    max_upload_mb: Annotated[int, msgspec.Meta(ge=1, le=1_000_000)] = 4000
    stall_seconds: _Seconds = 30
    compile_seconds: _Seconds = 3600
    drain_seconds: _Seconds = 600
    work_dir: Path | None = None
    tls_cert: Path | None = None
    tls_key: Path | None = None
    tls_client_ca: Path | None = None
    token_file: Path | None = None


def read_settings(path: Path) -> Settings:
    """Settings from a YAML file, with paths relative to it."""

    def to_path(_type: type, value: Any) -> Path:
        if not isinstance(value, str) or not value or "\0" in value:
            raise TypeError("Expected a path")
        try:
            return (path.parent / Path(value).expanduser()).absolute()
        except RuntimeError:
            raise ValueError("Unknown home folder") from None

    def refusal(message: str, help: str, line: int = 0) -> ConversionError:
        return ConversionError(Diagnostic("bad-settings", message, Place(str(path), line), help))

    with reading(path), path.open("rb") as file:
        text = file.read(_FILE_BYTES + 1).decode("utf-8-sig", "replace")
    if len(text) > _FILE_BYTES:
        raise refusal("the file is larger than 1 MiB", "give a YAML file like configs/server.yaml")
    try:
        return msgspec.convert(yaml.load(text, _Loader) or {}, Settings, strict=False, dec_hook=to_path)
    except yaml.MarkedYAMLError as error:
        # Not str(error), which quotes the line: someone may have put a token there.
        line = error.problem_mark.line + 1 if error.problem_mark else 0
        raise refusal(f"the YAML is wrong: {error.problem}", "write `key: value` lines", line) from None
    except msgspec.ValidationError as error:
        named = re.search(r"unknown field `(.*)`|at `\$\.(\w+)", str(error))
        key = (named[1] or named[2] or "") if named else ""
        found = re.search(rf"^{re.escape(key)}\s*:", text, re.MULTILINE) if key else None
        near = did_you_mean(key, Settings.__struct_fields__) if named and named[1] else ""
        message = str(error)[0].lower() + str(error)[1:].replace(" - at `$.", " at `")
        line = text.count("\n", 0, found.start()) + 1 if found else 0
        raise refusal(message, f"{near}configs/server.yaml explains each setting", line) from None
    except (yaml.YAMLError, ValueError, RecursionError):
        raise refusal("this is not YAML in UTF-8", "give a file like configs/server.yaml") from None


class _Loader(yaml.SafeLoader):
    """Refuses a repeated key, of which YAML would silently keep the last."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if not isinstance(key, yaml.ScalarNode) or key.value in seen or key.value == "<<":
                problem = "a key is repeated, or is no plain name"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(key.value)
        return super().construct_mapping(node, deep)
