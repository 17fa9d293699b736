"""Files of many batches. Each batch is converted in the memory of an earlier one, so nothing may leak between them."""

import numpy as np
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
        stridescope("convert", source, output, "--column=x", "--to=CHW", *(f"--drop={each}" for each in dropped))
        result = read(output)
        assert result["x"].num_chunks > 4
        assert result.drop("x").to_pydict() == table.drop(["x", *dropped]).to_pydict()
        for actual, row in zip(read_variable(output), rows, strict=True):
            assert_same_bits(actual, row.transpose(2, 0, 1))
