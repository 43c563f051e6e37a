"""The registry of the built-in ops."""

from typing import Any

import numpy as np

from caffe_parser.graph import OpDefinition, Registry, Value

OPS = Registry()

defines, elementwise, computes, composes, probes = OPS.defines, OPS.elementwise, OPS.computes, OPS.composes, OPS.probes


def call(op_type: str | OpDefinition, *inputs: Any, **attributes: Any) -> Any:
    """In a composite, an op that NumPy has no function for. It computes with arrays, and adds a node for values."""
    if values := [x for x in inputs if isinstance(x, Value)]:
        return values[0].builder.add(op_type, *inputs, **attributes)
    op = OPS[op_type] if isinstance(op_type, str) else op_type
    assert op.kernel
    y = op.kernel(*op.bind_inputs(inputs).values(), **op.bind_attributes(attributes, inputs[0].ndim))
    return np.asarray(y, inputs[0].dtype)
