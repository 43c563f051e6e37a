import numpy as np
import pytest

from tests.service.models import saved
from tests.service.relay import MARK, relay
from tests.service.servers import posix_only, refusal, send

pytestmark = posix_only
WEIGHTS = np.frombuffer(MARK * 400_000, np.float32)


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
