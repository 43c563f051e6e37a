"""The server's check of each call's token."""

import hmac
from typing import Any

import grpc

_OPEN_SERVICE = "/grpc.health.v1.Health/"  # probes carry no token


class RequireToken(grpc.aio.ServerInterceptor):
    """Refuses a call without the token, before any of its messages is read."""

    def __init__(self, token: str) -> None:
        self._expected = f"Bearer {token}".encode()

    async def intercept_service(self, continuation: Any, handler_call_details: grpc.HandlerCallDetails) -> Any:
        given = str(dict(handler_call_details.invocation_metadata).get("authorization", ""))
        is_right = hmac.compare_digest(given.encode(errors="replace"), self._expected)
        if is_right or handler_call_details.method.startswith(_OPEN_SERVICE):
            return await continuation(handler_call_details)
        return grpc.stream_stream_rpc_method_handler(_refuse)


async def _refuse(_requests: Any, context: Any) -> None:
    await context.abort(grpc.StatusCode.UNAUTHENTICATED, "the token is missing or wrong")
