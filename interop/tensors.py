"""Writes and reads tensor columns from their storage, since pyarrow's own conversion is wrong on some permutations."""

import math
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from oracle import Column


def fixed_array(column: Column) -> pa.ExtensionArray:
    shape = column.values.shape[1:]
    storage = pa.FixedSizeListArray.from_arrays(pa.array(column.values.reshape(-1)), math.prod(shape))
    tensor = pa.fixed_shape_tensor(storage.type.value_type, shape, column.names, column.permutation)
    return pa.ExtensionArray.from_storage(tensor, storage)


def variable_table(rows: list[np.ndarray | None], metadata: str, name: str = "x") -> pa.Table:
    """pyarrow has no Python class for this type, so it is given as field metadata."""
    first = next(row for row in rows if row is not None)
    data, shape = pa.list_(pa.from_numpy_dtype(first.dtype)), pa.list_(pa.int32(), first.ndim)
    extension = {"ARROW:extension:name": "arrow.variable_shape_tensor", "ARROW:extension:metadata": metadata}
    field = pa.field(name, pa.struct({"data": data, "shape": shape}), metadata=extension)
    cells = [None if row is None else {"data": row.ravel(), "shape": row.shape} for row in rows]
    return pa.table([pa.array(cells, field.type)], pa.schema([field]))


def write(table: pa.Table, path: Path, **options) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".parquet":
        pq.write_table(table, path, **options)
    else:
        with (pa.ipc.new_stream if path.suffix == ".arrows" else pa.ipc.new_file)(path, table.schema) as writer:
            writer.write_table(table, **options)
    return path


def read(path: Path) -> pa.Table:
    if path.suffix == ".parquet":
        table = pq.read_table(path)
    else:
        table = (pa.ipc.open_stream if path.suffix == ".arrows" else pa.ipc.open_file)(path).read_all()
    table.validate(full=True)
    return table


def read_fixed(path: Path, name: str = "x") -> Column:
    array = read(path)[name].combine_chunks()
    values = array.storage.flatten().to_numpy(zero_copy_only=False).reshape(len(array), *array.type.shape)
    return Column(values, array.type.dim_names, array.type.permutation)


def read_variable(path: Path, name: str = "x") -> list[np.ndarray | None]:
    cells = read(path)[name].combine_chunks().storage
    return [cell["data"].values.to_numpy().reshape(cell["shape"].as_py()) if cell.is_valid else None for cell in cells]


def assert_same_bits(actual: np.ndarray, expected: np.ndarray) -> None:
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    assert actual.tobytes() == expected.tobytes()
