from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, max_examples=100, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def real_activities():
    """The folder of real activity files, which is kept outside the project."""
    folder = Path(__file__).resolve().parent.parent / "shared/data/activities"
    if not folder.is_dir():
        pytest.skip("the real activity files are not in ../shared/data/activities")
    return folder
