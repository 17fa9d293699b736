"""Files of many batches. Each batch is converted in the memory of an earlier one, so nothing may leak between them."""

import duckdb
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from tensors import assert_same_bits, read, read_variable, variable_table

ROWS = 1500
IPC = {"plain": None, "lz4": "lz4", "zstd": "zstd"}
PARQUET = {
    "snappy": {},
    "uncompressed": {"compression": "none", "use_dictionary": False},
    "small-pages": {"compression": "zstd", "data_page_size": 20_000, "data_page_version": "2.0"},
    "large-pages": {"data_page_size": 2**23, "use_dictionary": False, "row_group_size": 700},
}


@pytest.fixture(scope="module")
def data():
    rng = np.random.default_rng(0)
    rows = [rng.random((*shape, 3), np.float32) for shape in rng.integers(30, 60, (ROWS, 2))]
    blobs = [None if at % 7 == 0 else rng.bytes(rng.integers(8000)) for at in range(ROWS)]
    others = {
        "blob": pa.array(blobs),
        "flags": pa.array(list(rng.random((ROWS, 300)) < 0.5)),
        "words": pa.array([f"{at} " * 900 for at in range(ROWS)]).dictionary_encode(),
    }
    table = variable_table(rows, '{"dim_names":["H","W","C"]}')
    for name, column in others.items():
        table = table.append_column(name, column)
    return rows, table


@pytest.mark.parametrize("kind", [*IPC, *PARQUET])
def test_many_batches(stridescope, tmp_path, data, kind):
    rows, table = data
    source = tmp_path / "in"
    if kind in PARQUET:
        pq.write_table(table, source, **PARQUET[kind])
    else:
        with pa.ipc.new_file(source, table.schema, options=pa.ipc.IpcWriteOptions(compression=IPC[kind])) as writer:
            writer.write_table(table)

    # With a dictionary, one thread writes an IPC file.
    for name, dropped in [("out.parquet", []), ("out.arrow", ["words"]), ("out.arrows", [])]:
        output = tmp_path / name
        # In their own codec, its three row groups would stay whole, for the sake of the copied blobs.
        codec = ["--compression=zstd"] if kind == "large-pages" and name == "out.parquet" else []
        stridescope(
            "convert", source, output, "--column=x", "--to=CHW", *codec, *(f"--drop={each}" for each in dropped)
        )
        result = read(output)
        assert result["x"].num_chunks > 4
        assert result.drop("x").to_pydict() == table.drop(["x", *dropped]).to_pydict()
        for actual, row in zip(read_variable(output), rows, strict=True):
            assert_same_bits(actual, row.transpose(2, 0, 1))


SHORT_ROWS = 100_000
LONG_ROWS = 160
LONG_BYTES = 2**18
# A batch is 8 MiB, and may be overfilled by half.
MOST_BATCH_BYTES = 13 * 2**20


def uneven_column(kind):
    offsets = np.cumsum([0] + [4] * SHORT_ROWS + [LONG_BYTES] * LONG_ROWS, dtype=np.int32)
    letters = np.random.default_rng(0).integers(ord("a"), ord("z"), offsets[-1], np.uint8)
    text = pa.StringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(letters))
    lists = pa.ListArray.from_arrays(offsets, letters)
    return {
        "list": lambda: lists,
        "list-view": lambda: pa.ListViewArray.from_arrays(offsets[:-1], np.diff(offsets), letters),
        "nested": lambda: pa.ListArray.from_arrays(np.arange(len(offsets), dtype=np.int32), lists),
        "struct": lambda: pa.StructArray.from_arrays([text], ["text"]),
        "large-string": lambda: text.cast(pa.large_string()),
        "string-view": lambda: text.cast(pa.string_view()),
    }[kind]()


