"""How much a stranger's file may ask for. Each limit is well above any published model."""

PROTOTXT_BYTES = 16 << 20
LAYERS = 40_000
NESTING = 32
LAYER_VALUES = 16_384  # written in one layer, other than its blobs' data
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
