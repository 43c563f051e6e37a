"""Stock Caffe's layers, a file per family. Each parser speaks Caffe, and checks what a user can get wrong."""

from caffe_parser.frontend import Fork
from caffe_parser.packages import import_all

fork = Fork("bvlc", "BVLC", "BVLC/caffe")  # its fields are those of proto/caffe.proto
import_all(__name__)
