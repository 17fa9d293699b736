"""Columns that are easy to lose something of: the library that wrote the input reads the same from the output."""

import io
import json

import datasets
import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import FIXTURES
from emitted import assert_same, run_script
from PIL import Image

PIXELS = np.random.default_rng(0).integers(0, 256, (9, 6, 8, 3), "u1")


def encoded(image, kind, **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def assert_categories(path, expected):
    assert pq.read_table(path)["c"].to_pylist() == expected
    assert pl.read_parquet(path)["c"].to_list() == expected
    assert [None if pd.isna(kind) else kind for kind in pd.read_parquet(path)["c"]] == expected


@pytest.mark.parametrize(("in_one_file", "parts", "indices"), [(False, "ab", 16), (True, "abc", 16), (False, "aa", 8)])
def test_categories_of_several_parts(stridescope, tmp_path, in_one_file, parts, indices):
    kinds = [[f"{part}-{n}" for n in range(100)] for part in parts]
    tables = [pa.Table.from_pandas(pd.DataFrame({"x": [[1, 2]] * 100, "c": pd.Categorical(own)})) for own in kinds]
    (source := tmp_path / "in").mkdir()
    if in_one_file:
        pq.write_table(pa.concat_tables(tables), source / "all.parquet", row_group_size=100)
    else:
        for index, table in enumerate(tables):
            pq.write_table(table, source / f"part-{index}.parquet")
    stridescope("convert", source, out := tmp_path / "out.parquet")
    assert_categories(out, [kind for own in kinds for kind in own])
    assert pq.read_schema(out).field("c").type.index_type.bit_width == indices


@pytest.mark.parametrize(
    ("entries", "indices"),
    [([], [None, None]), (["a"], [None, None]), (["a", "b", "a"], [2, 1]), ([None, "a"], [0, 1])],
)
def test_dictionaries_that_are_empty_or_irregular(stridescope, tmp_path, entries, indices):
    kinds = pa.DictionaryArray.from_arrays(pa.array(indices, pa.int32()), pa.array(entries, pa.string()))
    table = pa.table({"x": [[1], [2]], "c": kinds})
    with pa.ipc.new_file(tmp_path / "in.arrow", table.schema) as writer:
        writer.write_table(table)
    stridescope("convert", tmp_path / "in.arrow", out := tmp_path / "out.parquet")
    assert_categories(out, kinds.to_pylist())


POLARS = {"parquet": (pl.DataFrame.write_parquet, pl.read_parquet), "arrow": (pl.DataFrame.write_ipc, pl.read_ipc)}


@pytest.mark.parametrize("source", POLARS)
@pytest.mark.parametrize("target", POLARS)
def test_wide_integers_and_no_categories(stridescope, tmp_path, source, target):
    frame = pl.DataFrame(
        {
            "x": pl.Series([[1, 2]] * 3, dtype=pl.Array(pl.Int64, 2)),
            "signed": pl.Series([-2, None, 2**100], dtype=pl.Int128),
            "unsigned": pl.Series([2**128 - 3, 0, 0], dtype=pl.UInt128),
            "lists": pl.Series([[-(2**127)] * 9, [], None], dtype=pl.List(pl.Int128)),
            "c": pl.Series([None] * 3, dtype=pl.Categorical),
        }
    )
    POLARS[source][0](frame, path := tmp_path / f"in.{source}")
    stridescope("convert", path, out := tmp_path / f"out.{target}")
    written = POLARS[target][1](out)
    assert (written.schema, written.to_dicts()) == (frame.schema, frame.to_dicts())
    seen = json.loads(stridescope("inspect", path, "--json", "--head", 1).stdout)
    assert [(column["name"], column["shape"]) for column in seen["columns"]] == [("x", [2])]
    assert (seen["head"][0]["signed"], seen["head"][0]["unsigned"]) == ("-2", str(2**128 - 3))


def test_intervals(stridescope, tmp_path):
    spans = "(values (interval '14 months 3 days 5 milliseconds'), (null), (interval 1000 hours)) t(span)"
    duckdb.execute(f"copy (select [1, 2] x, span, [span] spans from {spans}) to '{tmp_path}/in.parquet'")
    for name in ("out.arrow", "out.parquet"):
        stridescope("convert", tmp_path / "in.parquet", tmp_path / name)
    table = pa.ipc.open_file(tmp_path / "out.arrow").read_all()
    assert table["span"].to_pylist() == [(14, 3, 5 * 10**6), None, (0, 0, 3600 * 10**12)]
    before, after = (duckdb.sql(f"from '{tmp_path}/{name}.parquet'").fetchall() for name in ("in", "out"))
    assert before == after
    assert pq.read_table(tmp_path / "out.parquet").to_pylist() == pq.read_table(tmp_path / "in.parquet").to_pylist()


@pytest.mark.parametrize(("levels", "status"), [(64, 0), (65, 2)])
def test_nesting_limit_of_parquet(stridescope, tmp_path, levels, status):
    kind = pa.int8()
    for _ in range(levels - 1):
        kind = pa.struct({"a": kind})
    pq.write_table(pa.table({"x": pa.array([None], kind)}), tmp_path / "in.parquet", store_schema=False)
    assert ("limit of 64" in stridescope("inspect", tmp_path / "in.parquet", status=status).stderr) == bool(status)


def test_an_array_of_strings_is_an_ordinary_column(stridescope, tmp_path):
    features = {"words": datasets.Array2D((1, 2), "string"), "x": datasets.Array2D((1, 2), "uint8")}
    rows = {"words": [[["a", "b"]]], "x": [[[1, 2]]]}
    datasets.Dataset.from_dict(rows, datasets.Features(features)).to_parquet(tmp_path / "in.parquet")
    report = json.loads(stridescope("check", tmp_path / "in.parquet", "--json").stdout)
    assert [column["name"] for column in report["columns"]] == ["x"]


@pytest.mark.parametrize("mode", ["RGB", "L"])
def test_a_declared_mode(stridescope, tmp_path, mode):
    photo = Image.fromarray(PIXELS[0])
    files = [encoded(photo.convert(own), "PNG") for own in ("P", "RGB", "L", "RGBA")]
    cells = [{"bytes": file, "path": None} for file in [*files, encoded(photo.convert("CMYK"), "JPEG")]]
    data = datasets.Dataset.from_dict({"x": cells}, datasets.Features({"x": datasets.Image(mode=mode)}))
    data.to_parquet(source := tmp_path / "in.parquet")
    stridescope("convert", source, tmp_path / "out.npy")
    np.testing.assert_array_equal(np.load(tmp_path / "out.npy"), [np.asarray(row["x"]) for row in data])
    stridescope("check", source)


def test_an_edit_keeps_every_page(stridescope, tmp_path):
    first, *rest = (Image.fromarray(page) for page in PIXELS[..., 0])
    pq.write_table(
        pa.table({"x": [encoded(first, "TIFF", save_all=True, append_images=rest)]}), tmp_path / "in.parquet"
    )
    stridescope("convert", tmp_path / "in.parquet", tmp_path / "out.npy", "--flip", "W")
    np.testing.assert_array_equal(np.load(tmp_path / "out.npy"), PIXELS[None, :, :, ::-1, 0])


@pytest.mark.parametrize("mode", [None, "RGBA", "I"])
def test_the_emitted_script_reads_the_same_frames_and_modes(stridescope, tmp_path, mode):
    names = "pages-lzw.tif frames.png frames.webp frames-mpo.jpg gain-map.jpg pyramid.tif xmp.jpg".split()
    cells = {name: [{"bytes": (FIXTURES / "images" / name).read_bytes(), "path": None}] for name in names}
    features = datasets.Features(dict.fromkeys(names, datasets.Image(mode=mode)))
    datasets.Dataset.from_dict(cells, features).to_parquet(source := tmp_path / "in.parquet")
    flags = [word for name in names for word in ("--column", name, "--flip", "W", "--type", "list")]
    stridescope("convert", source, expected := tmp_path / "expected.arrow", *flags)
    script = stridescope("convert", source, actual := tmp_path / "actual.arrow", *flags, "--emit", "python").stdout
    (tmp_path / "convert.py").write_text(script)
    run_script(tmp_path / "convert.py")
    assert_same(actual, expected)


@pytest.mark.parametrize("mode", ["RGB", "CMYK", "HSV", "YCbCr", "P"])
def test_datasets_loads_an_edit_of_a_declared_mode(stridescope, tmp_path, mode):
    features = datasets.Features({"x": datasets.Image(mode=mode)})
    data = datasets.Dataset.from_dict({"x": [Image.fromarray(PIXELS[0])]}, features)
    data.to_parquet(source := tmp_path / "in.parquet")
    stridescope("convert", source, out := tmp_path / "out.parquet", "--flip", "W")
    written = datasets.Dataset.from_parquet(str(out), cache_dir=tmp_path / "cache")
    np.testing.assert_array_equal(np.asarray(written[0]["x"]), np.asarray(data[0]["x"])[:, ::-1])


def test_a_damaged_first_picture_is_not_taken_for_raw_bytes(stridescope, tmp_path):
    file = bytearray(encoded(Image.fromarray(PIXELS[0]), "PNG"))
    file[len(file) // 2] ^= 16
    pq.write_table(pa.table({"x": [bytes(file)]}), tmp_path / "in.parquet")
    assert "checksum" in stridescope("convert", tmp_path / "in.parquet", tmp_path / "out.npy", status=2).stderr
