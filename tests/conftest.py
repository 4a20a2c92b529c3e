import os
from pathlib import Path

import pytest
from hypothesis import settings

# No deadline: a first example may compile.
settings.register_profile("quick", deadline=None, derandomize=True, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def real_data():
    """The folder of real data sets. Tests that ask for it are extras, and skip without it."""
    folder = Path(os.environ.get("SWARM_NX_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("no real data: set SWARM_NX_DATA")
    return folder


@pytest.fixture
def write(tmp_path):
    def write_file(content, name="data.txt"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_file
