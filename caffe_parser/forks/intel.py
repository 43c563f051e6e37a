"""Intel's fork, and its training_toolbox_caffe."""

import numpy as np

from caffe_parser.forks.bvlc.normalization import batch_norm as stock_batch_norm
from caffe_parser.forks.bvlc.pooling import pooling as stock_pooling
from caffe_parser.forks.caffe_ocr import best_path
from caffe_parser.forks.ssd import GRID_FIELDS, check_count, prior_boxes
from caffe_parser.frontend import FILLER, Blob, Fork, LayerError, Message, OpBuilder, Tops, unsupported
from caffe_parser.graph.shape import static

fork = Fork(
    "intel",
    "Intel",
    "intel/caffe",
    marks=("MKL2017", "MKLDNN", "bn_stats_batch_size", "compile_net_state", "multinode"),
)


def _differs_from_nvcaffe(layer: Message, op: OpBuilder) -> bool:
    """NVCaffe's BatchNorm has the same five blobs, but ignores the factor and has a least epsilon."""
    param = layer.batch_norm_param
    is_plain = param.eps >= np.float32(1e-5) and (param.use_global_stats or not param.HasField("use_global_stats"))
    return len(op.stored) == 5 and not (is_plain and op.stored[2].values.numpy().tolist() == [1])


@fork.parses(
    "BatchNorm",
    fields={"batch_norm_param": {"filler": FILLER, "bias_filler": FILLER}},
    blobs=[5],
    fits=lambda layer, stored: len(stored) == 5 and stored[2].values.size == 1,
    is_rival=_differs_from_nvcaffe,
    dialects={"intel": "Intel's, which adds a gain and an offset, and applies the factor"},
    hint="Intel's fork ran on processors with MKL, and NVIDIA's on GPUs, as under DIGITS",
)
def batch_norm(layer: Message, op: OpBuilder) -> Tops:
    size = (op.channels(),)
    return stock_batch_norm(layer, op, Blob("gain", size, 1.0), Blob("offset", size))


@fork.parses("Pooling", tops=(1, 2), in_place=False, fields={"pooling_param": {"avg_include_pad": True}})
def pooling(layer: Message, op: OpBuilder) -> Tops:
    param = layer.pooling_param
    if param.pool == "AVE" and (param.pad or param.pad_h or param.pad_w) and not param.avg_include_pad:
        message = "only some of Intel's engines read `avg_include_pad`, so the result depends on the build"
        help = "remove it to count the padding"
        raise unsupported(message, "pooling_param.avg_include_pad", help)
    return stock_pooling(layer, op)


@fork.parses(
    "PriorBoxClustered",
    bottoms=2,
    in_place=False,
    fields={"prior_box_param": {**GRID_FIELDS, "width": [float], "height": [float]}},
)
def prior_box_clustered(layer: Message, op: OpBuilder) -> Tops:
    """A PriorBox whose sizes are listed, and not truncated."""
    param = layer.prior_box_param
    if len(param.width) != len(param.height) or min([*param.width, *param.height], default=0) <= 0:
        help = "list a positive `width` and `height` for each prior"
        raise LayerError(
            "the priors' sizes are missing, unpaired or not above 0", field="prior_box_param.width", help=help
        )
    check_count(len(param.width))
    return prior_boxes(param, op, list(zip(param.width, param.height, strict=True)))


@fork.parses(
    "CTCGreedyDecoder",
    bottoms=(2, 3),
    tops=(1, 3),
    in_place=False,
    fields={"ctc_decoder_param": {"blank_index": -1, "ctc_merge_repeated": True}},
    dialects={"intel": "sequence indicators as a second bottom, with the last class as the default blank"},
)
def ctc_greedy_decoder(layer: Message, op: OpBuilder) -> Tops:
    """ChWick's layer, which this comes from, gives these values as (T, 1, 1, 1), and overruns its top for N above 1."""
    steps = static(op.bottom.shape[:1])
    return best_path(layer, op, has_labels=len(op.bottoms) > 2 or steps not in (None, op.bottoms[1].shape[:1]))
