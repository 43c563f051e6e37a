"""Sonos's tract."""

from caffe_parser.graph import static
from caffe_parser.targets.forms import regions, sequences
from caffe_parser.targets.limit import Limit
from caffe_parser.targets.mappers import Mappers
from caffe_parser.targets.onnx import OnnxTarget

_forms = Mappers()
_forms.maps("ROIPooling")(regions.roi_pooling)
_forms.maps("ReverseTime")(sequences.reverse_time)

_FIXED_SIZES = Limit(
    ["FlattenV2", "Interp", "Survivors"],
    lambda node: static(node.output.shape[node.type == "FlattenV2" :]) is None,  # a Flatten's batch may be dynamic
    "cannot run this layer at a dynamic size",
    "give numbers in --input-shape",
)

target = OnnxTarget("tract", lacks=["RoiAlign"], own_forms=[_forms], limits=[_FIXED_SIZES])
