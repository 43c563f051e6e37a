"""Ways of writing a value that the parsers of several layers share."""

from typing import Any

from caffe_parser.diagnostics import LayerError
from caffe_parser.frontend.prototxt.message import Message, text_of
from caffe_parser.graph import Ints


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


def per_axis(param: Message, stem: str, name: str, count: int, default: int, reads_sides: bool = True) -> Ints:
    """A value for each of `count` axes, from a list of one or of all, or from `<stem>_h` and `<stem>_w`."""
    values = (reads_sides and height_and_width(param, stem, name)) or tuple(getattr(param, name)) or (default,)
    if len(values) not in (1, count):
        raise LayerError(f"`{stem}` has {len(values)} values for {count} spatial axes", field=path_of(param, name))
    if min(values) < (stem != "pad"):
        help = f"give `{name}`, or both `{stem}_h` and `{stem}_w`"
        least = "0 or more" if stem == "pad" else "above 0"
        raise LayerError(f"the {stem} must be {least} on every axis", field=path_of(param, name), help=help)
    return values * count if len(values) == 1 else values


def not_negative(param: Message, name: str) -> Any:
    """A number that may be 0."""
    if (value := getattr(param, name)) < 0:
        raise LayerError(f"`{name}` must not be negative", field=path_of(param, name))
    return value


def one_of(param: Message, name: str, *words: str) -> str:
    """A text field that takes only these words."""
    if (word := getattr(param, name)) not in words:
        help = "give " + " or ".join(f'"{each}"' for each in words)
        raise LayerError(f"`{name}` cannot be `{word[:60]}`", field=path_of(param, name), help=help)
    return str(word)
