"""CTC decoding."""

from caffe_parser._generated.caffe_pb2 import LayerParameter
from caffe_parser.diagnostics import LayerError
from caffe_parser.frontend.builder import OpBuilder
from caffe_parser.frontend.registry import Tops, parses
from caffe_parser.graph.shape import with_rank


@parses(
    "CTCGreedyDecoder",
    bottoms=(1, 3),
    tops=(1, 3),
    in_place=False,
    origin="caffe_ocr, Intel",
    dialects={
        "caffe_ocr": "one bottom, with class 0 as the default blank",
        "intel": "sequence indicators as a second bottom, with the last class as the default blank",
    },
)
def parse_ctc_greedy_decoder(layer: LayerParameter, op: OpBuilder) -> Tops:
    """The layer of caffe_ocr, or of Intel's training_toolbox_caffe. Both give (N, T, 1, 1).

    ChWick's, which they come from, gives Intel's values as (T, 1, 1, 1), and overruns its top for N above 1.
    """
    param, count = layer.ctc_decoder_param, len(op.bottoms)
    steps, _, _ = with_rank(op.bottom.shape, 3)
    is_intel = op.dialect("intel" if count > 1 else "caffe_ocr") == "intel"
    # Labels are a third bottom in Intel's, and a second one, with the batch first, in caffe_ocr's.
    second = op.bottoms[-1].shape[:1]
    if count > 1 + is_intel or (count == 2 and isinstance(steps, int) and second != (steps,)):
        message = "the last bottom is no (steps, batch) of sequence indicators, and labels only measure accuracy"
        help = f"remove that bottom, or end the net earlier with --outputs {layer.bottom[0]}"
        raise LayerError(message, field="bottom", code="unsupported", help=help)
    if count < 1 + is_intel:
        raise LayerError("Intel's layer needs sequence indicators", field="bottom", help="add them as a second bottom")
    if len(layer.top) > count:
        raise LayerError("the layer has more tops than bottoms", field="top", help="remove the last top")
    blank = param.blank_index if param.HasField("blank_index") or not is_intel else -1
    return op.add_many(
        "CTCBestPath",
        *op.bottoms,
        blank_index=op.channels(2) - 1 if blank < 0 else blank,
        merge_repeated=param.ctc_merge_repeated,
    )
