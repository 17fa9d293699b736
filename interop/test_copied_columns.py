"""Heavy columns that no edit touches keep their stored bytes, and every reader still gets the right values."""

import duckdb
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from exports import export_in_page
from tensors import read

ROWS, GROUP = 600, 200
HEAVY = ["photo", "cloud", "tokens", "text"]
EDIT = ["--column=mask", "--flip=1"]
OPTIONS = {
    "default": {},
    "indexed": {"write_page_index": True, "data_page_size": 100_000},
    "version 2": {"data_page_version": "2.0", "compression": "zstd", "write_page_checksum": True},
    "plain": {"compression": "none", "use_dictionary": False, "use_compliant_nested_type": False},
}


def tensors(values):
    return pa.FixedShapeTensorArray.from_numpy_ndarray(np.ascontiguousarray(values))


@pytest.fixture(scope="module")
def tables():
    """A table, and the same with its masks flipped."""
    rng = np.random.default_rng(0)
    masks = rng.integers(5, size=(ROWS, 12, 16), dtype=np.uint8)
    table = pa.table(
        {
            "photo": [None if row % 9 == 0 else {"bytes": rng.bytes(9000), "name": f"{row}"} for row in range(ROWS)],
            "id": np.arange(ROWS),
            "cloud": tensors(rng.random((ROWS, 1001, 3), np.float32)),
            "mask": tensors(masks),
            "tokens": [None if row % 11 == 0 else rng.integers(2**62, size=row % 7 * 400) for row in range(ROWS)],
            "text": [rng.bytes(7000).hex() for _ in range(ROWS)],
        }
    )
    return table, table.set_column(3, "mask", tensors(masks[:, :, ::-1]))


def stored(path, names):
    """The bytes of each chunk of these columns."""
    file, metadata = path.read_bytes(), pq.read_metadata(path)
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    chunks = [group.column(at) for group in groups for at in range(group.num_columns)]
    return [
        file[(start := chunk.dictionary_page_offset or chunk.data_page_offset) : start + chunk.total_compressed_size]
        for chunk in chunks
        if chunk.path_in_schema.split(".")[0] in names
    ]


def assert_read_as(path, expected):
    for result in [
        pq.read_table(path),
        pl.read_parquet(path).to_arrow(),
        duckdb.read_parquet(str(path)).to_arrow_table(),
    ]:
        assert result.to_pydict() == expected.to_pydict()


@pytest.mark.filterwarnings("ignore:Extension type")
@pytest.mark.parametrize("kind", OPTIONS)
def test_untouched_columns_keep_their_bytes(convert, tmp_path, tables, kind):
    table, flipped = tables
    source, out = tmp_path / "in.parquet", tmp_path / "out.parquet"
    pq.write_table(table, source, GROUP, **OPTIONS[kind])
    convert(source, out, *EDIT)
    assert stored(out, HEAVY) == stored(source, HEAVY)
    assert_read_as(out, flipped)
    if kind == "indexed":
        assert pq.read_metadata(out).row_group(2).column(0).has_offset_index
    convert(out, "some.arrow", "--rows=3,250,399,598")
    assert read(tmp_path / "some.arrow").to_pydict() == flipped.take([3, 250, 399, 598]).to_pydict()


@pytest.mark.filterwarnings("ignore:Extension type")
def test_only_groups_that_keep_their_rows_and_levels_are_copied(convert, tmp_path, tables):
    table, flipped = tables
    (tmp_path / "in").mkdir()
    first, second = tmp_path / "in" / "part-0.parquet", tmp_path / "in" / "part-1.parquet"
    pq.write_table(table[:400], first, GROUP)
    required = table.schema.set(5, table.schema.field("text").with_nullable(False))
    pq.write_table(table[400:].cast(required), second)
    out = tmp_path / "out.parquet"
    convert("in", out, *EDIT, "--leave-out=7")
    assert_read_as(out, flipped.take(np.delete(np.arange(ROWS), 7)))
    assert stored(first, ["cloud"])[0] not in stored(out, ["cloud"])
    assert stored(first, ["cloud"])[1] in stored(out, ["cloud"])
    assert stored(second, ["text"])[0] not in stored(out, ["text"])


def test_a_convert_with_no_edit_rewrites_every_column(convert, tmp_path, tables):
    pq.write_table(tables[0], tmp_path / "in.parquet", GROUP)
    convert("in.parquet", "out.parquet")
    assert pq.read_metadata(tmp_path / "out.parquet").row_group(0).column(0).has_offset_index
    assert pq.read_table(tmp_path / "out.parquet").to_pydict() == tables[0].to_pydict()


def test_a_flipped_bit_in_a_copied_page_fails_its_checksum(convert, tmp_path, tables):
    source = tmp_path / "in.parquet"
    pq.write_table(tables[0], source, GROUP, write_page_checksum=True)
    file, chunk = bytearray(source.read_bytes()), stored(source, ["cloud"])[2]
    file[file.index(chunk) + len(chunk) - 100] ^= 1
    source.write_bytes(file)
    assert "checksum" in convert(source, "out.parquet", *EDIT, status=2)
    assert not (tmp_path / "out.parquet").exists()


def test_the_page_copies_them_too(driver, tmp_path, tables):
    source = tmp_path / "in.parquet"
    pq.write_table(tables[0], source, GROUP)
    done = export_in_page(driver, source, [{"column": "mask", "recipe": {"flip": ["1"]}}], {})
    assert stored(done.path, HEAVY) == stored(source, HEAVY)
    assert pq.read_table(done.path)["mask"].to_pylist() == tables[1]["mask"].to_pylist()
