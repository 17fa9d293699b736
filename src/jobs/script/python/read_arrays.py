"""Array files as batches with a fixed-shape tensor column for each array."""

import json
import math
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np
import pyarrow as pa

from .files import open_input
from .model import Batches
from .write_cells import arrow_elements, element_field


@dataclass
class Stored:
    """One array of a file. `read` gives so many of its next bytes."""

    read: Callable[[int], bytes]
    shape: tuple[int, ...]
    fortran: bool
    dtype: np.dtype
    is_bfloat16: bool = False


def stored_npy(file: BinaryIO) -> Stored:
    is_first_version = np.lib.format.read_magic(file) == (1, 0)
    header = np.lib.format.read_array_header_1_0 if is_first_version else np.lib.format.read_array_header_2_0
    shape, fortran, dtype = header(file)
    is_bfloat16 = dtype == "V2"  # as numpy saves ml_dtypes' type
    return Stored(file.read, shape, fortran, np.dtype("<u2") if is_bfloat16 else dtype, is_bfloat16)


def open_npy(file: pa.NativeFile, names: list[str]) -> tuple[list[Stored], dict]:
    return [stored_npy(file)], {}


def open_npz(file: pa.NativeFile, names: list[str]) -> tuple[list[Stored], dict]:
    archive = zipfile.ZipFile(file)
    return [stored_npy(archive.open(f"{name}.npy")) for name in names], {}


def open_raw(file: pa.NativeFile, names: list[str]) -> tuple[list[Stored], dict]:
    return [Stored(file.read, (file.size(),), False, np.dtype("uint8"))], {}


def open_safetensors(file: pa.NativeFile, names: list[str]) -> tuple[list[Stored], dict]:
    size = int.from_bytes(file.read(8), "little")
    header = json.loads(file.read(size))

    def stored(entry: dict) -> Stored:
        (start, end), kind = entry["data_offsets"], entry["dtype"]
        dtype = np.dtype({"BOOL": "?", "BF16": "<u2"}.get(kind) or f"<{kind[0].lower()}{int(kind[1:]) // 8}")
        stream = file.get_stream(8 + size + start, end - start)
        return Stored(stream.read, tuple(entry["shape"]), False, dtype, kind == "BF16")

    return [stored(header[name]) for name in names], header.get("__metadata__") or {}


def read_arrays(
    path: str,
    batch_rows: int,
    container: Callable[[pa.NativeFile, list[str]], tuple[list[Stored], dict]],
    names: list[str],
    rows_axis: bool = False,
    plain: tuple[str, ...] = (),
    row_major: bool = False,
) -> Batches:
    """With `rows_axis` the first dimension is the rows. The arrays in `plain`, such as labels, are no tensors."""

    def read_next(array: Stored, shape: tuple[int, ...]) -> np.ndarray:
        values = np.frombuffer(array.read(math.prod(shape) * array.dtype.itemsize), array.dtype)
        return values.reshape(shape, order="F" if array.fortran else "C")

    def arrow_column(name: str, array: Stored, rows: np.ndarray) -> tuple[pa.Field, pa.Array]:
        rows, declared = rows.astype(rows.dtype.newbyteorder("="), copy=False), {}
        if rows.dtype.kind in "SU":
            cells = pa.array(rows.ravel().tolist(), pa.string() if rows.dtype.kind == "U" else pa.binary())
            item = pa.field("item", cells.type)
        else:
            if array.fortran and rows.ndim > 2 and not row_major:
                declared = {"permutation": list(range(rows.ndim - 1))[::-1]}
                rows = rows.transpose(0, *range(rows.ndim - 1, 0, -1))
            dtype = "bfloat16" if array.is_bfloat16 else rows.dtype.name
            cells, item = arrow_elements([rows], dtype), element_field(dtype)
        if name in plain:
            return item.with_name(name).with_nullable(False), cells
        kind = pa.list_(item, math.prod(rows.shape[1:]))
        extension = {
            "ARROW:extension:name": "arrow.fixed_shape_tensor",
            "ARROW:extension:metadata": json.dumps({"shape": rows.shape[1:], **declared}, separators=(",", ":")),
        }
        field = pa.field(name, kind, False, None if rows.dtype.kind in "SU" else extension)
        return field, pa.Array.from_buffers(kind, len(rows), [None], children=[cells])

    with open_input(path) as file:
        arrays, metadata = container(file, names)
        counts = {array.shape[0] if rows_axis else 1 for array in arrays}
        if len(counts) > 1:
            raise ValueError("The arrays differ in their first dimension")
        total = counts.pop()
        # In Fortran order a row is spread over the whole array.
        whole = [read_next(array, array.shape) if array.fortran or not rows_axis else None for array in arrays]
        for start, count in [(0, 0), *((row, min(batch_rows, total - row)) for row in range(0, total, batch_rows))]:
            columns = []
            for name, array, loaded in zip(names, arrays, whole, strict=True):
                if loaded is None:
                    rows = read_next(array, (count, *array.shape[1:]))
                else:
                    rows = (loaded if rows_axis else loaded[np.newaxis])[start : start + count]
                columns.append(arrow_column(name, array, rows))
            fields, cells = zip(*columns, strict=True)
            yield pa.RecordBatch.from_arrays(list(cells), schema=pa.schema(fields, metadata))
