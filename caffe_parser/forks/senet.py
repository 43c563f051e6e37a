"""SENet."""

from caffe_parser.frontend import Fork, Message, OpBuilder, Tops

fork = Fork("senet", "SENet", "hujie-frank/SENet", "SENet")


@fork.parses("Axpy", bottoms=3)
def axpy(layer: Message, op: OpBuilder) -> Tops:
    a, x, y = op.bottoms
    if a.rank != 2:
        a = op.reshape(a, [], axis=2)
    scaled = op.add("Scale", x, a, axis=0, num_axes=2, scale_from_blob=False)
    return op.add("Eltwise", scaled, y, N=2)
