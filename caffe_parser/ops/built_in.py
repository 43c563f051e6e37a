"""The registry of the built-in ops."""

from functools import cache
from typing import Any

import numpy as np

from caffe_parser.graph import OpDefinition, Registry, Value
from caffe_parser.packages import import_all


@cache
def every_op() -> Registry:
    """`OPS`, once every family has been imported."""
    import_all("caffe_parser.ops")
    return OPS


OPS = Registry(more=every_op)

defines, elementwise, computes, composes, probes = OPS.defines, OPS.elementwise, OPS.computes, OPS.composes, OPS.probes


def call(op_type: str | OpDefinition, *inputs: Any, **attributes: Any) -> Any:
    """In a composite, an op that NumPy has no function for. It computes with arrays, and adds a node for values."""
    if values := [x for x in inputs if isinstance(x, Value)]:
        return values[0].builder.add(op_type, *inputs, **attributes)
    op = OPS[op_type] if isinstance(op_type, str) else op_type
    assert op.kernel
    y = op.kernel(*op.bind_inputs(inputs).values(), **op.bind_attributes(attributes, inputs[0].ndim))
    return np.asarray(y, inputs[0].dtype)
