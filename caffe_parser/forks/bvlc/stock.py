"""Stock Caffe. Its fields are those of proto/caffe.proto."""

from caffe_parser.frontend import Fork

fork = Fork("bvlc", "BVLC", "BVLC/caffe")
