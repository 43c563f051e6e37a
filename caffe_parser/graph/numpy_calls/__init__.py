"""NumPy's functions on values, each said in the primitive ops."""

from caffe_parser.graph.numpy_calls import arithmetic, indexing, layout, products, reductions  # importing adds them
