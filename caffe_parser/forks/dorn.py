"""DORN, which finds depth by ordinal regression."""

from caffe_parser.frontend import Fork, Message, OpBuilder, Tops, unsupported

fork = Fork("dorn", "DORN", "hufu6371/DORN", "DORN", shares={"BN": "pspnet", "Interp": "pspnet"})


@fork.parses("Python:ordinal_decode_layer.OrdinalDecodeLayer", in_place=False)
def ordinal_decode(layer: Message, op: OpBuilder) -> Tops:
    """In how many pairs of channels the second is the larger."""
    if isinstance(batch := op.sizes(4)[0], int) and batch > 1:
        raise unsupported("the layer mixes up the items of a batch", help="give a batch of 1 in --input-shape")
    end = op.channels() // 2 * 2
    return (op.bottom[:, 1:end:2] > op.bottom[:, :end:2]).astype(float).sum(1, keepdims=True)
