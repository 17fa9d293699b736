"""Parquet that Stridescope reads and writes, against pyarrow, polars, DuckDB and datasets."""

import datetime
import runpy

import datasets
import duckdb
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import FIXTURES, SHARED

every_type = runpy.run_path(FIXTURES / "generate" / "parquet.py")["every_type"]
PUBLIC_FILES = sorted((SHARED / "public-files").rglob("*.parquet"))


def save(table, path):
    with pa.ipc.new_file(path, table.schema) as writer:
        writer.write_table(table)
    return path


def assert_same(actual, expected):
    actual.validate(full=True)
    assert actual.schema == expected.schema
    for name, a, b in zip(expected.schema.names, actual.columns, expected.columns, strict=True):
        # NaN is not equal to itself, and dictionaries may differ where their rows do not.
        assert a.equals(b) or repr(a.to_pylist()) == repr(b.to_pylist()), name


@pytest.fixture
def convert(stridescope, tmp_path):
    def run(source, *flags, suffix="parquet"):
        stridescope("convert", source, tmp_path / f"out.{suffix}", *flags)
        return tmp_path / f"out.{suffix}"

    return run


@pytest.mark.parametrize("codec", ["none", "snappy", "gzip", "zstd", "lz4"])
def test_every_type_comes_back(convert, tmp_path, codec):
    table = every_type(500, seed=1)
    assert_same(pq.read_table(convert(save(table, tmp_path / "in.arrow"), "--compression", codec)), table)


@pytest.mark.parametrize("path", PUBLIC_FILES, ids=lambda path: path.stem)
def test_public_files_keep_values_and_annotations(convert, path):
    out = convert(path)
    assert_same(pq.read_table(out), pq.read_table(path))
    for ours, theirs in zip(pq.ParquetFile(out).schema, pq.ParquetFile(path).schema, strict=True):
        assert (ours.physical_type == "INT96") == (theirs.physical_type == "INT96")
        assert ours.logical_type.type == theirs.logical_type.type or theirs.logical_type.type == "INT"


def test_polars_and_duckdb_read_it_as_they_read_pyarrows(convert, tmp_path):
    table = every_type(500).drop_columns(["decimal256", "string_view"])
    pq.write_table(table, theirs := tmp_path / "in.parquet")
    ours = convert(theirs)
    assert pl.read_parquet(ours).equals(pl.read_parquet(theirs))
    assert_same(*(duckdb.read_parquet(str(path)).to_arrow_table() for path in (ours, theirs)))


def test_filters_find_their_rows(convert, tmp_path):
    table = every_type(200).drop_columns(["decimal256", "null", "time64", "zoned"])
    out = str(convert(save(table, tmp_path / "in.arrow")))
    db = duckdb.connect()
    db.execute("create table copy as from read_parquet(?)", [out])
    for name in (field.name for field in table.schema if not pa.types.is_nested(field.type)):
        ends = db.execute(f'select min("{name}"), max("{name}"), null from copy').fetchone()
        for value in ends:
            where, values = (f'"{name}" is null', []) if value is None else (f'"{name}" = ?', [value])
            found = db.execute(f"select count(*) from read_parquet(?) where {where}", [out, *values]).fetchone()
            assert found == db.execute(f"select count(*) from copy where {where}", values).fetchone() != (0,), name


def test_metadata_field_ids_and_extensions_stay(convert, tmp_path):
    unknown = {"ARROW:extension:name": "example.unit", "ARROW:extension:metadata": b"\x80\xff", "PARQUET:field_id": "7"}
    fields = [pa.field("a", pa.int8(), False, unknown), ("id", pa.uuid()), ("doc", pa.json_())]
    table = pa.table([[1], [b"0" * 16], ["{}"]], pa.schema(fields, {"note": "é"}))
    result = pq.read_table(out := convert(save(table, tmp_path / "in.arrow")))
    assert_same(result, table)
    assert (result.schema.metadata, result.schema[0].metadata) == (table.schema.metadata, table.schema[0].metadata)
    assert [column.logical_type.type for column in pq.ParquetFile(out).schema] == ["INT", "UUID", "JSON"]


def test_dictionaries_keep_their_order_and_survive_repeats_and_nulls(convert, tmp_path):
    entries = {"ordered": ["z", "unused", "a"], "repeats": ["a", "a", "b"], "nulls": [None, "a", "b"]}
    table = pa.table({name: pa.DictionaryArray.from_arrays([2, 0, None], values) for name, values in entries.items()})
    result = pq.read_table(convert(save(table, tmp_path / "in.arrow")))
    assert result.to_pylist() == table.to_pylist()
    assert result["ordered"].chunk(0).dictionary.to_pylist() == entries["ordered"]


