"""Our ops in GE's, a file per family. An op with no mapper is refused."""

from caffe_parser.packages import import_all
from caffe_parser.targets.air.mapping import MAPPERS

import_all(__name__)
