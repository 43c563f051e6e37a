import os

import pytest


@pytest.fixture(params=["nameless", "portable"])
def either_way(request, monkeypatch):
    if request.param == "portable":
        monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    return request.param
