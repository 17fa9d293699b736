"""Run the built `stridescope check` on the files of a truth.json, and count those that get exactly their truth."""

import argparse
import json
import os
import subprocess
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CLI = Path(__file__).parents[2] / os.environ.get("STRIDESCOPE_DIST", "dist") / "cli/stridescope.js"


def stridescope(*args):
    return subprocess.run(["node", CLI, *args], capture_output=True, text=True)


def fix_passes(path, fix):
    with tempfile.TemporaryDirectory() as folder:
        fixed = Path(folder) / "fixed.arrow"
        return stridescope("convert", path, fixed, *fix).returncode == 0 and stridescope("check", fixed).returncode == 0


def judge(path, truth, try_fixes):
    """One of: exact, false alarm, invented shape, wrong, failed fix."""
    column = json.loads(stridescope("check", path, "--json").stdout)["columns"][0]
    problems = [
        (finding["kind"], finding["rows"]) for finding in column["findings"] if finding["severity"] == "problem"
    ]
    found, layout = column["layout"] or {}, truth.get("layout", {})
    if problems and not truth["finding"]:
        return "false alarm"
    if layout is None and found:
        return "invented shape"
    if problems != ([(truth["finding"], truth["rows"])] if truth["finding"] else []):
        return "wrong"
    if any(value and found.get(key) != value for key, value in (layout or {}).items()):
        return "wrong"
    fixes = [finding["fix"] for finding in column["findings"] if finding["fix"] and try_fixes]
    return "exact" if all(fix_passes(path, fix) for fix in fixes) else "failed fix"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--fixes", action="store_true", help="also convert with each fix, and check the result")
    args = parser.parse_args()
    truths = json.loads((args.folder / "truth.json").read_text())
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        verdicts = list(pool.map(lambda truth: judge(args.folder / truth["file"], truth, args.fixes), truths))
    for truth, verdict in zip(truths, verdicts, strict=True):
        if verdict != "exact":
            print(f"{truth['file']} {truth['kind']} {truth.get('sort', '')}: {verdict}")
    for kind in dict.fromkeys(truth["kind"] for truth in truths):
        print(
            kind,
            dict(Counter(verdict for truth, verdict in zip(truths, verdicts, strict=True) if truth["kind"] == kind)),
        )
    print("all", dict(Counter(verdicts)))


if __name__ == "__main__":
    main()
