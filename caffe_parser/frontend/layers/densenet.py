"""DenseBlock, which holds a whole block of DenseNet in one layer."""

from caffe_parser import limits
from caffe_parser._generated.caffe_pb2 import DenseBlockParameter, FillerParameter, LayerParameter
from caffe_parser.diagnostics import LayerError
from caffe_parser.frontend.builder import OpBuilder
from caffe_parser.frontend.layers.fields import positive
from caffe_parser.frontend.parameters import Blob
from caffe_parser.frontend.registry import parses
from caffe_parser.graph import Edge

_PATH = "denseblock_param"
_KINDS = 5  # of blob in a stage: filter, gain, offset, mean, variance


def _stage_blobs(param: DenseBlockParameter, stem: str, inputs: list[int], outputs: int, kernel: int) -> list[Blob]:
    """One stage of every transition. The file holds all their filters, then all their gains, and so on."""
    vectors: dict[str, FillerParameter | float] = {
        "gain": param.BN_Scaler_Filler,
        "offset": param.BN_Bias_Filler,
        "mean": 0.0,
        "variance": 1.0,
    }
    sizes = list(enumerate(inputs))
    return [
        *(Blob(f"{stem}filter{n}", (outputs, size, kernel, kernel), param.Filter_Filler) for n, size in sizes),
        *(Blob(f"{stem}{name}{n}", (size,), filler) for name, filler in vectors.items() for n, size in sizes),
    ]


@parses(
    "DenseBlock",
    in_place=False,
    origin="caffe_ocr",
    dialects={
        "gpu": "means and variances as they are stored, as in caffe_ocr's GPU code",
        "cpu": "means and variances over the last blob, as in caffe_ocr's CPU code",
    },
)
def parse_dense_block(layer: LayerParameter, op: OpBuilder) -> Edge:
    """caffe_ocr's layer. Each transition appends BN, ReLU and a 3x3 convolution of all the channels so far.

    `use_BC` puts BN, ReLU and a 1x1 convolution before that.
    """
    param = layer.denseblock_param
    count, growth = positive(param, f"{_PATH}.numTransition"), positive(param, f"{_PATH}.growthRate")
    if _KINDS * count * (1 + param.use_BC) >= limits.LAYER_BLOBS:
        message = f"the block has more than the limit of {limits.LAYER_BLOBS} blobs"
        raise LayerError(message, field=f"{_PATH}.numTransition", code="too-large", help="use fewer transitions")
    channels = [op.channels() + n * growth for n in range(count)]
    if param.use_BC:
        # The blobs keep their places, so the first filters go with the second normalizations.
        wide = _stage_blobs(param, "", [4 * growth] * count, growth, 3)
        narrow = _stage_blobs(param, "bottleneck_", channels, 4 * growth, 1)
        stages, blobs = [narrow, wide], wide[:count] + narrow[count:] + narrow[:count] + wide[count:]
    else:
        blobs = _stage_blobs(param, "", channels, growth, 3)
        stages = [blobs]
    # Training on the GPU leaves the factor at 0, by which the CPU code would erase the statistics.
    has_factor = len(op.stored) > len(blobs) and op.stored[-1].values.numpy().any()
    *learned, factor = op.weights(*blobs, Blob("factor", (1,)))
    named = {blob.name: value for blob, value in zip(blobs, learned, strict=True)}
    if op.dialect("cpu" if has_factor else "gpu") == "gpu":
        factor = op.const("no_factor", [1])

    x = op.bottom
    for n in range(count):
        y = x
        for stage in stages:
            weights, gain, offset, mean, variance = (named[blob.name] for blob in stage[n::count])
            y = op.add("LeakyRelu", op.add("BNInference", y, mean, variance, factor, gain, offset, epsilon=1e-5))
            pad = stage[0].shape[-1] // 2
            # A true convolution, where Caffe's own layer correlates.
            flipped = op.add("ReverseV2D", weights, axis=[2, 3]) if pad else weights
            y = op.add("Conv2D", y, flipped, strides=[1] * 4, pads=[pad] * 4, dilations=[1] * 4)
        x = op.add("ConcatD", x, y, concat_dim=1, N=2)
    return x
