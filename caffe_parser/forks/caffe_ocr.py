"""caffe_ocr, for reading text."""

import shlex

import numpy as np

from caffe_parser import limits
from caffe_parser.forks.bvlc.sequence import carried_states, item_size, with_final_states
from caffe_parser.forks.ssd import permuted
from caffe_parser.frontend import FILLER, IGNORED, Blob, Fork, LayerError, Message, OpBuilder, Tops
from caffe_parser.frontend.fields import positive, unsupported
from caffe_parser.graph.shape import axis_of, mismatch, product

fork = Fork("caffe_ocr", "caffe_ocr", "senlinuc/caffe_ocr", "its DenseNet and ResNet text readers")

_PATH = "denseblock_param"
_KINDS = 5  # of blob in a stage of a DenseBlock: filter, gain, offset, mean, variance
_BLOCK_FIELDS = {
    "numTransition": 40,
    "growthRate": 12,
    "use_BC": False,
    **dict.fromkeys(("Filter_Filler", "BN_Scaler_Filler", "BN_Bias_Filler"), FILLER),
    **dict.fromkeys(("use_dropout", "dropout_amount", "BC_ultra_space_efficient", "workspace_MB", "gpuIdx"), IGNORED),
    "initChannel": IGNORED,  # the layer takes the bottom's channels instead
}
_LSTM_FIELDS = {"num_output": 0, "weight_filler": FILLER, "bias_filler": FILLER, "clipping_threshold": 0.0}


@fork.parses("Transpose", in_place=False, fields={"transpose_param": {"dim": [int]}})
def transpose(layer: Message, op: OpBuilder) -> Tops:
    return permuted(op, layer.transpose_param.dim, "transpose_param.dim")


@fork.parses("Reverse", in_place=False, fields={"reverse_param": {"axis": [int]}})
def reverse(layer: Message, op: OpBuilder) -> Tops:
    """Ascend's layer is the same, but takes any number of axes."""
    return np.flip(op.bottom, tuple({axis_of(op.bottom.shape, axis) for axis in layer.reverse_param.axis or [0]}))


@fork.parses("ReverseTime", bottoms=2, in_place=False, fields={"reverse_time_param": {"copy_remaining": False}})
def reverse_time(layer: Message, op: OpBuilder) -> Tops:
    return op.add("ReverseTime", *op.bottoms, copy_remaining=layer.reverse_time_param.copy_remaining)


@fork.parses("Lstm", bottoms=(1, 2), in_place=False, fields={"lstm_param": {**_LSTM_FIELDS, "batch_size": 1}})
def junhyuk_lstm(layer: Message, op: OpBuilder) -> Tops:
    """Not stock Caffe's LSTM: its blobs come in another order. For a batch, this follows the GPU code."""
    param, x, cont, states = layer.lstm_param, op.bottom, None, None
    size = positive(param, "num_output")
    if x.rank < 3 or product(x.shape[3:]) != 1:
        raise mismatch("the input is not (steps, batch, values); other forks' Lstm read other layouts")
    if len(op.bottoms) == 2:
        cont = op.reshape(op.bottoms[1], [-1, 1])  # one marker for each step
        states = carried_states(op, cont, size, "hc")
    w_x, w_h, bias = op.weights(
        Blob("w_x", (4 * size, item_size(x, 2)), param.weight_filler),
        Blob("w_h", (4 * size, size), param.weight_filler),
        Blob("bias", (4 * size,), param.bias_filler),
    )
    inputs = (x, cont, w_x, bias, w_h, None, *(states or ()))
    return with_final_states(op, op.add_many("LSTM", *inputs, num_output=size, expose_hidden=bool(states)), "hc")


@fork.parses(
    "CTCGreedyDecoder",
    bottoms=(1, 2),
    tops=(1, 3),
    in_place=False,
    fields={"ctc_decoder_param": {"blank_index": 0, "ctc_merge_repeated": True}},
    is_rival=lambda layer, op: len(layer.bottom) == 1,
    dialects={"caffe_ocr": "one bottom, with class 0 as the default blank"},
)
def ctc_greedy_decoder(layer: Message, op: OpBuilder) -> Tops:
    return best_path(layer, op, has_labels=len(op.bottoms) > 1)


def best_path(layer: Message, op: OpBuilder, has_labels: bool) -> Tops:
    """The labels as (N, T, 1, 1), and their score."""
    if has_labels:
        message = "the last bottom is no (steps, batch) of sequence indicators, and labels only measure accuracy"
        help = f"remove that bottom, or end the net earlier with --outputs {shlex.quote(layer.bottom[0])}"
        raise unsupported(message, "bottom", help)
    if len(layer.top) > len(layer.bottom):
        raise LayerError("the layer has more tops than bottoms", field="top", help="remove the last top")
    param = layer.ctc_decoder_param
    blank = op.channels(2) - 1 if param.blank_index < 0 else param.blank_index
    return op.add_many("CTCBestPath", *op.bottoms, blank_index=blank, merge_repeated=param.ctc_merge_repeated)


def _stage_blobs(param: Message, stem: str, inputs: list[int], outputs: int, kernel: int) -> list[Blob]:
    """One stage of every transition. The file holds all their filters, then all their gains, and so on."""
    vectors: dict[str, Message | float] = {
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


@fork.parses(
    "DenseBlock",
    in_place=False,
    fields={_PATH: _BLOCK_FIELDS},
    dialects={
        "gpu": "means and variances as they are stored, as in caffe_ocr's GPU code",
        "cpu": "means and variances over the last blob, as in caffe_ocr's CPU code",
    },
)
def dense_block(layer: Message, op: OpBuilder) -> Tops:
    """A whole block of DenseNet. Each transition appends BN, ReLU and a 3x3 convolution of all channels so far.

    `use_BC` puts BN, ReLU and a 1x1 convolution before that.
    """
    param = layer.denseblock_param
    count, growth = positive(param, "numTransition"), positive(param, "growthRate")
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
