"""Parquet and Arrow IPC files as batches."""

import base64

import pyarrow as pa
import pyarrow.parquet as pq

from .files import open_input
from .model import Batches


def empty_batch(schema: pa.Schema) -> pa.RecordBatch:
    return pa.RecordBatch.from_arrays([pa.nulls(0, field.type) for field in schema], schema=schema)


def read_ipc(path: str, batch_rows: int) -> Batches:
    # Mapped, since one stored batch may be larger than memory.
    with open_input(path, mapped=True) as file:
        is_stream = file.read(6) != b"ARROW1"
        file.seek(0)
        reader = pa.ipc.open_stream(file) if is_stream else pa.ipc.open_file(file)
        yield empty_batch(reader.schema)
        for batch in reader if is_stream else map(reader.get_batch, range(reader.num_record_batches)):
            for start in range(0, len(batch), batch_rows):
                yield batch.slice(start, batch_rows)


def read_parquet(path: str, batch_rows: int, int96_unit: str = "ns") -> Batches:
    with open_input(path) as file:
        options = {
            "buffer_size": 2**20,
            "pre_buffer": False,
            "coerce_int96_timestamp_unit": int96_unit,
            "page_checksum_verification": True,
        }
        original = pq.ParquetFile(file, **options)
        schema, stored = original.schema_arrow, stored_schema(original.metadata)
        # pyarrow gives every dictionary of text the values `string`, whatever was written.
        for index, (field, written) in enumerate(zip(schema, stored or (), strict=False)):
            if field.name == written.name and all(map(pa.types.is_dictionary, (field.type, written.type))):
                schema = schema.set(index, field.with_type(written.type))
        yield empty_batch(schema)
        reader = pq.ParquetFile(file, metadata=relaxed_footer(file, original.metadata), **options)
        for group in range(reader.num_row_groups):
            for batch in reader.iter_batches(batch_rows, [group]):
                yield pa.RecordBatch.from_arrays(batch.columns, schema=schema)


def stored_schema(metadata: pq.FileMetaData) -> pa.Schema | None:
    text = (metadata.metadata or {}).get(b"ARROW:schema")
    return pa.ipc.read_schema(pa.py_buffer(base64.b64decode(text))) if text else None


def relaxed_footer(file: pa.NativeFile, metadata: pq.FileMetaData) -> pq.FileMetaData:
    """pyarrow cannot read a null fixed-size list from Parquet, so it is shown a footer that declares plain lists."""

    def relaxed(field: pa.Field) -> pa.Field:
        if pa.types.is_struct(field.type):
            return field.with_type(pa.struct([relaxed(child) for child in field.type]))
        if pa.types.is_fixed_size_list(field.type) or pa.types.is_list(field.type):
            return field.with_type(pa.list_(relaxed(field.type.value_field)))
        if pa.types.is_large_list(field.type):
            return field.with_type(pa.large_list(relaxed(field.type.value_field)))
        return field

    def thrift_string(text: bytes) -> bytes:
        digits = [len(text) >> shift & 127 for shift in range(0, len(text).bit_length(), 7)]
        return bytes([digit | 128 for digit in digits[:-1]] + digits[-1:]) + text

    schema = stored_schema(metadata)
    if schema is None:
        return metadata
    stored = metadata.metadata[b"ARROW:schema"]
    plain = base64.b64encode(pa.schema([relaxed(field) for field in schema]).serialize())
    size = int.from_bytes(file.read_at(4, file.size() - 8), "little")
    footer = file.read_at(size, file.size() - 8 - size).replace(thrift_string(stored), thrift_string(plain))
    return pq.read_metadata(pa.BufferReader(b"PAR1" + footer + len(footer).to_bytes(4, "little") + b"PAR1"))
