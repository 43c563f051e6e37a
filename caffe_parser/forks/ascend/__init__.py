"""The Caffe that Huawei's atc reads, a file per family. Its layers have atc's own numbers and layouts.

Where another fork has a layer of the same name and fields, only --fork, or a type or field of atc's own, chooses it.
"""

from caffe_parser.forks.ascend.atc import fork
from caffe_parser.packages import import_all

import_all(__name__)
