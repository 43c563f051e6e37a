"""From a prototxt and its weights to a compute graph. It knows no layer type: those come from the forks."""

from caffe_parser.frontend.builder import OpBuilder
from caffe_parser.frontend.catalogue import Catalogue
from caffe_parser.frontend.fork import MANY, Fork, Parser
from caffe_parser.frontend.importer import Imported, import_net
from caffe_parser.frontend.parameters import Blob
from caffe_parser.frontend.prototxt import Message
from caffe_parser.frontend.prototxt.schema import FILLER, IGNORED, SHAPE, choice

__all__ = [
    "FILLER",
    "IGNORED",
    "MANY",
    "SHAPE",
    "Blob",
    "Catalogue",
    "Fork",
    "Imported",
    "Message",
    "OpBuilder",
    "Parser",
    "choice",
    "import_net",
]
