"""The graph as GE's ModelDef in protobuf's text form."""

from caffe_parser.graph import ComputeGraph


def ge_text(graph: ComputeGraph) -> str:
    from google.protobuf import text_format

    from caffe_parser.targets.air.messages import model_def

    return text_format.MessageToString(model_def(graph), as_utf8=False)  # escaped, so no name drives a terminal
