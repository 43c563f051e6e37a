"""Stock Caffe's layers, a file per family. Each parser speaks Caffe, and checks what a user can get wrong."""

from caffe_parser.forks.bvlc.stock import fork
from caffe_parser.packages import import_all

import_all(__name__)
