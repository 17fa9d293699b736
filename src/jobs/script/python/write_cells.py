"""Rows in physical order as the storage of each output type."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pyarrow as pa

from .model import Column, Row


def element_field(dtype: str) -> pa.Field:
    if dtype != "bfloat16":
        return pa.field("item", pa.from_numpy_dtype(dtype))
    extension = {"ARROW:extension:name": "lance.bfloat16", "ARROW:extension:metadata": ""}
    return pa.field("item", pa.binary(2), metadata=extension)


def arrow_elements(rows: list[np.ndarray], dtype: str) -> pa.Array:
    kind = element_field(dtype).type
    if not rows:
        return pa.array([], kind)
    values = np.concatenate([np.asarray(row).ravel() for row in rows])
    has_nulls = any(np.ma.is_masked(row) for row in rows)
    nulls = np.concatenate([np.ma.getmaskarray(row).ravel() for row in rows]) if has_nulls else None
    return pa.array(values, mask=nulls).view(kind)


def null_rows(rows: list[Row]) -> pa.Array:
    return pa.array([row is None for row in rows], pa.bool_())


def lists_of(items: pa.Array, item: pa.Field, lengths: list[int], nulls: pa.Array | None = None) -> pa.Array:
    offsets = pa.array(np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)]), pa.int32())
    return pa.ListArray.from_arrays(offsets, items, pa.list_(item), mask=nulls)


def write_fixed(rows: list[Row], column: Column) -> pa.Array:
    size = math.prod(column.shape)
    blank = np.zeros(size, column.dtype.replace("bfloat", "uint"))
    values = arrow_elements([blank if row is None else row for row in rows], column.dtype)
    valid = pa.array([row is not None for row in rows], pa.bool_()).buffers()[1]
    return pa.Array.from_buffers(pa.list_(element_field(column.dtype), size), len(rows), [valid], children=[values])


def write_variable(rows: list[Row], column: Column) -> pa.Array:
    rank = len(column.shape)
    values = arrow_elements([row for row in rows if row is not None], column.dtype)
    data = lists_of(values, element_field(column.dtype), [0 if row is None else row.size for row in rows])
    shapes = pa.array([[0] * rank if row is None else row.shape for row in rows], pa.list_(pa.int32(), rank))
    return pa.StructArray.from_arrays([data, shapes], ["data", "shape"], mask=null_rows(rows))


def write_lists(rows: list[Row], column: Column) -> pa.Array:
    present = [row for row in rows if row is not None]
    items, item = arrow_elements(present, column.dtype), element_field(column.dtype)
    for dim in range(len(column.shape) - 1, 0, -1):
        counts = np.array([math.prod(row.shape[:dim]) for row in present], np.int64)
        items = lists_of(items, item, np.repeat([row.shape[dim] for row in present], counts))
        item = pa.field("item", items.type)
    return lists_of(items, item, [0 if row is None else len(row) for row in rows], null_rows(rows))


def write_frames(
    rows: list[Row | list[Row]],
    column: Column,
    write: Callable[[list[Row], Column], pa.Array],
    extension: dict[bytes, bytes] | None = None,
) -> pa.Array:
    """A list of tensors in each row. A frame whose elements are all null was a null frame."""
    frames = [frame for row in rows if row is not None for frame in row]
    frames = [None if np.ma.is_masked(frame) and np.ma.getmask(frame).all() else frame for frame in frames]
    items = write(frames, replace(column, shape=column.shape and column.shape[1:]))
    lengths = [0 if row is None else len(row) for row in rows]
    return lists_of(items, pa.field("item", items.type, metadata=extension), lengths, null_rows(rows))
