"""From a prototxt and its weights to a compute graph. Caffe's messages go no further than this package."""

from caffe_parser import ops  # noqa: F401 - importing defines them
from caffe_parser.frontend import layers  # noqa: F401 - importing registers the parsers
from caffe_parser.frontend.importer import Imported, import_net

__all__ = ["Imported", "import_net"]
