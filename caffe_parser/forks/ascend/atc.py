"""The fork itself."""

from caffe_parser.frontend import Fork

fork = Fork("ascend", "Ascend", "Ascend/metadef", marks=("scale_from_blob", "bias_from_blob"))
