"""What loaded the input loads the output, and gives numpy's values; or the export said beforehand that it would not.

Every fourth case is exported from the page. CASES=1000 runs the whole set; SEED chooses another.
"""

import os
import re
import shutil
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from exports import export_in_page
from sources import LEAST_ROWS, WRITERS, Key, Source, pick

CASES = int(os.environ.get("CASES", "28"))
FIRST = 1_000_000 * int(os.environ.get("SEED", "0"))
# Each warning excuses only the library that it names.
EXCUSES = {
    "hub": "datasets cannot load",
    "saved": "datasets cannot load",
    "with_pandas": "pyarrow 25 cannot read",
}


@dataclass
class Edit:
    """A recipe as a saved one holds it. `flipped` are the rows that a rule flips first."""

    recipe: dict = field(default_factory=dict)
    flipped: list[int] = field(default_factory=list)
    type: str | None = None

    def apply(self, x: np.ndarray, row: int) -> np.ndarray:
        if row in self.flipped:
            x = x[:, ::-1]
        for take in self.recipe.get("take", []):
            name, text = take.split("=")
            index = (
                slice(*(int(part) if part else None for part in text.split(":")))
                if ":" in text
                else list(map(int, text.split(",")))
            )
            x = x[(slice(None),) * "HWC".index(name) + (index,)]
        x = np.flip(x, ["HWC".index(name) for name in self.recipe.get("flip", [])])
        x = x.transpose(["HWC".index(name) for name in self.recipe.get("to", "HWC")])
        if "scale" in self.recipe:
            x = (x.astype("float64") * self.recipe["scale"]).astype(self.recipe.get("cast", "float32"))
        return x.astype(self.recipe.get("cast", x.dtype))

    def flags(self) -> list[str]:
        rule = ["--column", "x", "--at", joined(self.flipped), "--flip", "1"] if self.flipped else []
        entries = {**self.recipe, "type": self.type or []}.items()
        return [*rule, "--column", "x", *(f"--{flag}={text}" for flag, value in entries for text in np.ravel(value))]

    def saved(self) -> dict:
        rules = [{"rows": {"at": joined(self.flipped)}, "recipe": {"flip": ["1"]}}] if self.flipped else []
        return {"column": "x", "rules": rules, "recipe": self.recipe} | ({"type": self.type} if self.type else {})


def joined(items) -> str:
    return ",".join(map(str, items))


def some_rows(rng: np.random.Generator) -> list[int]:
    return sorted(rng.choice(LEAST_ROWS, rng.integers(1, LEAST_ROWS), replace=False).tolist())


def random_edit(rng: np.random.Generator, source: Source) -> Edit:
    cells = [x for columns in source.sets.values() for x in columns["x"] if x is not None]
    recipe = {"as": "H={},W={},C=3".format(*cells[0].shape) if source.kind == "flat" else "HWC"}
    if source.kind == "image" and rng.random() < 0.5:
        recipe = {}
    for flag, chance, values in [
        ("take", 0.4, [["H=1:4"], ["C=2,1,0"], ["W=::2", "C=0,2"], ["H=4,0", "W=-3:"], ["C=0:2"]]),
        ("flip", 0.4, [["W"], ["C"], ["H", "W"]]),
        ("to", 0.5, ["CHW", "CHW", "WHC", "CWH"]),
        ("scale", 0.15, [0.25, 2]),
        ("cast", 0.25, ["float32", "float64", "int32"]),
    ]:
        if rng.random() < chance:
            recipe[flag] = pick(rng, *values)
    edit = Edit(recipe, some_rows(rng) if source.kind != "flat" and rng.random() < 0.25 else [])
    results = [edit.apply(x, -1) for x in cells]
    types = [None, None, None, "list", "variable"]
    if len({x.shape for x in results}) == 1:
        types += ["fixed"] + ["huggingface"] * (source.kind != "flat")
    if source.kind != "flat" and results[0].dtype == "uint8" and recipe.get("to", "HWC")[2] == "C":
        types += ["image"]
    edit.type = pick(rng, *types)
    return edit


def random_rows(rng: np.random.Generator) -> tuple[str | None, str, object]:
    """The flag, its text, and what it keeps of a list."""
    listed = some_rows(rng)
    part = pick(
        rng,
        slice(1, 3),
        slice(0, None, 2),
        slice(-2, None),
        slice(1, None),
        slice(3, 4),
        slice(1, None, 3),
        slice(2, 2),
    )
    text = ":".join("" if bound is None else str(bound) for bound in (part.start, part.stop, part.step))
    return pick(
        rng,
        (None, "", lambda rows: rows),
        (None, "", lambda rows: rows),
        ("rows", text, lambda rows: rows[part]),
        ("rows", joined(listed), lambda rows: [rows[at] for at in listed]),
        ("leave-out", joined(listed), lambda rows: [row for at, row in enumerate(rows) if at not in listed]),
    )


