"""The ONNX mappers, by op and opset."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

from caffe_parser.graph.registry import Registry
from caffe_parser.options import OPSETS
from caffe_parser.targets.onnx.value import OnnxValue

Map = TypeVar("Map", bound=Callable[..., OnnxValue | Sequence[OnnxValue]])
Precision = Literal["half", "follow", "any", "full"]


@dataclass(frozen=True)
class Mapper:
    map: Callable[..., OnnxValue | Sequence[OnnxValue]]
    precision: Precision
    indices: tuple[str, ...]


MAPPERS: Registry[dict[int, Mapper]] = Registry()


def maps(
    *op_types: str, since: int = OPSETS[0], precision: Precision = "full", indices: Sequence[str] = ()
) -> Callable[[Map], Map]:
    """Register `map(g, *inputs, **attributes)`, which serves from opset `since` until the op's next mapper.

    Under --fp16 a "half" op runs in float16, a "full" one in float32, and a "follow" one in float16 only if
    its inputs already are. An "any" op only moves values, so it follows integers too. The ports named in `indices`
    take integers or float32.
    """

    if since > OPSETS[-1]:
        raise ValueError(f"opset {since} is past the last one, {OPSETS[-1]}")

    def register(function: Map) -> Map:
        for op_type in op_types:
            what = f"a mapper for the op `{op_type}` at opset {since}"
            table = MAPPERS.table_for(what, since in mappers_of(op_type))
            table.setdefault(op_type, {})[since] = Mapper(function, precision, tuple(indices))
        return function

    return register


def mappers_of(op_type: str) -> dict[int, Mapper]:
    """The op's mappers, by the opset that each serves from."""
    return MAPPERS.get(op_type) or {}
