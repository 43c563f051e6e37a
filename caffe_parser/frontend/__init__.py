"""From a prototxt and its weights to a compute graph. It knows no layer type: those come from the forks.

A fork's file takes from here what its parsers need.
"""

from caffe_parser.diagnostics import LayerError
from caffe_parser.frontend.builder import OpBuilder
from caffe_parser.frontend.catalogue import Catalogue
from caffe_parser.frontend.fields import (
    cannot_run_in_place,
    filler_or,
    named,
    not_negative,
    one_of,
    pair,
    per_axis,
    positive,
    unsupported,
)
from caffe_parser.frontend.fork import MANY, Fork, Parser, Tops
from caffe_parser.frontend.importer import Imported
from caffe_parser.frontend.parameters import Blob
from caffe_parser.frontend.prototxt import Message
from caffe_parser.frontend.prototxt.schema import FILLER, IGNORED, SHAPE, choice
from caffe_parser.frontend.readings import import_net
