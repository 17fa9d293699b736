"""Run the built `stridescope check` on the files of a truth.json, and count those that get exactly their truth."""

import argparse
import json
import os
import re
import subprocess
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

CLI = Path(__file__).parents[2] / os.environ.get("STRIDESCOPE_DIST", "dist") / "cli/stridescope.js"


def stridescope(*args):
    return subprocess.run(["node", CLI, *args], capture_output=True, text=True)


def fix_passes(path, fix):
    with tempfile.TemporaryDirectory() as folder:
        fixed = Path(folder) / "fixed.arrow"
        return stridescope("convert", path, fixed, *fix).returncode == 0 and stridescope("check", fixed).returncode == 0


def check_all(paths):
    """Each file's one column. One process takes them all, but as data sets of their own."""
    columns = json.loads(stridescope("check", *paths, "--json").stdout)["columns"]
    by_name = {Path(column["dataset"]).name: column for column in columns}
    return [by_name[path.name] for path in paths]


def starts_right(fix, truth):
    """Whether a fix for raw bytes has the byte order, and skips the header exactly."""
    flags = dict(zip(fix[::2], fix[1::2], strict=True))
    size = int(re.sub(r"\D", "", truth["layout"]["dtype"])) // 8
    header = int(flags.get("--skip-bytes", 0)) + size * int(flags.get("--offset", 0))
    return header == truth["header"] and flags.get("--as-dtype", "").startswith(">") == truth["bigEndian"]


def judge(path, column, truth, try_fixes):
    """One of: exact, false alarm, invented shape, wrong, failed fix."""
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
    fixes = [finding["fix"] for finding in column["findings"] if finding["fix"]]
    if "header" in truth and not (fixes and starts_right(fixes[0], truth)):
        return "wrong"
    if truth["kind"] == "other_length":  # the shape of the rest is offered, though the odd row cannot take it
        return "exact" if bool(fixes) == bool(layout) else "wrong"
    return "exact" if not try_fixes or all(fix_passes(path, fix) for fix in fixes) else "failed fix"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--fixes", action="store_true", help="also convert with each fix, and check the result")
    args = parser.parse_args()
    truths = json.loads((args.folder / "truth.json").read_text())
    paths = [args.folder / truth["file"] for truth in truths]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        verdicts = list(pool.map(partial(judge, try_fixes=args.fixes), paths, check_all(paths), truths))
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
