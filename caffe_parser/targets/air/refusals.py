"""How a mapper declines."""

from caffe_parser.diagnostics import LayerError
from caffe_parser.graph.shape import Shape, static

_USE_ONNX = "convert to ONNX, which atc also takes"


def refusal(reason: str) -> LayerError:
    help = f"{_USE_ONNX}, or end the net earlier with --outputs"
    return LayerError(f"AIR cannot hold this layer: {reason}", code="air-unsupported", help=help)


def known(shape: Shape, what: str) -> tuple[int, ...]:
    """Sizes that a mapper cannot do without."""
    if (sizes := static(shape)) is None:
        help = f"give numbers in --input-shape, or {_USE_ONNX}"
        raise LayerError(f"AIR cannot hold this layer unless {what} is static", code="air-dynamic", help=help)
    return sizes


def at_most(limit: int, what: str, *values: int) -> None:
    if max(values) > limit:
        raise refusal(f"{what} is {max(values)}, and GE's limit is {limit}")
