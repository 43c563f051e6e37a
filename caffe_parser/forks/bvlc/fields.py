"""Ways of writing a value that several layers share."""

from caffe_parser.diagnostics import LayerError
from caffe_parser.frontend import Message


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
    if param.HasField(both):
        message = f"`{both}` cannot be given together with `{stem}_h` or `{stem}_w`"
        raise LayerError(message, field=f"{path}.{both}", help="keep one form")
    return getattr(param, f"{stem}_h"), getattr(param, f"{stem}_w")


def filler_or(param: Message, name: str, default: float) -> Message | float:
    """The filler that is written, or else the constant that this layer starts from."""
    filler: Message | float = getattr(param, name) if param.HasField(name) else default
    return filler
