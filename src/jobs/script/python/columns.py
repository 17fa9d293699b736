"""Applies the recipes to batches."""

import json
import zlib
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from .model import Batches, Column, Conversion, Names, Row, Step
from .read_cells import declared
from .values import moved_nulls


def after_step(row: np.ndarray, step: Step) -> np.ndarray:
    result = np.asarray(step.move(np.asarray(row)))
    nulls = moved_nulls(row, step.move) if np.ma.is_masked(row) else None
    with np.errstate(all="ignore"):
        if step.rescale:
            result = step.rescale(result)
        if step.cast:
            result = step.cast(result if nulls is None else np.where(nulls, np.zeros_like(result), result))
    return result if nulls is None else np.ma.array(result, mask=nulls)


def after_rules(row: np.ndarray | list[Row], number: int, column: Column) -> np.ndarray | list[Row]:
    checksum = (column.checksums or {}).get(number)
    if checksum is not None and zlib.crc32(np.asarray(row).tobytes()) != checksum:
        raise ValueError("It is not the row that the rules were made for; make the script again")
    for rule in column.rules:
        if not rule.picks(number):
            continue
        if isinstance(row, list):
            raise ValueError("The frames differ in shape, so no rule fits")
        row = after_step(row, rule.step)
    return row


def convert_row(row: np.ndarray | list[Row], column: Column) -> np.ndarray | list[Row]:
    """The recipe's result in physical order."""
    if isinstance(row, list):  # frames of unequal shape
        single = replace(column, shape=column.shape and [None, *column.shape[1:]])
        return [None if frame is None else convert_row(frame[np.newaxis], single)[0] for frame in row]
    result = after_step(row, column.recipe)
    if column.permutation:
        result = result.transpose(np.argsort(column.permutation))
    if column.dtype and result.dtype != column.dtype.replace("bfloat", "uint"):
        raise ValueError(f"It is {result.dtype}, but the column is {column.dtype}")
    if column.shape is not None and (
        result.ndim != len(column.shape)
        or any(size not in (None, found) for size, found in zip(column.shape, result.shape, strict=True))
    ):
        raise ValueError(f"Its shape is {list(result.shape)}, but the column's is {column.shape}")
    return result


def converted_rows(
    column: Column, fields: list[pa.Field], arrays: list[pa.Array], numbers: Sequence[int]
) -> list[Row | list[Row]]:
    """`fields` and `arrays` are the column and its siblings. An error names the row."""
    names = [field.name for field in fields]
    field, cells = fields[names.index(column.path[-1])], arrays[names.index(column.path[-1])]
    if column.shapes_in:
        cells = pa.StructArray.from_arrays([cells, arrays[names.index(column.shapes_in)]], ["data", "shape"])
    rows = []
    try:
        for row in column.read(cells, field) if numbers else ():
            rows.append(None if row is None else convert_row(after_rules(row, numbers[len(rows)], column), column))
    except (ValueError, IndexError, TypeError, OSError) as error:
        raise ValueError(f'Column "{".".join(column.path)}", row {numbers[len(rows)]}: {error}') from error
    return rows


def patched_cells(column: Column, field: pa.Field, cells: pa.Array, numbers: Sequence[int]) -> pa.Array:
    """The cells that no rule picks are not even decoded."""
    values = cells.to_pylist()
    for index, number in enumerate(numbers):
        if any(rule.picks(number) for rule in column.rules):
            [row] = converted_rows(column, [field], [cells.slice(index, 1)], [number])
            values[index] = column.repaint(values[index], row)
    return pa.array(values, cells.type)


def convert_fields(
    conversion: Conversion, parent: Names, source: pa.RecordBatch | pa.StructArray, numbers: Sequence[int]
) -> tuple[list[pa.Field], list[pa.Array]]:
    """The output's columns, or the children of one of its structs."""
    fields, arrays = (list(source.type), source.flatten()) if parent else (list(source.schema), source.columns)
    columns, adjust = {column.path: column for column in conversion.columns}, conversion.adjust_fields or {}
    for path in columns:
        if path[: len(parent)] == parent and path[len(parent)] not in [field.name for field in fields]:
            raise ValueError(f'There is no column "{".".join(path)}"')
    new_fields, new_arrays = [], []
    for index, (field, cells) in enumerate(zip(fields, arrays, strict=True)):
        path = (*parent, field.name)
        array = source.field(index) if parent else cells
        if path in conversion.drop:
            continue
        column = columns.get(path)
        if column and column.repaint:
            array = patched_cells(column, field, cells, numbers)
        elif column:
            array = column.write(converted_rows(column, fields, arrays, numbers), column)
            array = column.finish(array, cells) if column.finish else array
            own = {key: text for key, text in (field.metadata or {}).items() if not key.startswith(b"ARROW:extension:")}
            field = pa.field(field.name, array.type, field.nullable or bool(parent), own | (column.extension or {}))
        elif path in adjust:
            field = adjust[path](field)
        elif any(other[: len(path)] == path for other in (*columns, *conversion.drop, *adjust)):
            children, parts = convert_fields(conversion, path, cells, numbers)
            array = pa.StructArray.from_arrays(parts, fields=children, mask=array.is_null())
            field = pa.field(field.name, array.type, field.nullable, field.metadata)
        new_fields.append(field)
        new_arrays.append(array)
    return new_fields, new_arrays


def selected_batches(conversion: Conversion, sources: list[str]) -> Iterator[tuple[pa.RecordBatch, Sequence[int]]]:
    """The wanted rows of each batch, with their numbers."""
    rows, end = conversion.rows, conversion.first_row
    for index, source in enumerate(sources):
        first = end
        for batch in conversion.read(source, conversion.batch_rows):
            start, end = end, end + len(batch)
            numbers = range(start, end) if rows is None else rows[bisect_left(rows, start) : bisect_left(rows, end)]
            if len(numbers) == len(batch):
                yield batch, numbers
            elif numbers:
                yield pa.concat_batches([batch.slice(number - start, 1) for number in numbers]), numbers
            if rows is not None and (not rows or rows[-1] < end):
                return
        if conversion.shard_rows and end - first != conversion.shard_rows[index]:
            raise ValueError(f"{source} has other rows than those that this script names; make the script again")


def converted_batches(conversion: Conversion, sources: list[str]) -> Batches:
    schema = None
    for batch, numbers in selected_batches(conversion, sources):
        fields, arrays = convert_fields(conversion, (), batch, numbers)
        if schema is None:
            metadata = batch.schema.metadata or {}
            schema = pa.schema(fields, conversion.adjust_metadata(metadata) if conversion.adjust_metadata else metadata)
        if [field.name for field in fields] != schema.names:
            raise ValueError("The files differ in their columns, or in the order of them")
        yield pa.RecordBatch.from_arrays(arrays, schema=schema)


def in_specified_form(field: pa.Field) -> pa.Field:
    """Other spellings of the canonical metadata, such as arrow-rs's, are refused or misread by pyarrow."""
    old = json.loads(declared(field))
    old["permutation"] = old.get("permutation") or old.get("permutations")
    new = {"shape": old["shape"]} if "shape" in old else {}
    for key in ("permutation", "dim_names", "uniform_shape"):
        if any(item is not None for item in old.get(key) or ()):
            new[key] = old[key]
    text = json.dumps(new, separators=(",", ":"), ensure_ascii=False)
    return field.with_metadata(field.metadata | {b"ARROW:extension:metadata": text.encode()})
