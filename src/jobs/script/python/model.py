"""What a script is told about its conversion."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

Names = tuple[str, ...]  # a top-level column, then a child at each struct below it
Row = np.ndarray | None  # masked where elements are null
Batches = Iterator[pa.RecordBatch]  # the first is empty, so that even a file with no rows has a schema


@dataclass
class Step:
    """A recipe: from a row in logical order to another."""

    move: Callable[[np.ndarray], np.ndarray]
    rescale: Callable[[np.ndarray], np.ndarray] | None = None
    cast: Callable[[np.ndarray], np.ndarray] | None = None


@dataclass
class Rule:
    step: Step
    bounds: Sequence[int] | None = None  # the start and end of each run of its rows; None for all

    def picks(self, number: int) -> bool:
        return self.bounds is None or bisect_right(self.bounds, number) % 2 == 1


@dataclass
class Column:
    """One converted column. `dtype`, `shape` and `permutation` are those written; a size that varies is None."""

    path: Names
    read: Callable[[pa.Array, pa.Field], Iterator[Row]]
    recipe: Step
    write: Callable[[list[Row], "Column"], pa.Array]
    dtype: str | None
    shape: list[int | None] | None
    permutation: list[int] | None = None
    extension: dict[bytes, bytes] | None = None
    rules: Sequence[Rule] = ()
    checksums: dict[int, int] | None = None  # the CRC-32 of a few rows, which tells this data from other data
    repaint: Callable[[object, Row], object] | None = None  # where only the cells that a rule picks are made anew
    shapes_in: str | None = None  # the column beside it that holds its shapes
    finish: Callable[[pa.Array, pa.Array], pa.Array] | None = None


@dataclass
class Conversion:
    read: Callable[[str, int], Batches]
    write: Callable[[pa.NativeFile, "Conversion", list[str]], None]
    batch_rows: int
    columns: Sequence[Column] = ()
    drop: Sequence[Names] = ()
    rows: Sequence[int] | None = None
    shards: Sequence[str] = ()  # where the input is a folder
    shard_rows: Sequence[int] = ()  # where rows are known by number: how many each file has
    first_row: int = 0
    suffix: str | None = None  # for shards that change their container
    adjust_fields: dict[Names, Callable[[pa.Field], pa.Field]] | None = None
    adjust_metadata: Callable[[dict[bytes, bytes]], dict[bytes, bytes]] | None = None


@dataclass
class Task:
    """Writes one file."""

    output: str
    write: Callable[[pa.NativeFile], None]
    is_shard: bool = True
