"""Seeded random rules and value edits, with numpy's result for each."""

import operator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
from oracle import Column, joined, per_row_transpose
from tensors import fixed_array, write

ROWS, SHARDS, SIDE = 12, 3, 4
DTYPES = "uint8 float32 int16 float16 float64 int64".split()
COMPARISONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@dataclass
class Case:
    source: Column
    sites: np.ndarray
    flags: list[str]
    expected: np.ndarray

    def write(self, folder: Path) -> list[Path]:
        table, size = pa.table({"site": self.sites, "x": fixed_array(self.source)}), ROWS // SHARDS
        return [
            write(table.slice(n * size, size), folder / f"part-{n}.parquet", row_group_size=3) for n in range(SHARDS)
        ]


def random_selector(rng: np.random.Generator, sites: np.ndarray, flags: list[str]) -> np.ndarray:
    """Never every row, so that the column keeps its names."""
    while True:
        own, picked, kinds = [], np.ones(ROWS, bool), rng.random(3) < 0.45
        if kinds[0]:
            row, start, step = int(rng.integers(-ROWS, ROWS)), int(rng.integers(ROWS)), int(rng.integers(1, 4))
            own.append(f"--at={row},{start}:{start + 6}:{step}")
            picked &= np.isin(np.arange(ROWS), [row % ROWS, *range(start, start + 6, step)])
        if kinds[1]:
            sign, value = rng.choice(list(COMPARISONS)), rng.integers(4)
            own += ["--where", f"site{sign}{value}"]
            picked &= COMPARISONS[sign](sites, value)
        if kinds[2]:
            shards = rng.integers(SHARDS, size=2)
            own += ["--in", f"part-[{shards[0]}{shards[1]}].*"]
            picked &= np.isin(np.arange(ROWS) // (ROWS // SHARDS), shards)
        if not picked.all():
            flags += own
            return picked


def edit_values(rng: np.random.Generator, rows: np.ndarray, channel: int, cast: str | None, flags: list[str]):
    """With a scale and shift small enough that five of them keep every value within a byte."""
    result, shape = rows.astype("f8"), [-1 if dim == channel else 1 for dim in range(rows.ndim)]
    above, below = rng.integers(1, 4, rng.choice([1, 3])), rng.choice([3, 7, 255])
    flags += ["--scale", joined(f"{number}/{below}" for number in above)]
    result = result * (above / below).reshape(shape)
    if rng.random() < 0.6:
        shift = rng.integers(1, 9, rng.choice([1, 3])) / rng.choice([2, 10])
        flags += ["--shift", str(shift.tolist())]
        result = result + shift.reshape(shape)
    if rng.random() < 0.4:
        flags.append("--round")
        result = np.rint(result)
    flags += ["--cast", cast] if cast else []
    return result.astype(cast or (rows.dtype if rows.dtype.kind == "f" else "f4"))


def random_rule(rng: np.random.Generator, rows: np.ndarray, flags: list[str]) -> np.ndarray:
    """A recipe that leaves H x W x C rows their shape and dtype."""
    if rng.random() < 0.4:
        flags += ["--take", "W=2:,0,1:2"]
        rows = rows[:, :, [*range(2, SIDE), 0, 1]]
    dim = int(rng.integers(3))
    flags += ["--flip", "HWC"[dim]]
    rows = np.flip(rows, dim + 1)
    if rng.random() < 0.4:
        flags += ["--to", "WHC"]
        rows = rows.swapaxes(1, 2)
    if rng.random() < 0.6:
        rows = edit_values(rng, rows, 3, None if rows.dtype.kind == "f" else rows.dtype.name, flags)
    return rows


def random_rules(seed: int) -> Case:
    rng = np.random.default_rng(seed)
    rows = rng.uniform(0, 200, (ROWS, SIDE, SIDE, 3)).astype(DTYPES[seed // 2 % len(DTYPES)])
    order = rng.permutation(3).tolist()
    stored = per_row_transpose(rows, np.argsort(order).tolist()).copy()
    source = Column(stored, ["HWC"[dim] for dim in np.argsort(order)], order)
    sites, flags = rng.integers(4, size=ROWS), []
    for _ in range(rng.integers(1, 5)):
        flags += ["--column", "x"]
        picked = random_selector(rng, sites, flags)
        rows[picked] = random_rule(rng, rows[picked], flags)
    if rng.random() < 0.7:
        flags += ["--column", "x"]
        channel = 3
        if rng.random() < 0.6:
            flags += ["--to", "CHW"]
            rows, channel = rows.transpose(0, 3, 1, 2), 1
        rows = edit_values(rng, rows, channel, rng.choice([None, "float16", "uint16", "float64"]), flags)
    return Case(source, sites, flags, rows)
