"""Write files of awkward proportions, each as pyarrow writes it by default: python bench/scale_make.py FOLDER NAME...

A name is KIND-COUNT.SUFFIX, such as groups-20000.parquet. Files that exist are kept.
"""

import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from skimage import data

MIB = 2**20
SHORT_ROWS = 200_000
ROWS_IN_PART = 10
rng = np.random.default_rng(0)


def tensors(values: np.ndarray, names: str) -> pa.Array:
    kind = pa.fixed_shape_tensor(pa.from_numpy_dtype(values.dtype), values.shape[1:], list(names))
    return kind.wrap_array(pa.FixedSizeListArray.from_arrays(values.ravel(), values[0].size))


def small(rows: int) -> pa.Table:
    return pa.table({"label": rng.integers(10, size=rows), "x": tensors(rng.random((rows, 4, 6), np.float32), "HW")})


def uneven_offsets(long_rows: int) -> np.ndarray:
    return np.cumsum([0] + [4] * SHORT_ROWS + [MIB] * long_rows, dtype=np.int32)


def uneven(long_rows: int) -> pa.Table:
    offsets = uneven_offsets(long_rows)
    return pa.table({"x": pa.ListArray.from_arrays(offsets, rng.integers(256, size=offsets[-1], dtype=np.uint8))})


def strings(long_rows: int) -> pa.Table:
    offsets = uneven_offsets(long_rows)
    letters = rng.integers(ord("a"), ord("z") + 1, offsets[-1], np.uint8)
    text = pa.StringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(letters))
    return small(len(text)).append_column("text", text)


def columns(count: int) -> pa.Table:
    offsets = np.arange(0, 801, 8, dtype=np.int32)
    return pa.table({f"x{n}": pa.ListArray.from_arrays(offsets, rng.random(800, np.float32)) for n in range(count)})


def one_row(megabytes: int) -> pa.Table:
    return pa.table({"x": tensors(rng.random((1, megabytes, 500, 500), np.float32), "DHW")})


def digits(rows: int) -> pa.Table:
    grey = data.camera()
    windows = np.lib.stride_tricks.sliding_window_view(grey, (28, 28))
    tiles = windows[*rng.integers(len(windows), size=(2, rows))] ^ rng.integers(4, size=(rows, 28, 28), dtype=np.uint8)
    return pa.table({"label": rng.integers(10, size=rows), "x": tensors(tiles, "HW")})


TABLES: dict[str, Callable[[int], pa.Table]] = {
    "uneven": uneven,
    "strings": strings,
    "groups": lambda count: small(count * ROWS_IN_PART),
    "shards": lambda count: small(count * ROWS_IN_PART),
    "columns": columns,
    "row": one_row,
    "digits": digits,
}


def write(kind: str, count: int, path: Path) -> None:
    table = TABLES[kind](count)
    if kind == "shards":
        path.mkdir(exist_ok=True)
        for n in range(count):
            pq.write_table(table.slice(n * ROWS_IN_PART, ROWS_IN_PART), path / f"train-{n:05}-of-{count:05}.parquet")
    elif path.suffix == ".parquet":
        pq.write_table(table, path, ROWS_IN_PART if kind == "groups" else None)
    else:
        with pa.ipc.new_file(path, table.schema) as writer:
            writer.write_table(table)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for path in (folder / name for name in sys.argv[2:]):
        if not path.exists():
            kind, count = path.stem.split("-")
            partial = path.with_name(f"partial-{path.name}")
            write(kind, int(count), partial)
            partial.rename(path)
