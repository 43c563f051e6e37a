"""The server's settings. configs/server.yaml explains each."""

from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from caffe_parser.yaml_file import Faults, read_document, read_path

_HELP = "the settings are explained in configs/server.yaml"
_Seconds = Annotated[float, msgspec.Meta(gt=0, le=7 * 24 * 3600)]


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A server's settings. Those that are left out have these defaults."""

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
    """Settings from a YAML file, with paths relative to it. Raises ConversionError with every fault."""
    faults = Faults(path, only_code="bad-settings")
    root = read_document(faults)
    types = {field.name: field.type for field in msgspec.structs.fields(Settings)}
    given = {} if root.value is None else faults.mapping(root, "the file", list(types), _HELP)
    values = {}
    for key, node in given.items():
        try:
            if node.value is not None:
                values[key] = _read_value(node.data(), types[key], path.parent)
        except (ValueError, msgspec.ValidationError) as error:
            faults.add("bad-option", f"{key}: {str(error)[0].lower()}{str(error)[1:]}", node.line, _HELP)
    if faults:
        raise faults.error()
    return Settings(**values)


def _read_value(typed: Any, kind: Any, folder: Path) -> Any:
    if kind == Path | None:
        return (folder / read_path(typed)).absolute()
    if isinstance(typed, str) and typed.replace("_", "").isdecimal():
        typed = typed.replace("_", "")  # YAML allows 10_000
    return msgspec.convert(typed, kind, strict=False)
