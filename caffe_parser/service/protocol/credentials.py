"""Reading tokens, certificates and keys.

gRPC takes any bytes for a certificate, and later fails without saying which file is wrong. So `ssl` tries them first.
"""

import os
import re
import ssl
from pathlib import Path

import webencodings

from caffe_parser.diagnostics import failure, file_error
from caffe_parser.service.protocol import TOKEN_VARIABLE

_FILE_BYTES = 4 << 20  # many times a bundle of all public authorities


def read_token(file: Path | None) -> str | None:
    """The token in `file`, or else in the environment. No message may quote it."""
    text = os.environ.get(TOKEN_VARIABLE, "")
    if file:
        text, _ = webencodings.decode(_read(file, "token_file"), "utf-8")
    if not (token := text.strip()) and not file:
        return None
    if not re.fullmatch(r"[!-~]{1,4096}", token):
        message = "a token is 1 to 4096 printable ASCII characters, without spaces"
        help = 'make one with: python -c "import secrets; print(secrets.token_urlsafe())"'
        raise file_error("bad-credentials", message, file or f"${TOKEN_VARIABLE}", help)
    return token


def read_authority(ca: Path, option: str) -> bytes:
    """The PEM certificate in the file that `option` names."""
    pem = _read(ca, option)
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(ca)
    except ssl.SSLError:
        help = "give the authority's certificate, which begins with -----BEGIN CERTIFICATE-----"
        raise file_error("bad-credentials", "this is not a PEM certificate", ca, help) from None
    return pem


def read_identity(cert: Path, key: Path) -> tuple[bytes, bytes]:
    """A key and its certificate, in that order."""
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