@pytest.mark.parametrize(
    ("kind", "container"),
    [
        *((kind, "plain") for kind in ["list", "list-view", "nested", "struct", "large-string", "string-view"]),
        ("list", "lz4"),
        ("list", "parquet"),
        ("nested", "parquet"),
        ("list", "indexed"),
        ("struct", "parquet"),
    ],
)
def test_long_rows_after_short_ones_are_batched_by_their_own_size(convert, tmp_path, kind, container):
    table = pa.table({"x": uneven_column(kind)})
    if container in IPC:
        options = pa.ipc.IpcWriteOptions(compression=IPC[container])
        with pa.ipc.new_file(tmp_path / "in", table.schema, options=options) as writer:
            writer.write_table(table)
    else:
        pq.write_table(table, tmp_path / "in", write_batch_size=4, write_page_index=container == "indexed")
    convert("in", "out.arrow", "--compression=none")
    result = read(tmp_path / "out.arrow")["x"]
    assert max(chunk.nbytes for chunk in result.chunks) < MOST_BATCH_BYTES
    assert result.equals(table["x"])


def test_small_row_groups_are_gathered(convert, tmp_path):
    rng = np.random.default_rng(0)
    table = pa.table(
        {
            "x": [None if row % 11 == 0 else rng.integers(9, size=row % 5).tolist() for row in range(3000)],
            "word": pa.array([f"{row // 7}" for row in range(3000)]).dictionary_encode(),
        }
    )
    pq.write_table(table, tmp_path / "in.parquet", row_group_size=3)
    convert("in.parquet", "out.parquet", "--leave-out=1500")
    assert pq.ParquetFile(tmp_path / "out.parquet").num_row_groups == 1
    assert read(tmp_path / "out.parquet").to_pylist() == table.to_pylist()[:1500] + table.to_pylist()[1501:]


@pytest.mark.parametrize(("dtype", "codec"), [("float64", "snappy"), ("uint8", "zstd")])
def test_a_huge_row_is_spread_over_pages_that_every_reader_joins(convert, tmp_path, dtype, codec):
    count = (2**26 + 1000) // np.dtype(dtype).itemsize
    values = (np.random.default_rng(0).random(count + 6, np.float32) * 256).astype(dtype)
    table = pa.table({"x": pa.ListArray.from_arrays([0, 3, count + 3, count + 6], values)})
    with pa.ipc.new_file(tmp_path / "in.arrow", table.schema) as writer:
        writer.write_table(table)
    convert("in.arrow", "out.parquet", f"--compression={codec}")
    convert("out.parquet", "back.arrow", "--compression=none")
    out = tmp_path / "out.parquet"
    # An index would promise that each page starts a row.
    assert not pq.read_metadata(out).row_group(0).column(0).has_offset_index
    readers = [pq.read_table(out), pl.read_parquet(out).to_arrow(), duckdb.read_parquet(str(out)).to_arrow_table()]
    for result in [*readers, read(tmp_path / "back.arrow")]:
        assert result["x"].cast(table["x"].type).equals(table["x"])


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"use_dictionary": False},
        {"use_dictionary": False, "compression": "zstd", "data_page_version": "2.0"},
        {"use_dictionary": False, "compression": "none"},
    ],
    ids=["dictionary", "snappy", "zstd", "none"],
)
def test_a_long_page_of_byte_arrays_is_read_in_parts(convert, tmp_path, options):
    rng = np.random.default_rng(0)
    words = [rng.bytes(size) for size in rng.integers(1, 9000, 300)]
    long = [b"".join(words[at] for at in rng.integers(len(words), size=60)) for _ in range(LONG_ROWS)]
    cells = [*[b"", None, b"short"] * 200, *long, None, long[70], long[3], b"last"]
    table = pa.table({"x": cells, "listed": [None if cell is None else [cell[::-1], None] for cell in cells]})
    pq.write_table(table, tmp_path / "in.parquet", write_batch_size=4096, **options)
    convert("in.parquet", "out.arrow", "--compression=none")
    result = read(tmp_path / "out.arrow")
    assert max(batch.nbytes for batch in result.to_batches()) < MOST_BATCH_BYTES
    assert result.equals(table)
    convert("in.parquet", "some.arrow", "--rows=2,700,762")
    assert read(tmp_path / "some.arrow").equals(table.take([2, 700, 762]))
