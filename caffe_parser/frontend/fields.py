"""Ways of writing a value that the parsers of several layers share."""

from typing import Any

from caffe_parser.diagnostics import LayerError
from caffe_parser.frontend.prototxt.message import Message, text_of


def path_of(param: Message, name: str) -> str:
    """A field's whole path, such as `tile_param.tiles`, for a `LayerError`."""
    return text_of(param)[1] + name


def named(param: Message, *names: str) -> dict[str, Any]:
    """These fields, as the attributes of an op that calls them the same."""
    return {name: getattr(param, name) for name in names}


def positive(param: Message, name: str) -> Any:
    """A number that must be given and above 0."""
    if (value := getattr(param, name)) <= 0:
        help = f"give `{name}` a positive value"
        raise LayerError(f"`{name}` must be above 0", field=path_of(param, name), help=help)
    return value


def height_and_width(param: Message, stem: str, both: str) -> Any:
    """The `<stem>_h` and `<stem>_w` of a size, where an omitted partner is 0. Without them, None."""
    if not (param.HasField(f"{stem}_h") or param.HasField(f"{stem}_w")):
        return None
    if param.HasField(both):
        message = f"`{both}` cannot be given together with `{stem}_h` or `{stem}_w`"
        raise LayerError(message, field=path_of(param, both), help="keep one form")
    return getattr(param, f"{stem}_h"), getattr(param, f"{stem}_w")


def pair(param: Message, stem: str, both: str) -> tuple[Any, Any]:
    """A height and a width, from `<stem>_h` and `<stem>_w` or else from the one field for `both`."""
    return height_and_width(param, stem, both) or (getattr(param, both),) * 2


def filler_or(param: Message, name: str, default: float) -> Any:
    """The filler that is written, or else the constant that this layer starts from."""
    return getattr(param, name) if param.HasField(name) else default


def unsupported(message: str, field: str = "", help: str = "add the layer with --plugin") -> LayerError:
    """The error for a use of a layer that has no one result, or is not implemented."""
    return LayerError(message, field=field, code="unsupported", help=help)


def cannot_run_in_place() -> LayerError:
    """The error for a top that has its bottom's name."""
    help = "give the top a new name, and use that in later layers"
    return LayerError("in place, Caffe refuses this layer or corrupts its result", field="top", help=help)
