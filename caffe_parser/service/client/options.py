"""The options of a remote compile, defined once for the command line, the Python API and batch files."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from caffe_parser.diagnostics import failure
from caffe_parser.options import option
from caffe_parser.options.readers import one_of, read_integer, read_path, read_seconds
from caffe_parser.service.protocol import TOKEN_VARIABLE
from caffe_parser.service.protocol.address import Address
from caffe_parser.service.protocol.ascend_options import AscendOptions

# Each names a file. Users also give the secret itself by mistake, so a value is shown only once it has opened a file.
CREDENTIALS = ("tls_ca", "tls_cert", "tls_key", "token_file")


def _server(value: Any) -> str:
    return str(Address.parse(str(value)))


def _retries(value: Any) -> int:
    if not 0 <= (count := read_integer(value)) <= 1000:
        raise ValueError(f"{count} is not between 0 and 1000")
    return count


@dataclass(frozen=True)
class CompileOptions(AscendOptions):
    """Every option of `compile`. Make one with `CompileOptions.read`."""

    server: str | None = option(None, "compile", _server, "The compile server.", "HOST:PORT")
    format: str = option(
        "onnx", "compile", one_of("onnx", "air"), "What the model is sent as; onnx by default.", "onnx|air"
    )
    aipp: Path | None = option(None, "compile", read_path, "An AIPP file, for atc's --insert_op_conf.", "FILE")
    deadline: float = option(
        3600.0, "compile", read_seconds, "Give up after this long, retries included; 3600 by default.", "SECONDS"
    )
    retries: int = option(
        5, "compile", _retries, "How often to try a busy server or a broken upload again; 5 by default.", "N"
    )
    tls_ca: Path | None = option(
        None, "compile", read_path, "The PEM certificate of the authority that signed the server's.", "FILE"
    )
    tls_cert: Path | None = option(None, "compile", read_path, "Your PEM client certificate.", "FILE")
    tls_key: Path | None = option(None, "compile", read_path, "The key of your client certificate.", "FILE")
    token_file: Path | None = option(
        None, "compile", read_path, f"A file with the server's token; by default, ${TOKEN_VARIABLE}.", "FILE"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if bool(self.tls_cert) != bool(self.tls_key):
            message = "tls_cert and tls_key go together"
            raise failure("bad-option", message, "give both, or neither")
        if self.dynamic_image_size and self.input_layout == "nhwc":
            message = "atc fills in --dynamic-image-size only for a picture whose channels come first"
            raise failure("bad-option", message, "leave out --input-layout; with --aipp, the channels come last too")

    def files(self) -> list[Path]:
        """The inputs that shape the result. Certificates and tokens do not."""
        return super().files() + ([self.aipp] if self.aipp else [])
