import sys

import pytest


@pytest.fixture(autouse=True)
def _linux_only():
    if sys.platform != "linux":
        pytest.skip("the sandbox needs Linux")
