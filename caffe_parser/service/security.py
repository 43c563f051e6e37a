"""Tokens and TLS, for both ends."""

import hmac
import os
import re
import ssl
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import grpc
import webencodings

from caffe_parser.diagnostics import file_error
from caffe_parser.service.failures import failure
from caffe_parser.service.options import TOKEN_VARIABLE

_FILE_BYTES = 4 << 20  # many times a bundle of all public authorities
_OPEN_SERVICE = "/grpc.health.v1.Health/"  # probes carry no token


def read_token(file: Path | None) -> str | None:
    """From `file`, or else the environment. No message may quote it."""
    text: str = (
        webencodings.decode(_read(file, "token_file"), "utf-8")[0] if file else os.environ.get(TOKEN_VARIABLE, "")
    )
    if not (token := text.strip()) and not file:
        return None
    if not re.fullmatch(r"[!-~]{1,4096}", token):
        message = "a token is 1 to 4096 printable ASCII characters, without spaces"
        help = 'make one with: python -c "import secrets; print(secrets.token_urlsafe())"'
        raise file_error("bad-credentials", message, file or f"${TOKEN_VARIABLE}", help)
    return token


def authorization(token: str | None) -> tuple[tuple[str, str], ...]:
    return (("authorization", f"Bearer {token}"),) if token else ()


class RequireToken(grpc.aio.ServerInterceptor):
    """Turns a call away before any of its messages is read."""

    def __init__(self, token: str) -> None:
        self._expected = f"Bearer {token}".encode()

    async def intercept_service(
        self,
        continuation: Callable[[grpc.HandlerCallDetails], Awaitable[Any]],
        handler_call_details: grpc.HandlerCallDetails,
    ) -> Any:
        given = str(dict(handler_call_details.invocation_metadata).get("authorization", ""))
        is_right = hmac.compare_digest(given.encode(errors="replace"), self._expected)
        if is_right or handler_call_details.method.startswith(_OPEN_SERVICE):
            return await continuation(handler_call_details)
        return grpc.stream_stream_rpc_method_handler(_turn_away)


async def _turn_away(_requests: Any, context: Any) -> None:
    await context.abort(grpc.StatusCode.UNAUTHENTICATED, "the token is missing or wrong")


def client_credentials(ca: Path | None, cert: Path | None, key: Path | None) -> grpc.ChannelCredentials:
    identity = _identity(cert, key) if cert and key else (None, None)
    return grpc.ssl_channel_credentials(_authority(ca, "tls_ca") if ca else None, *identity)


def server_credentials(cert: Path, key: Path, client_ca: Path | None) -> grpc.ServerCredentials:
    authority = _authority(client_ca, "tls_client_ca") if client_ca else None
    return grpc.ssl_server_credentials([_identity(cert, key)], authority, require_client_auth=bool(authority))


# gRPC takes any bytes, and later fails without saying which file is wrong. So `ssl` tries them first.


def _authority(ca: Path, option: str) -> bytes:
    pem = _read(ca, option)
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(ca)
    except ssl.SSLError:
        help = "give the authority's certificate, which begins with -----BEGIN CERTIFICATE-----"
        raise file_error("bad-credentials", "this is not a PEM certificate", ca, help) from None
    return pem


def _identity(cert: Path, key: Path) -> tuple[bytes, bytes]:
    pair = _read(key, "tls_key"), _read(cert, "tls_cert")
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_cert_chain(cert, key, password="")
    except ssl.SSLError:
        message = f"this and `{key}` are not a certificate and its key"
        raise file_error("bad-credentials", message, cert, "give PEM files, the key unencrypted") from None
    return pair


def _read(path: Path, option: str) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(_FILE_BYTES)
    except OSError as error:
        message = f"cannot read the file that `{option}` names: {(error.strerror or 'unknown error').lower()}"
        help = "give the path of a file, and not its contents; what was given is not shown, in case it is a secret"
        raise failure("cannot-read", message, help) from None
