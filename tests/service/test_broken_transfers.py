"""A real client and server, with a relay between them that damages the traffic once."""

import socket
import threading
from contextlib import contextmanager, suppress

import numpy as np
import pytest

from tests.service.models import saved
from tests.service.servers import posix_only, refusal, send

pytestmark = posix_only
MARK = b"MARKMARK"
WEIGHTS = np.frombuffer(MARK * 400_000, np.float32)


@contextmanager
def relay(server, direction, fault):
    """An address for `server`. The first weights to go "up" or "down" meet the fault, "flip" or "cut"."""
    pending = [fault]

    def pump(source, sink, way):
        with suppress(OSError):
            while data := source.recv(1 << 16):
                if way == direction and pending and MARK in data:
                    if pending.pop() == "cut":
                        break
                    data = data.replace(MARK, MARK.lower(), 1)
                sink.sendall(data)
        for end in (source, sink):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
        source.close()

    def accept():
        with suppress(OSError):
            while True:
                near, far = listener.accept()[0], socket.create_connection(("127.0.0.1", server.port))
                threading.Thread(target=pump, args=(near, far, "up"), daemon=True).start()
                threading.Thread(target=pump, args=(far, near, "down"), daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=accept, daemon=True).start()
        yield f"127.0.0.1:{listener.getsockname()[1]}"
    assert not pending


@pytest.mark.parametrize("fault", ["flip", "cut"])
def test_a_broken_upload_is_sent_again(atc_server, tmp_path, fault):
    model, events = saved(tmp_path, addend=WEIGHTS), []
    with relay(atc_server, "up", fault) as address:
        assert send(address, model, watch=events.append).endswith(model.read_bytes())
    assert [event.kind for event in events if event.kind in ("retrying", "compiling")] == [
        "retrying",
        "compiling",
    ]
    atc_server.wait_until_clean()


@pytest.mark.parametrize(("fault", "code"), [("flip", "transfer-damaged"), ("cut", "server-lost")])
def test_a_broken_download_is_an_error(atc_server, tmp_path, fault, code):
    with relay(atc_server, "down", fault) as address:
        assert refusal(send, address, saved(tmp_path, addend=WEIGHTS)).code == code
    atc_server.wait_until_clean()
