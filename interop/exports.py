"""Exports from the page, and checks each against the command that the dialog shows."""

import json
import shlex
import zipfile
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Exported:
    path: Path
    args: list[str]
    warnings: str


def files_in(path: Path) -> dict[str, bytes]:
    files = [path] if path.is_file() else [file for file in path.rglob("*") if file.is_file()]
    return {str(file.relative_to(path)): file.read_bytes() for file in files}


def export_in_page(
    driver, source: Path | list[Path], columns: list[dict], fields: dict[str, str], drop=(), choose=None
) -> Exported:
    """`source` is a file, a folder, or some files of one. `fields` are the dialog's, by their labels."""
    picked = source if isinstance(source, list) else [source]
    cwd = picked[0].parent
    downloads = cwd / ".downloads"
    downloads.mkdir(exist_ok=True)
    recipe = downloads / "recipe.json"
    recipe.write_text(
        json.dumps({"format": "stridescope-recipe", "version": 2, "columns": columns, "drop": list(drop)})
    )
    opened = {"folder": picked[0]} if picked[0].is_dir() else {"files": picked}
    answer = driver(**opened, choose=choose, recipe=recipe, fields=list(fields.items()), saveIn=downloads)
    assert answer["after"] == answer["before"]

    result = downloads / answer["name"]
    if result.suffix == ".zip":
        zipfile.ZipFile(result).extractall(downloads)
        result = result.with_suffix("")
    _, *args = shlex.split(answer["command"])
    run = driver(cwd=cwd, args=args)
    assert run["status"] == 0, (args, run["stderr"])
    assert files_in(cwd / result.name) == files_in(result), args
    said = [line.removeprefix("Warning: ") for line in run["stderr"].splitlines() if line.startswith("Warning: ")]
    # The next step names a flag in one and a control in the other, so only the first sentences are the same.
    assert [text.split(". ")[0] for text in said] == [text.split(". ")[0] for text in answer["before"]]
    assert not any(" --" in text or "(--" in text for text in answer["before"])
    return Exported(result, args, "\n".join(said))
