"""How much a stranger's file may ask for. Each limit is well above any published model."""

from collections import Counter

from caffe_parser.diagnostics import ConversionError, Diagnostic, Place

PROTOTXT_BYTES = 16 << 20
RANGES_BYTES = 32 << 20
LAYERS = 40_000
NESTING = 32
LAYER_VALUES = 16_384  # written in one layer, other than its blobs' data
NET_VALUES = 1_500_000  # written in the whole prototxt
CAFFEMODEL_FIELDS = 500_000  # protobuf fields to walk; a run of values counts as one
NAME_BYTES = 4096
LAYER_BLOBS = 1024  # bottoms, tops or stored blobs of one layer
RANK = 32  # Caffe's own limit
ELEMENTS = 2**31 - 1  # in one tensor; Caffe's own limit
FILLER_ELEMENTS = 1 << 28
FOLDED_ELEMENTS = 1 << 24  # in a constant that is computed in memory
UNROLLED_STEPS = 2048
ADAPTIVE_STEPS = 200  # of a suppression whose threshold falls, which is unrolled too
CELL_BOXES = 1024  # priors or anchors

# For the whole net, since many layers that each keep to their limits could still fill the memory or the disk.
NET_BUDGET = {"ops": 300_000, "ONNX nodes": 500_000, "values in constants": 1 << 26, "values from fillers": 1 << 30}


class Budget(Counter[str]):
    """How much of each item of `NET_BUDGET` a net has used."""

    def spend(self, item: str, amount: int, place: Place) -> None:
        """Call before making so many. Past the limit the work ends, since every later layer would fail too."""
        self[item] += amount
        if self[item] > NET_BUDGET[item]:
            message = f"with this layer, the net is past the limit of {NET_BUDGET[item]:,} {item}"
            help = "use a smaller input or a dynamic size, or end the net earlier with --outputs"
            raise ConversionError(Diagnostic("too-large", message, place, help))
