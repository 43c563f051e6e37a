"""Scale, Bias, Eltwise, powers and reductions."""

from caffe_parser._generated.caffe_pb2 import BiasParameter, FillerParameter, LayerParameter, ScaleParameter
from caffe_parser.diagnostics import LayerError
from caffe_parser.frontend.builder import OpBuilder
from caffe_parser.frontend.layers.fields import filler_or, positive
from caffe_parser.frontend.parameters import Blob
from caffe_parser.frontend.registry import MANY, parses
from caffe_parser.frontend.steps import cannot_run_in_place
from caffe_parser.graph import Edge, Shape
from caffe_parser.graph.shape import axis_of, fixed, mismatch


def _operand_axes(param: ScaleParameter | BiasParameter, op: OpBuilder) -> tuple[int, Shape]:
    """The operand's first axis in the bottom, and its shape. A scalar ignores `axis`."""
    if len(op.bottoms) == 2:
        shape = op.bottoms[1].shape
        return axis_of(op.bottom.shape, param.axis) if shape else 0, shape
    if param.num_axes == 0:
        return 0, ()
    axis = axis_of(op.bottom.shape, param.axis)
    end = op.bottom.rank if param.num_axes == -1 else axis + param.num_axes
    if not axis <= end <= op.bottom.rank:
        raise mismatch(f"num_axes {param.num_axes} from axis {axis} reaches outside the input")
    return axis, op.bottom.shape[axis:end]


def _learned(name: str, shape: Shape, filler: FillerParameter | float) -> Blob:
    return Blob(name, tuple(fixed(dim, f"the sizes that its {name} spans") for dim in shape), filler)


@parses("Scale", bottoms=(1, 2))
def parse_scale(layer: LayerParameter, op: OpBuilder) -> Edge:
    param, from_blob = layer.scale_param, len(op.bottoms) == 1
    axis, shape = _operand_axes(param, op)
    blobs = [_learned("scale", shape, filler_or(param, "filler", 1.0))] if from_blob else []
    if param.bias_term:
        blobs.append(_learned("bias", shape, param.bias_filler))
    operands = [*op.bottoms, *op.weights(*blobs)]
    return op.add("Scale", *operands, axis=axis, num_axes=len(shape), scale_from_blob=from_blob)


@parses("Bias", bottoms=(1, 2))
def parse_bias(layer: LayerParameter, op: OpBuilder) -> Edge:
    param, from_blob = layer.bias_param, len(op.bottoms) == 1
    axis, shape = _operand_axes(param, op)
    bias = op.weights(_learned("bias", shape, param.filler))[0] if from_blob else op.bottoms[1]
    return op.add("Bias", op.bottom, bias, axis=axis, num_axes=len(shape), bias_from_blob=from_blob)


@parses("Axpy", bottoms=3, origin="SENet")
def parse_axpy(layer: LayerParameter, op: OpBuilder) -> Edge:
    a, x, y = op.bottoms
    if a.rank != 2:
        a = op.reshape(a, [], axis=2)
    scaled = op.add("Scale", x, a, axis=0, num_axes=2, scale_from_blob=False)
    return op.add("Eltwise", scaled, y, N=2)


@parses("Eltwise", bottoms=(2, MANY))
def parse_eltwise(layer: LayerParameter, op: OpBuilder) -> Edge:
    param, count = layer.eltwise_param, len(op.bottoms)
    if param.coeff and len(param.coeff) != count:
        raise LayerError(f"there are {len(param.coeff)} coeff for {count} bottoms", field="eltwise_param.coeff")
    if param.coeff and param.operation == param.PROD:
        raise LayerError("a product takes no coeff", field="eltwise_param.coeff")
    # Sum and maximum clear the top before they read the bottoms.
    if layer.top[0] == layer.bottom[0] and param.operation != param.PROD:
        raise cannot_run_in_place()
    weighted = param.operation == param.SUM and any(coeff != 1 for coeff in param.coeff)
    return op.add("Eltwise", *op.bottoms, N=count, mode=param.operation, coeff=param.coeff if weighted else ())


@parses("Power")
def parse_power(layer: LayerParameter, op: OpBuilder) -> Edge:
    param = layer.power_param
    return op.add("Power", op.bottom, power=param.power, scale=param.scale, shift=param.shift)


@parses("Exp", "Log")
def parse_exp_or_log(layer: LayerParameter, op: OpBuilder) -> Edge:
    name = f"{layer.type.lower()}_param"
    param = getattr(layer, name)
    if (param.base <= 0 and param.base != -1) or (param.base == 1 and layer.type == "Log"):
        raise LayerError(
            f"{param.base:g} cannot be the base",
            field=f"{name}.base",
            help="give -1 for e, or a positive base",
        )
    return op.add(layer.type, op.bottom, base=param.base, scale=param.scale, shift=param.shift)


@parses("Reduction", in_place=False)
def parse_reduction(layer: LayerParameter, op: OpBuilder) -> Edge:
    param = layer.reduction_param
    axis = axis_of(op.bottom.shape, param.axis)
    return op.add("Reduction", op.bottom, operation=param.operation, axis=axis, coeff=param.coeff)


@parses("ArgMax", in_place=False)
def parse_argmax(layer: LayerParameter, op: OpBuilder) -> Edge:
    param = layer.argmax_param
    top_k = positive(param, "argmax_param.top_k")
    if not param.HasField("axis"):
        return op.add("ArgMaxFlat", op.bottom, top_k=top_k, out_max_val=param.out_max_val)
    axis = axis_of(op.bottom.shape, param.axis)
    return op.add("ArgMax", op.bottom, axis=axis, top_k=top_k, out_max_val=param.out_max_val)
