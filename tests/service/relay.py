"""A relay between a real client and a real server, which damages the traffic once."""

import socket
import threading
from contextlib import contextmanager, suppress

MARK = b"MARKMARK"


@contextmanager
def relay(server, direction, fault):
    """An address for `server`. The first MARK to go "up" or "down" meets the fault, "flip" or "cut"."""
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
