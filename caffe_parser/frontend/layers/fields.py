"""Ways of writing a value that several layers share."""

from collections.abc import Collection

from google.protobuf.message import Message

from caffe_parser._generated.caffe_pb2 import FillerParameter
from caffe_parser.diagnostics import LayerError, quoted

ND_FIELDS = ("kernel_shape", "stride_shape", "pad_shape")  # video-caffe's


def written_fields(param: Message) -> set[str]:
    return {field.name for field, _ in param.ListFields()}


def positive(param: Message, path: str) -> int:
    """The number at the end of `path`, such as `tile_param.tiles`, which must be given and above 0."""
    name = path.rpartition(".")[2]
    if (value := getattr(param, name)) <= 0:
        raise LayerError(f"`{name}` must be above 0", field=path, help=f"give `{name}` a positive value")
    return value  # type: ignore[no-any-return]


def height_and_width(param: Message, path: str, stem: str, both: str) -> tuple[int, int] | None:
    """The `<stem>_h` and `<stem>_w` form of a size, if used. An omitted partner is 0."""
    if not (param.HasField(f"{stem}_h") or param.HasField(f"{stem}_w")):
        return None
    if both in written_fields(param):
        message = f"`{both}` cannot be given together with `{stem}_h` or `{stem}_w`"
        raise LayerError(message, field=f"{path}.{both}", help="keep one form")
    return getattr(param, f"{stem}_h"), getattr(param, f"{stem}_w")


def filler_or(param: Message, name: str, default: float) -> FillerParameter | float:
    """The filler that is written, or else the constant that this layer starts from."""
    return getattr(param, name) if param.HasField(name) else default


def refuse_unread(param: Message, path: str, names: Collection[str], reader: str) -> None:
    """Whoever wrote one of `names` meant something by it, and some fork may act on it."""
    if found := sorted(written_fields(param).intersection(names)):
        raise LayerError(
            f"this layer does not read {quoted(found)}",
            field=f"{path}.{found[0]}",
            code="unsupported",
            help=f"if {reader} is meant, use that type; otherwise remove what is not read",
        )
