"""What the tests share. The environment names the program, as TOROID, and the source folder."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def source():
    return Path(os.environ["TOROID_SOURCE"])


@pytest.fixture
def program():
    """Runs the program on a line of arguments, and returns the JSON that it prints."""

    def run(line):
        command = [os.environ["TOROID"], *line.split(), "--json", "--threads=1"]
        return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)

    return run


@pytest.fixture
def weights():
    rows, columns = np.indices((9, 14))
    return 1 + (rows * rows * 7 + columns * 13 + rows * columns) % 5 + 20 * (rows + columns < 6)
