"""pyarrow and polars read the same table from an IPC file that Stridescope has rewritten."""

import runpy

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import FIXTURES, SHARED

generator = runpy.run_path(str(FIXTURES / "generate" / "ipc.py"))
NOT_IN_PARQUET = ["interval", "sparse_union", "dense_union", "run_end", "list_view", "large_list_view"]


def read(path):
    data = path.read_bytes()
    table = (pa.ipc.open_file if data.startswith(b"ARROW1") else pa.ipc.open_stream)(data).read_all()
    table.validate(full=True)
    return table


def assert_same(actual, expected):
    assert actual.schema.equals(expected.schema, check_metadata=True)
    for name, ours, theirs in zip(expected.column_names, actual.columns, expected.columns, strict=True):
        # `equals` tells apart dictionaries that give the same values, and any two NaNs.
        assert ours.equals(theirs) or repr(ours.to_pylist()) == repr(theirs.to_pylist()), name


@pytest.mark.parametrize("suffix", ["arrow", "arrows"])
@pytest.mark.parametrize("codec", ["none", "lz4", "zstd"])
def test_every_type(stridescope, tmp_path, suffix, codec):
    source, out = FIXTURES / "ipc" / "types.arrow", tmp_path / f"out.{suffix}"
    stridescope("convert", source, out, "--compression", codec)
    assert_same(read(out), read(source))


def test_through_parquet(stridescope, tmp_path):
    table = generator["every_type"]().drop_columns(NOT_IN_PARQUET)
    generator["write"](tmp_path / "in.arrow", table)
    stridescope("convert", tmp_path / "in.arrow", tmp_path / "middle.parquet")
    stridescope("convert", tmp_path / "middle.parquet", tmp_path / "out.arrow")
    out = read(tmp_path / "out.arrow")
    # Parquet renames a list's child, which `equals` overlooks unless it is also asked to compare metadata.
    assert out.schema.equals(table.schema)
    assert out.schema.metadata == table.schema.metadata
    assert repr(out.to_pylist()) == repr(table.to_pylist())
    pq.write_table(table, tmp_path / "theirs.parquet")
    assert_same(pq.read_table(tmp_path / "middle.parquet"), pq.read_table(tmp_path / "theirs.parquet"))


@pytest.mark.parametrize("suffix", ["arrow", "arrows"])
def test_dictionaries_of_row_groups(stridescope, tmp_path, suffix):
    levels = pa.array(["low", "middle", "high"])
    groups = [
        pa.table(
            {
                "name": pa.array(names).dictionary_encode(),
                "level": pa.DictionaryArray.from_arrays(pa.array(codes, pa.int8()), levels, ordered=True),
            }
        )
        for names, codes in [(["b", None, "a"], [2, 2, 0]), (["c", "a", "d"], [1, None, 0])]
    ]
    with pq.ParquetWriter(tmp_path / "in.parquet", groups[0].schema) as writer:
        for group in groups:
            writer.write_table(group)
    out = tmp_path / f"out.{suffix}"
    stridescope("convert", tmp_path / "in.parquet", out)
    rows = pa.concat_tables(groups).to_pylist()
    assert read(out).to_pylist() == rows
    assert all(chunk.dictionary == levels for chunk in read(out)["level"].chunks)
    assert (pl.read_ipc if suffix == "arrow" else pl.read_ipc_stream)(out).to_dicts() == rows


@pytest.mark.parametrize("source", sorted(SHARED.glob("public-files/arrow-testing/*")), ids=lambda path: path.name)
def test_public_files(stridescope, tmp_path, source):
    out = tmp_path / ("out.arrow" if source.suffix == ".stream" else "out.arrows")
    stridescope("convert", source, out)
    ours, theirs = read(out), read(source)
    assert ours.schema.equals(theirs.schema, check_metadata=True)
    # Python has no array class for some intervals, so their columns can only be compared within a table.
    if not ours.equals(theirs):
        assert_same(ours, theirs)