def key_named(name: str, source: Source) -> Key:
    """The config and split of a data set, from the name that a command gives it."""
    words = set(re.split(r"\W", name)) | {"default"}
    return next(key for key in source.sets if len(source.sets) == 1 or set(key) <= words)


def stored_types(path: Path) -> list[pa.DataType]:
    types = []
    for file in [path] if path.is_file() else [*path.rglob("*.parquet"), *path.rglob("*.arrow*")]:
        open_ipc = pa.ipc.open_file if file.read_bytes().startswith(b"ARROW1") else pa.ipc.open_stream
        types.append((pq.read_schema(file) if file.suffix == ".parquet" else open_ipc(file).schema).field("x").type)
    return types


def assert_cell(cell, expected: np.ndarray | None, stored: list[pa.DataType]) -> None:
    if expected is None:
        assert cell is None or (isinstance(cell, float) and np.isnan(cell))
        return
    if isinstance(cell, dict):
        cell = np.reshape(cell["data"], cell["shape"])
    elif isinstance(stored[0], pa.FixedShapeTensorType):
        assert list(expected.shape) in [kind.shape for kind in stored]
        cell = np.reshape(cell, expected.shape)
    elif isinstance(cell, np.ndarray):
        cell = [[list(line) for line in plane] for plane in cell]
    assert np.asarray(cell).tolist() == expected.tolist()


def element_type(kind: pa.DataType) -> pa.DataType:
    kind = getattr(kind, "storage_type", kind)
    if pa.types.is_struct(kind):
        return pa.uint8() if kind[0].name == "bytes" else element_type(kind[0].type)
    return element_type(kind.value_type) if kind.num_fields else kind


@pytest.mark.parametrize(
    "seed", range(FIRST, FIRST + CASES), ids=lambda seed: f"{seed}-{'page' if seed % 4 == 3 else 'command'}"
)
def test_the_writer_reads_the_export(driver, convert, tmp_path, record_property, seed):
    rng = np.random.default_rng(seed)
    writer = WRITERS[seed % len(WRITERS)]
    source = writer(rng, tmp_path)
    edit = random_edit(rng, source)
    flag, text, keep = random_rows(rng)
    drop = [pick(rng, *source.others)] if rng.random() < 0.2 else []
    container = pick(rng, source.formats[0], *source.formats)
    to_folder = source.path.is_dir() and rng.random() < 0.8
    key = pick(rng, *source.sets)
    chosen = [key]

    if seed % 4 == 3:
        fields = {"Format": container} | ({"Files": "folder" if to_folder else "file"} if source.path.is_dir() else {})
        fields |= {
            "rows": {"Rows": "typed", "Row numbers": text},
            "leave-out": {"Rows": "except", "Rows to leave out": text},
        }.get(flag, {})
        done = export_in_page(driver, source.path, [edit.saved()], fields, drop)
        output, said = done.path, done.warnings
        # The page's rows, and its one file, are those of the data set that it shows.
        named = re.search(r"--(?:dataset|rows|leave-out)[ =](\S+)", " ".join(done.args))
        chosen = [key_named(named[1], source)] if named else list(source.sets)
    else:
        output = tmp_path / ("out" if to_folder else f"out.{container}")
        args = [*edit.flags(), *(f"--drop={name}" for name in drop)] + ["--format", container] * to_folder
        name = "/".join(key) if writer.__name__ == "hub" else key[1]
        if len(source.sets) > 1 and not to_folder:
            args += ["--dataset", name]
        elif flag == "leave-out" or rng.random() < 0.5:
            text = f"{name}={text}" if len(source.sets) > 1 else text
        else:
            chosen = list(source.sets)
        printed = convert(source.path, output, *args, *([f"--{flag}={text}"] if flag else []))
        said = "\n".join(line for line in printed.splitlines() if line.startswith("Warning: "))

    excused = EXCUSES.get(writer.__name__, "\0") in said
    if seed % 4 == 3 and edit.type is None:
        assert not excused or "empty" in said, "The page chooses a type that loads"
    stored = stored_types(output)
    outcome = "loaded"
    for key in source.sets if to_folder else chosen:
        columns = source.sets[key]
        rows = list(range(len(columns["id"])))
        rows = keep(rows) if key in chosen else rows
        try:
            loaded = source.load(output, key, container == source.formats[0])
        except Exception:
            if not excused:
                raise
            outcome = "foretold"
            continue
        assert set(loaded) == set(columns) - set(drop)
        for name in set(loaded) - {"x"}:
            assert loaded[name] == [columns[name][row] for row in rows], name
        for cell, row in zip(loaded["x"], rows, strict=True):
            expected = None if columns["x"][row] is None else edit.apply(columns["x"][row], row)
            assert_cell(cell, expected, stored)
            assert expected is None or {element_type(kind) for kind in stored} == {pa.from_numpy_dtype(expected.dtype)}
    record_property("outcome", outcome)
    shutil.rmtree(tmp_path)
