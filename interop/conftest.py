"""Other libraries read what Stridescope writes. The tests drive the built command line."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
CLI = ROOT / os.environ.get("STRIDESCOPE_DIST", "dist") / "cli" / "stridescope.js"
SHARED = ROOT.parent / "shared"
FIXTURES = ROOT / "test" / "fixtures"

os.environ["HF_HUB_OFFLINE"] = "1"
os.environ["HF_DATASETS_OFFLINE"] = "1"


@pytest.fixture(scope="session")
def stridescope():
    """Runs the command, and fails the test unless it exits with `status`, if that is not None."""

    def run(*args, status=0):
        result = subprocess.run(["node", CLI, *map(str, args)], capture_output=True, text=True, check=False)
        assert status is None or result.returncode == status, result.stderr
        return result

    return run
