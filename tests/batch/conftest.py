import pytest

from tests.batch.zoo import Zoo


@pytest.fixture
def zoo(tmp_path):
    return Zoo(tmp_path / "zoo")
