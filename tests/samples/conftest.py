import shutil
from pathlib import Path

import pytest


@pytest.fixture
def samples(tmp_path):
    """A copy of the samples, which a test may damage."""
    return Path(shutil.copytree(Path(__file__).parents[2] / "samples", tmp_path / "samples"))
