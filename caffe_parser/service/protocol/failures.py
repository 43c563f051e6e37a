"""The errors of a compile, and the gRPC status with which the server ends a call for each."""

from grpc import StatusCode

from caffe_parser.diagnostics import ConversionError, Diagnostic

# Any other code is the compiler's, and has FAILED_PRECONDITION.
STATUSES = {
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
    """An error that has no place in a file."""
    return ConversionError(Diagnostic(code, message, help=help, notes=notes))
