"""HOST:PORT, and whether it stays on this machine."""

from __future__ import annotations

import ipaddress
import re
from typing import NamedTuple

_FORM = re.compile(r"([\w.-]{1,253}|\[[0-9A-Fa-f:.]{2,45}\]):([0-9]{1,5})", re.ASCII)


class Address(NamedTuple):
    """A host's name or number, with IPv6 in brackets, and a port."""

    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> Address:
        """Raises ValueError, with a message for the user."""
        if not (match := _FORM.fullmatch(text.strip())) or int(match[2]) > 65535:
            raise ValueError(f"`{text}` is not of the form HOST:PORT, as in npu-box:50051 or [::1]:50051")
        return cls(match[1], int(match[2]))

    @property
    def is_loopback(self) -> bool:
        """No other name is looked up: what it means may change before we connect."""
        try:
            return ipaddress.ip_address(self.host.strip("[]")).is_loopback
        except ValueError:
            return self.host.lower() == "localhost"

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"