def test_units_that_parquet_lacks_keep_their_values(convert, tmp_path):
    types = {"stamp": pa.timestamp("s", "UTC"), "time": pa.time32("s"), "date": pa.date64()}
    table = pa.table([[-5, None], [86_399, 0], [-86_400_000, None]], pa.schema(types.items()))
    assert pq.read_table(convert(save(table, tmp_path / "in.arrow"))).to_pylist() == table.to_pylist()


def test_int96_beyond_nanoseconds(convert):
    result = pq.read_table(convert(FIXTURES / "parquet" / "int96.parquet"), coerce_int96_timestamp_unit="us")
    assert result["x"].to_pylist() == [datetime.datetime(9999, 12, 31), datetime.datetime(1, 1, 1)]


def test_a_union_is_refused_by_name(stridescope, tmp_path):
    union = pa.UnionArray.from_sparse(pa.array([0], pa.int8()), [pa.array([1])])
    source = save(pa.table({"either": union}), tmp_path / "in.arrow")
    assert '"either"' in stridescope("convert", source, tmp_path / "out.parquet", status=2).stderr
    assert not (tmp_path / "out.parquet").exists()


def pictures(kind):
    rng = np.random.default_rng(0)
    y, x = np.mgrid[:256, :256]
    waves = np.stack([np.sin(x / rng.uniform(20, 60) + row) * np.cos(y / rng.uniform(20, 60)) for row in range(64)])
    photo = (waves * 100 + 128 + rng.normal(0, 6, waves.shape)).clip(0, 255).astype("u1")
    return {
        "photo": photo,
        "half flat": np.where(np.arange(64)[:, None, None] < 32, photo, 0),
        "scaled": photo / np.float32(255),
        "float": (waves + rng.normal(0, 0.1, waves.shape)).astype("f4"),
        "depth": (waves * 2000 + 3000).astype("u2"),
        "mask": (waves > 0.2).astype("u1") * 255,
        "labels": (waves * 4).astype("i8"),
        "bool": waves > 0.2,
    }[kind]


@pytest.mark.parametrize("codec", ["snappy", "zstd"])
@pytest.mark.parametrize("kind", ["photo", "half flat", "scaled", "float", "depth", "mask", "labels", "bool"])
def test_pictures_are_small_and_every_reader_agrees(convert, tmp_path, kind, codec):
    values = pictures(kind)
    table = pa.table({"x": pa.FixedSizeListArray.from_arrays(values.ravel(), values[0].size)})
    pq.write_table(table, theirs := tmp_path / "in.parquet", compression=codec)
    ours = convert(theirs)
    assert ours.stat().st_size <= 1.1 * theirs.stat().st_size
    assert pq.ParquetFile(ours).metadata.row_group(0).column(0).has_offset_index
    for result in (
        pq.read_table(ours),
        pl.read_parquet(ours).to_arrow(),
        duckdb.read_parquet(str(ours)).to_arrow_table(),
    ):
        np.testing.assert_array_equal(result["x"].combine_chunks().flatten(), values.ravel())


@pytest.mark.parametrize("codec", ["none", "snappy", "zstd", "gzip"])
@pytest.mark.parametrize("options", [{}, {"write_page_index": True}, {"data_page_version": "2.0"}], ids=str)
def test_rows_of_varying_length_are_found(stridescope, tmp_path, codec, options):
    rng = np.random.default_rng(0)
    rows = [None if row % 7 == 3 else rng.random(rng.integers(1, 60_000), "f4") for row in range(50)]
    pq.write_table(pa.table({"x": rows}), tmp_path / "in.parquet", compression=codec, **options)
    for row in (23, 49):
        stridescope("extract", tmp_path / "in.parquet", "--row", row, "-o", tmp_path / f"{row}.npy")
        np.testing.assert_array_equal(np.load(tmp_path / f"{row}.npy"), rows[row])


def test_datasets_loads_its_arrays(convert, tmp_path):
    values = np.random.default_rng(0).integers(0, 256, (20, 60, 70, 3), "u1")
    features = datasets.Features({"x": datasets.Array3D(values.shape[1:], "uint8")})
    datasets.Dataset.from_dict({"x": values}, features).to_parquet(tmp_path / "in.parquet")
    result = datasets.Dataset.from_parquet(str(convert(tmp_path / "in.parquet")), cache_dir=tmp_path / "cache")
    assert result.features == features
    np.testing.assert_array_equal(result.with_format("numpy")[:]["x"], values)
