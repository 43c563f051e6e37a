"""Scale, Bias, Eltwise, powers and reductions."""

from caffe_parser.forks.bvlc.stock import fork
from caffe_parser.frontend import MANY, Blob, LayerError, Message, OpBuilder, Tops
from caffe_parser.frontend.fields import cannot_run_in_place, filler_or, named, positive
from caffe_parser.graph import Shape
from caffe_parser.graph.shape import at_least, axis_of, mismatch


def _operand_axes(param: Message, op: OpBuilder) -> tuple[int, Shape]:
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


@fork.parses("Scale", bottoms=(1, 2))
def scale(layer: Message, op: OpBuilder) -> Tops:
    param, from_blob = layer.scale_param, len(op.bottoms) == 1
    axis, shape = _operand_axes(param, op)
    blobs = [Blob("scale", shape, filler_or(param, "filler", 1.0))] if from_blob else []
    if param.bias_term:
        blobs.append(Blob("bias", shape, param.bias_filler))
    operands = [*op.bottoms, *op.weights(*blobs)]
    return op.add("Scale", *operands, axis=axis, num_axes=len(shape), scale_from_blob=from_blob)


@fork.parses("Bias", bottoms=(1, 2))
def bias(layer: Message, op: OpBuilder) -> Tops:
    param, from_blob = layer.bias_param, len(op.bottoms) == 1
    axis, shape = _operand_axes(param, op)
    bias = op.weights(Blob("bias", shape, param.filler))[0] if from_blob else op.bottoms[1]
    return op.add("Bias", op.bottom, bias, axis=axis, num_axes=len(shape), bias_from_blob=from_blob)


@fork.parses("Eltwise", bottoms=(2, MANY))
def eltwise(layer: Message, op: OpBuilder) -> Tops:
    param, count = layer.eltwise_param, len(op.bottoms)
    if param.coeff and len(param.coeff) != count:
        raise LayerError(f"there are {len(param.coeff)} coeff for {count} bottoms", field="eltwise_param.coeff")
    if param.coeff and param.operation == "PROD":
        raise LayerError("a product takes no coeff", field="eltwise_param.coeff")
    # Sum and maximum clear the top before they read the bottoms.
    if layer.top[0] == layer.bottom[0] and param.operation != "PROD":
        raise cannot_run_in_place()
    weighted = param.operation == "SUM" and any(coeff != 1 for coeff in param.coeff)
    return op.add("Eltwise", *op.bottoms, N=count, mode=param.operation, coeff=param.coeff if weighted else ())


@fork.parses("Power")
def power(layer: Message, op: OpBuilder) -> Tops:
    return op.add("Power", op.bottom, **named(layer.power_param, "power", "scale", "shift"))


@fork.parses("Exp", "Log")
def exp_or_log(layer: Message, op: OpBuilder) -> Tops:
    name = f"{layer.type.lower()}_param"
    param = getattr(layer, name)
    if (param.base <= 0 and param.base != -1) or (param.base == 1 and layer.type == "Log"):
        raise LayerError(
            f"{param.base:g} cannot be the base", field=f"{name}.base", help="give -1 for e, or a positive base"
        )
    return op.add(layer.type, op.bottom, base=param.base, scale=param.scale, shift=param.shift)


@fork.parses("Reduction", in_place=False)
def reduction(layer: Message, op: OpBuilder) -> Tops:
    param = layer.reduction_param
    axis = axis_of(op.bottom.shape, param.axis)
    return op.add("Reduction", op.bottom, operation=param.operation, axis=axis, coeff=param.coeff)


@fork.parses("ArgMax", in_place=False)
def argmax(layer: Message, op: OpBuilder) -> Tops:
    """Without `axis`, each whole item is ranked, and its values follow its indices if they are asked for."""
    param, x = layer.argmax_param, op.bottom
    top_k = positive(param, "top_k")
    if param.HasField("axis"):
        return op.add("ArgMax", x, axis=axis_of(x.shape, param.axis), top_k=top_k, out_max_val=param.out_max_val)
    items = x.reshape(at_least(x.shape, 1)[0], -1)
    rows = [
        op.add("ArgMax", items, axis=1, top_k=top_k, out_max_val=values)
        for values in (False, True)[: 1 + param.out_max_val]
    ]
    return op.reshape(op.add("ConcatD", *rows, concat_dim=1, N=len(rows)), [0, len(rows), top_k, *[1] * (x.ndim - 3)])
