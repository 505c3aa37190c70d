import pytest
from support.imported import Imported


@pytest.fixture
def world(tmp_path):
    return Imported(tmp_path)
