"""How a failed job crosses the wire: diagnostics as problems, and their codes as gRPC statuses."""

from grpc import StatusCode

from caffe_parser._generated import compile_service_pb2 as pb
from caffe_parser.diagnostics import ConversionError, Diagnostic

_STATUSES = {
    "bad-aipp": StatusCode.INVALID_ARGUMENT,
    "bad-job": StatusCode.INVALID_ARGUMENT,
    "bad-option": StatusCode.INVALID_ARGUMENT,
    "model-refused": StatusCode.INVALID_ARGUMENT,
    "not-offered": StatusCode.INVALID_ARGUMENT,
    "model-too-large": StatusCode.OUT_OF_RANGE,
    "server-busy": StatusCode.RESOURCE_EXHAUSTED,
    "server-stopping": StatusCode.UNAVAILABLE,
    "transfer-damaged": StatusCode.DATA_LOSS,
    "transfer-stalled": StatusCode.DEADLINE_EXCEEDED,
    "compile-timeout": StatusCode.DEADLINE_EXCEEDED,
    "server-error": StatusCode.INTERNAL,
}


def failure(code: str, message: str, help: str, *notes: str) -> ConversionError:
    return ConversionError(Diagnostic(code, message, help=help, notes=notes))


def status_of(diagnostic: Diagnostic) -> StatusCode:
    """Any code that is not the server's own is the compiler's."""
    return _STATUSES.get(diagnostic.code, StatusCode.FAILED_PRECONDITION)


def to_problem(diagnostic: Diagnostic) -> pb.Problem:
    notes = [*diagnostic.notes, *([f"at {diagnostic.place}"] if str(diagnostic.place) else [])]
    return pb.Problem(code=diagnostic.code, message=diagnostic.message, help=diagnostic.help, notes=notes)


def from_problem(problem: pb.Problem) -> Diagnostic:
    return Diagnostic(problem.code, problem.message, help=problem.help, notes=tuple(problem.notes))
