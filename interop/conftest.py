"""Other libraries read what Stridescope writes. The tests drive the built command line."""

import json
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


def pytest_terminal_summary(terminalreporter):
    if not SHARED.exists():
        names = [path.name for path in sorted(ROOT.glob("interop/test_*.py")) if "SHARED" in path.read_text()]
        terminalreporter.write_line(f"There is no ../shared, so its sets are skipped in {', '.join(names)}")


@pytest.fixture(scope="session")
def stridescope():
    """Runs the command, and fails the test unless it exits with `status`, if that is not None."""

    def run(*args, status=0):
        result = subprocess.run(["node", CLI, *map(str, args)], capture_output=True, text=True, check=False)
        assert status is None or result.returncode == status, result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def driver():
    """Sends a request to driver.js, which keeps the command line loaded and a page open, and gives the answer."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["node", ROOT / "interop" / "driver.js"], cwd=ROOT, text=True, **pipes) as process:

        def ask(**request):
            print(json.dumps(request, default=str), file=process.stdin, flush=True)
            answer = json.loads(process.stdout.readline())
            assert "error" not in answer, answer["error"]
            return answer

        yield ask


@pytest.fixture
def convert(driver, tmp_path):
    """Runs `convert` in the test's folder, and gives what it printed."""

    def run(*args, status=0):
        answer = driver(cwd=tmp_path, args=["convert", *map(str, args)])
        assert answer["status"] == status, answer["stderr"]
        return answer["stderr"]

    return run
