"""DeepLab v1, whose word for dilation is `hole`."""

from caffe_parser.forks.bvlc.convolution import Window
from caffe_parser.forks.bvlc.convolution import convolution as stock_convolution
from caffe_parser.frontend import MANY, Fork, LayerError, Message, OpBuilder, Tops

fork = Fork("deeplab", "DeepLab v1", "TheLegendAli/DeepLab-Context", "DeepLab v1")


@fork.parses(
    "Convolution",
    "Deconvolution",
    bottoms=(1, MANY),
    tops=(1, MANY),
    fields={"convolution_param": {"hole": [int], "hole_h": 0, "hole_w": 0}},
)
def convolution(layer: Message, op: OpBuilder) -> Tops:
    param = layer.convolution_param
    uses_hole = any(name.startswith("hole") for name in param)
    if uses_hole and param.dilation:
        raise LayerError("`hole` and `dilation` are both given", field="convolution_param.hole", help="keep one")
    return stock_convolution(layer, op, window=Window.of(param, op.bottom, "hole" if uses_hole else "dilation"))
