"""The cells of each encoding as numpy arrays in logical order."""

import io
import json
import pickletools
from collections.abc import Callable, Iterator

import numpy as np
import pyarrow as pa

from .model import Row


def numpy_elements(values: pa.Array) -> np.ndarray:
    """bfloat16, which numpy lacks, is held as its bits in uint16."""
    if pa.types.is_fixed_size_binary(values.type):
        values = values.view(pa.uint16())
    if not values.null_count:
        return values.to_numpy(zero_copy_only=False)
    present = values.is_valid().to_numpy(zero_copy_only=False)
    known = values.drop_null().to_numpy(zero_copy_only=False)
    filled = np.zeros(len(values), known.dtype)
    filled[present] = known
    return np.ma.array(filled, mask=~present)


def flat_rows(lists: pa.Array) -> Iterator[Row]:
    values, end = numpy_elements(lists.flatten()), 0
    for length in lists.value_lengths().to_pylist():
        start, end = end, end + (length or 0)
        yield None if length is None else values[start:end]


def shaped(flat: np.ndarray, shape: list[int] | None) -> np.ndarray:
    if shape is None or any(size is None or size < 0 for size in shape):
        raise ValueError(f"The row has values, but its shape is {shape}")
    return flat.reshape(shape)


def read_one_shape(cells: pa.Array, shape: list[int]) -> Iterator[Row]:
    return (None if row is None else shaped(row, shape) for row in flat_rows(cells))


def read_data_and_shape(cells: pa.StructArray, field: pa.Field) -> Iterator[Row]:
    parts = dict(zip(cells.type.names, cells.flatten(), strict=True))
    for row, shape in zip(flat_rows(parts["data"]), parts["shape"].to_pylist(), strict=True):
        yield None if row is None else shaped(row, shape)


def declared(field: pa.Field) -> bytes:
    return (field.metadata or {}).get(b"ARROW:extension:metadata") or b"{}"


def in_logical_order(rows: Iterator[Row], field: pa.Field, permutation: list[int] | None) -> Iterator[Row]:
    keys = json.loads(declared(field))
    found = keys.get("permutation") or keys.get("permutations") or []
    if found != (permutation or sorted(found)):
        raise ValueError(f"The permutation is {found}, but the recipe was written for {permutation}")
    return (row.transpose(permutation) if permutation and row is not None else row for row in rows)


def read_fixed(cells: pa.Array, field: pa.Field, permutation: list[int] | None = None) -> Iterator[Row]:
    return in_logical_order(read_one_shape(cells, json.loads(declared(field))["shape"]), field, permutation)


def read_variable(cells: pa.Array, field: pa.Field, permutation: list[int] | None = None) -> Iterator[Row]:
    return in_logical_order(read_data_and_shape(cells, field), field, permutation)


def read_ray(cells: pa.Array, field: pa.Field) -> Iterator[Row]:
    text = declared(field)
    if not text.startswith(b"\x80"):
        return read_one_shape(cells, json.loads(text))
    # Some releases pickle the shape. `genops` only lists the opcodes; nothing is run.
    return read_one_shape(cells, [size for op, size, _ in pickletools.genops(text) if op.name.startswith("BININT")])


def read_daft_fixed(cells: pa.Array, field: pa.Field) -> Iterator[Row]:
    keys = json.loads(declared(field))
    [(kind, (mode, *sizes))] = keys.get("datatype", keys).items()
    if kind == "FixedShapeImage":
        sizes.append(len(mode.rstrip("1632F")))  # a letter for each channel, then perhaps a depth
    return read_one_shape(cells, sizes[0] if kind == "FixedShapeTensor" else sizes)


def read_daft_image(cells: pa.StructArray, field: pa.Field) -> Iterator[Row]:
    parts = dict(zip(cells.type.names, cells.flatten(), strict=True))
    sizes = [parts[name].to_pylist() for name in ("height", "width", "channel")]
    for row, *shape in zip(flat_rows(parts["data"]), *sizes, strict=True):
        yield None if row is None else shaped(row, shape)


def read_list(cells: pa.Array, field: pa.Field) -> Iterator[Row]:
    return flat_rows(cells)


def read_nested(cells: pa.Array, field: pa.Field, sizes: list[int | None]) -> Iterator[Row]:
    """`sizes` are those that the type declares, for where there is no list to measure."""
    for index, is_valid in enumerate(cells.is_valid().to_pylist()):
        if not is_valid:
            yield None
            continue
        items, shape, present = cells.slice(index, 1), [], np.ones(1, bool)
        for size in sizes:
            if items.null_count:
                present[present.copy()] = items.is_valid().to_numpy(zero_copy_only=False)
            lengths = items.value_lengths().drop_null().unique().to_pylist()
            if len(lengths) > 1:
                raise ValueError(f"The row is ragged: its lists along dimension {len(shape)} have lengths {lengths}")
            shape.append(lengths[0] if lengths else size or 0)
            items, present = items.flatten(), present.repeat(shape[-1])
        row = numpy_elements(items)
        if len(row) < len(present):
            row, known = np.ma.array(np.zeros(len(present), row.dtype), mask=True), row
            row[present] = known
        yield row.reshape(shape)


def read_bytes(cells: pa.Array, field: pa.Field) -> Iterator[Row]:
    return (None if cell is None else np.frombuffer(cell, np.uint8) for cell in cells.to_pylist())


def read_npy_cells(cells: pa.Array, field: pa.Field) -> Iterator[Row]:
    for cell in cells.to_pylist():
        row = None if cell is None else np.load(io.BytesIO(cell), allow_pickle=False)
        row = row.view("<u2") if row is not None and row.dtype == "V2" else row  # bfloat16
        yield None if row is None else row.astype(row.dtype.newbyteorder("="))


def read_frames(
    cells: pa.Array,
    field: pa.Field,
    read: Callable[[pa.Array, pa.Field], Iterator[Row]],
    sizes: list[int],
    dtype: str,
) -> Iterator[Row | list[Row]]:
    """A list of tensors is one with a dimension in front, unless their shapes differ. `sizes` is for an empty list."""
    for cell in cells:
        frames = list(read(cell.values, field.type.value_field)) if cell.is_valid else []
        present = [frame for frame in frames if frame is not None]
        if not cell.is_valid:
            yield None
        elif not present:
            yield np.ma.array(np.zeros((len(frames), *sizes), dtype), mask=True)
        elif any(isinstance(frame, list) or frame.dtype != present[0].dtype for frame in present):
            raise ValueError("The frames differ in element type or inner shape, so they have no one shape")
        elif any(frame.shape != present[0].shape for frame in present):
            yield frames
        else:
            gap = np.ma.array(np.zeros_like(present[0]), mask=True)
            yield np.ma.stack([gap if frame is None else frame for frame in frames]).view(gap.dtype.str)


def read_equal_frames(
    cells: pa.Array, field: pa.Field, read: Callable[[pa.Array, pa.Field], Iterator[Row | list[Row]]]
) -> Iterator[Row]:
    for row in read(cells, field):
        if isinstance(row, list):
            raise ValueError("The frames differ in shape, so they can only stay a list, with its order unchanged")
        yield row
