"""Converted batches as each container."""

from collections.abc import Callable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from .columns import converted_batches, converted_rows, selected_batches
from .model import Batches, Conversion


def without_viewed_dictionaries(batch: pa.RecordBatch) -> pa.RecordBatch:
    """pyarrow cannot write polars' categoricals, whose entries are string views, to Parquet."""
    for index, (field, array) in enumerate(zip(batch.schema, batch.columns, strict=True)):
        if pa.types.is_dictionary(field.type) and field.type.value_type == pa.string_view():
            entries = array.dictionary.cast(pa.string())
            array = pa.DictionaryArray.from_arrays(array.indices, entries, ordered=field.type.ordered)
            batch = batch.set_column(index, field.with_type(array.type), array)
    return batch


def with_few_enough_categories(batches: Batches) -> Batches:
    """Readers join a Parquet column's dictionaries, and fail if its indices cannot count all the entries."""
    seen: dict[int, set] = {}
    for batch in batches:
        for index, field in enumerate(batch.schema):
            if pa.types.is_dictionary(field.type) and field.type.bit_width < 32:
                seen.setdefault(index, set()).update(batch.column(index).dictionary.to_pylist())
                bits = field.type.bit_width - pa.types.is_signed_integer(field.type.index_type)
                if len(seen[index]) > 2**bits:
                    raise ValueError(
                        f'"{field.name}" has too many categories for its indices; convert without a script'
                    )
        yield batch


def write_parquet(
    sink: pa.NativeFile, conversion: Conversion, sources: list[str], codec: str, int96: bool = False
) -> None:
    batches = map(without_viewed_dictionaries, with_few_enough_categories(converted_batches(conversion, sources)))
    options = {"compression": codec, "write_page_index": True, "use_deprecated_int96_timestamps": int96}
    with pq.ParquetWriter(sink, next(batches).schema, **options) as writer:
        group, size = [], 0
        for batch in filter(len, batches):
            group.append(batch)
            size += batch.nbytes
            if size >= 2**24:
                writer.write_table(pa.Table.from_batches(group))
                group, size = [], 0
        if group:
            writer.write_table(pa.Table.from_batches(group))


def write_ipc(
    sink: pa.NativeFile,
    conversion: Conversion,
    sources: list[str],
    new: Callable[..., pa.ipc.RecordBatchStreamWriter],
    codec: str | None,
    prepare: Callable[[Batches], Batches] = iter,
) -> None:
    batches = converted_batches(conversion, sources)
    options = pa.ipc.IpcWriteOptions(compression=codec, emit_dictionary_deltas=prepare is not iter)
    with new(sink, next(batches).schema, options=options) as writer:
        for batch in prepare(filter(len, batches)):
            writer.write_batch(batch)


def with_growing_dictionaries(batches: Batches) -> Batches:
    """An IPC file can extend a dictionary but not replace it, so each batch is recoded after the one before."""

    def recoded(before: pa.Array, array: pa.Array) -> pa.Array:
        return pa.chunked_array([before.slice(0, 1), array]).unify_dictionaries().chunk(1)

    last = None
    for batch in batches:
        if last is not None:
            batch = pa.RecordBatch.from_arrays(list(map(recoded, last.columns, batch.columns)), schema=batch.schema)
        yield (last := batch)


def write_npy(sink: pa.NativeFile, conversion: Conversion, sources: list[str], stack: bool = True) -> None:
    """The header holds the number of rows, so the input is read twice."""
    [column] = conversion.columns

    def rows() -> Iterator[np.ndarray]:
        for batch, numbers in selected_batches(conversion, sources):
            fields, arrays = list(batch.schema), batch.columns
            for name in column.path[:-1]:
                struct = arrays[[field.name for field in fields].index(name)]
                fields, arrays = list(struct.type), struct.flatten()
            for number, row in zip(numbers, converted_rows(column, fields, arrays, numbers), strict=True):
                if row is None or np.ma.is_masked(row):
                    raise ValueError(f"Row {number}: a .npy file cannot hold null rows or elements")
                yield np.asarray(row)

    count = sum(len(numbers) for _, numbers in selected_batches(conversion, sources))
    shape = next(rows()).shape if count else tuple(size or 0 for size in column.shape)
    descr = "<V2" if column.dtype == "bfloat16" else np.dtype(column.dtype).str
    header = {"descr": descr, "fortran_order": False, "shape": (count, *shape) if stack else shape}
    np.lib.format.write_array_header_1_0(sink, header)
    for row in rows():
        if row.shape != shape:
            raise ValueError(f"A .npy file holds rows of one shape, not {shape} and {row.shape}")
        sink.write(row.tobytes())
