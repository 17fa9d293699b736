"""The script that `convert --emit python` prints writes what `convert` writes."""

import io
import json
import shlex
import subprocess
import sys

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import FIXTURES
from emitted import assert_same, files_in, read_table, run_script
from oracle import DTYPES, Column, random_bits, random_case
from PIL import Image
from tensors import fixed_array, read_variable, variable_table, write

CORPUS = FIXTURES / "corpus"
MANIFEST = {entry["file"]: entry for entry in json.loads((CORPUS / "manifest.json").read_text())}
PIXELS = np.random.default_rng(0).integers(0, 256, (6, 8, 5, 3), np.uint8)
HOSTILE = 'é "a" \'b\' \\n {c} $(d) [e]*\n"""\nraise SystemExit(9) # \u202e\\'


@pytest.fixture
def emit(stridescope, tmp_path):
    def emit(source, output, *flags):
        script = tmp_path / "convert.py"
        before = files_in(tmp_path)
        text = stridescope("convert", source, output, *flags, "--emit", "python").stdout
        assert files_in(tmp_path) == before
        script.write_text(text)
        return script

    return emit


@pytest.fixture
def compare(stridescope, emit, tmp_path):
    """Converts both ways, and gives the script's output."""

    def compare(source, suffix, *flags, script_args=()):
        expected, actual = tmp_path / f"expected{suffix}", tmp_path / f"actual{suffix}"
        stridescope("convert", source, expected, *flags)
        run_script(emit(source, actual, *flags), *script_args)
        assert_same(actual, expected)
        return actual

    return compare


def pictures(rows=PIXELS):
    return pa.table({"id": range(len(rows)), "x": fixed_array(Column(rows, list("HWC"), None))})


def each_column(**flags):
    return [word for name, text in flags.items() for word in ["--column", name, *shlex.split(text)]]


def png(pixels):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG")
    return file.getvalue()


@pytest.mark.parametrize(
    "name",
    [
        "binary_npy_cells.parquet",
        "binary_raw_bytes.parquet",
        "daft_images.parquet",
        "daft_tensors.parquet",
        "fixed_arrow_rs_metadata.parquet",
        "fixed_beside_ordinary_columns.parquet",
        "fixed_in_struct.arrow",
        "fixed_null_rows.parquet",
        "hf_images.parquet",
        "lance_bfloat16.arrow",
        "list_with_shape_column.parquet",
        "npy_fortran_order.npy",
        "written_by_ray.parquet",
        "safetensors_dtypes.safetensors",
        "variable_null_and_empty.arrow",
        "variable_permuted.arrow",
    ],
)
def test_encodings(compare, name):
    columns = MANIFEST[name]["columns"]
    ranked = [column["name"] for column in columns if any(row and row["shape"] for row in column["rows"])]
    assert ranked
    compare(CORPUS / name, ".arrow", *each_column(**dict.fromkeys(ranked, "--flip 0")))


def test_no_recipe_respells_metadata(compare):
    compare(CORPUS / "fixed_arrow_rs_metadata.parquet", ".arrows", "--compression", "lz4")


@pytest.mark.parametrize("null_elements", [False, True])
def test_random_recipes(compare, tmp_path, null_elements):
    columns, flags, rng = {}, [], np.random.default_rng(0)
    for seed in range(150):
        case = random_case(seed)
        array = fixed_array(Column(case.source.values[[0, -1]], case.source.names, case.source.permutation))
        if null_elements:
            values = case.source.values[[0, -1]].ravel()
            elements = pa.array(values, mask=rng.random(len(values)) < 0.2)
            storage = pa.FixedSizeListArray.from_arrays(elements, len(values) // 2)
            array = pa.ExtensionArray.from_storage(array.type, storage)
        columns[f"c{seed}"] = array
        flags += ["--column", f"c{seed}", *case.flags, "--type", "variable" if seed % 2 else "fixed"]
    compare(write(pa.table(columns), tmp_path / "in.arrow"), ".arrow", *flags)


def test_casts(compare, tmp_path):
    rng, columns, flags = np.random.default_rng(0), {}, {}
    for source in [*DTYPES, "bfloat16"]:
        for target in [*DTYPES, "bfloat16"]:
            stored = source.replace("bfloat", "uint")
            values = random_bits(rng, [1, 64], stored)
            if "int" in target:
                small = rng.random((1, 64)) * 127
                values = small.astype("f4").view("u2")[:, 1::2] if source == "bfloat16" else small.astype(stored)
            elif "float" in source:
                # What becomes of a signalling NaN's payload depends on the processor.
                floats = (values.astype("u4") << 16).view("f4") if source == "bfloat16" else values
                values = np.where(np.isnan(floats), np.zeros_like(values), values)
            columns[f"{source} {target}"] = fixed_array(Column(values, None, None))
            flags[f"{source} {target}"] = f"--as-dtype {source} --cast {target}"
    compare(write(pa.table(columns), tmp_path / "in.arrow"), ".arrow", *each_column(**flags))


@pytest.mark.parametrize(("suffix", "codec"), [(".parquet", "gzip"), (".feather", "zstd")])
def test_every_type(compare, tmp_path, suffix, codec):
    planes = fixed_array(Column(np.ascontiguousarray(PIXELS.transpose(0, 3, 1, 2)), list("CHW"), [1, 2, 0]))
    kinds = ["fixed", "variable", "huggingface", "image", "list"]
    table = pa.table({**dict.fromkeys(kinds, planes), "gone": range(6)})
    flags = each_column(**{kind: f"--type {kind}" for kind in kinds})
    options = ["--compression", codec, "--drop", "gone", "--rows", "0,1,4"]
    output = compare(write(table, tmp_path / "in.arrow", max_chunksize=2), suffix, *flags, *options)
    assert read_table(output).shape == (3, 5)
    if suffix == ".parquet":
        assert pq.read_metadata(output).row_group(0).column(0).compression == "GZIP"


def test_lists_with_gaps(compare, tmp_path):
    table = pa.table(
        {
            "nested": [[[1, 2], None, [3, None]], None, [], [[4, 5]]],
            "flat": [[1.5, None], [], None, [2.0, 3.0, 4.0, 5.0]],
            "parts": [{"data": [True, False], "shape": [2, 1]}, None, {"data": [], "shape": [0, 3]}, None],
        }
    )
    flags = each_column(nested="--to 1,0 --cast uint8", flat="--as=-1,2 --type list", parts="--to 1,0 --type list")
    compare(write(table, tmp_path / "in.parquet"), ".arrow", *flags)


def test_lists_of_pictures(compare, tmp_path):
    cells = [{"bytes": png(pixels), "path": "a.png"} for pixels in (PIXELS[0], PIXELS[1], PIXELS[2, :4])]
    rows = pa.array([cells[:2], None, [cells[0], None, cells[1]], cells[1:]])
    source = write(pa.table({"x": rows, "y": rows}), tmp_path / "in.parquet")
    compare(source, ".arrow", *each_column(x="--flip 2", y="--to 0,3,1,2"))


def test_pandas_metadata_and_categories(compare, tmp_path):
    frame = pd.DataFrame({"x": list(PIXELS.reshape(6, -1)), "label": pd.Categorical(list("bacbca")), "gone": 1})
    frame.to_parquet(tmp_path / "in.parquet", row_group_size=2)
    output = compare(tmp_path / "in.parquet", ".arrow", "--as", "8,5,3", "--type", "list", "--drop", "gone")
    assert list(pd.read_feather(output)["label"]) == list("bacbca")


def test_categories_that_outgrow_their_indices_stop_the_script(emit, tmp_path):
    (tmp_path / "in").mkdir()
    for part in "ab":
        frame = pd.DataFrame({"x": [[1]] * 100, "c": pd.Categorical([f"{part}{n}" for n in range(100)])})
        frame.to_parquet(tmp_path / "in" / f"part-{ord(part)}.parquet")
    assert "too many categories" in run_script(emit(tmp_path / "in", tmp_path / "out.parquet"), status=2)
    assert not (tmp_path / "out.parquet").exists()


def test_a_flipped_bit_stops_the_script(emit, tmp_path):
    table = pa.table({"x": [[1]], "text": ["intact"]})
    options = {"compression": "none", "write_page_checksum": True, "write_statistics": False}
    source = write(table, tmp_path / "in.parquet", **options)
    script = emit(source, tmp_path / "out.parquet")
    source.write_bytes(source.read_bytes().replace(b"intact", b"intacu"))
    assert "checksum" in run_script(script, status=2)


def test_types_that_pyarrow_would_lose_are_refused(convert, tmp_path):
    duckdb.execute(f"copy (select [1, 2] x, [interval 3 days] span) to '{tmp_path}/span.parquet'")
    pl.DataFrame({"x": [[1]], "wide": pl.Series([1], dtype=pl.Int128)}).write_parquet(tmp_path / "wide.parquet")
    for name in ("span", "wide"):
        assert f'cannot read "{name}"' in convert(f"{name}.parquet", "out.arrow", "--emit", "python", status=2)


def test_sparks_timestamps(compare, tmp_path):
    far = pa.array([2**57, None, -(2**55), 0, 1, 2], pa.timestamp("us"))
    table = pictures().append_column("at", far).replace_schema_metadata({"org.apache.spark.version": "3.5"})
    source = write(table, tmp_path / "in.parquet", use_deprecated_int96_timestamps=True)
    assert read_table(compare(source, ".arrow"))["at"].chunk(0) == far


def test_kinds_of_picture(compare, tmp_path):
    names = ["420.jpg", "orientation-6.jpg", "1.png", "P.png", "grey-16.png", "bigtiff-i2.tif", "f4.tif", "rgba.webp"]
    table = pa.table({name: [(FIXTURES / "images" / name).read_bytes(), None] for name in names})
    compare(write(table, tmp_path / "in.arrow"), ".arrow", *each_column(**dict.fromkeys(names, "--flip 0")))


def test_join_shards_with_other_shapes_and_dictionaries(compare, tmp_path):
    for name, rows in {"2": PIXELS, "10": PIXELS[:, :4].copy()}.items():
        labels = pa.array([name, "both"] * 3).dictionary_encode()
        write(pictures(rows).append_column("label", labels), tmp_path / "in" / f"part-{name}.parquet")
    compare(tmp_path / "in", ".arrow", "--rows", "1::2")


def test_arrays_with_a_rows_axis(compare, tmp_path):
    arrays = {"x": PIXELS, "f": np.asfortranarray(PIXELS[..., 0].astype(">f4")), "y": np.arange(6), "other": [1]}
    np.savez_compressed(tmp_path / "in.npz", **arrays, names=list("abcdéf"))
    compare(tmp_path / "in.npz", ".parquet", "--rows-axis", "0", "--column", "x", "--to", "2,0,1")
    compare(tmp_path / "in.npz", ".npy", "--rows-axis", "0", "--column", "f", "--rows", "2:")


def test_folder_of_npy_samples(compare, tmp_path):
    (tmp_path / "in").mkdir()
    for index in range(3):
        np.save(tmp_path / "in" / f"{index}.npy", PIXELS[index, index:])
    compare(tmp_path / "in", "", "--to", "2,0,1")


def test_saved_dataset(compare, emit, tmp_path):
    from datasets import Array3D, Dataset, DatasetDict, Features, load_from_disk

    split = Dataset.from_dict({"x": PIXELS}, Features({"x": Array3D((8, 5, 3), "uint8")}))
    DatasetDict(train=split, test=split.select([0, 1])).save_to_disk(
        tmp_path / "in", num_shards={"train": 2, "test": 1}
    )
    card = "---\ndataset_info:\n  features:\n  - name: x\n    dtype: int8\n---\n"
    (tmp_path / "in" / "README.md").write_text(card + HOSTILE)
    output = compare(tmp_path / "in", "", "--to", "2,0,1")
    assert np.array_equal(load_from_disk(output)["train"].with_format("numpy")[:]["x"], PIXELS.transpose(0, 3, 1, 2))

    (tmp_path / "in" / "README.md").write_text(card)
    assert "README.md is not the file" in run_script(tmp_path / "convert.py", "--force", status=2)


def test_names_and_paths_stay_text(stridescope, emit, tmp_path):
    folder = tmp_path / HOSTILE.replace("*", "")
    inner = fixed_array(Column(PIXELS, [HOSTILE, "import os", "Image"], None))
    table = pa.table({HOSTILE: pa.StructArray.from_arrays([inner], [HOSTILE]), f"{HOSTILE}2": range(6)})
    write(table, folder / "in" / f"{HOSTILE}.parquet")
    flags = ["--column", f"{HOSTILE}.{HOSTILE}", "--to", "2,0,1", "--drop", f"{HOSTILE}2", "--format", "arrow"]
    stridescope("convert", folder / "in", folder / "expected", *flags)
    script = emit(folder / "in", folder / "actual", *flags)
    run_script(script)
    assert_same(folder / "actual", folder / "expected")
    assert "PIL" not in script.read_text()
    subprocess.run(
        [sys.executable, "-m", "ruff", "check", "--isolated", "--no-cache", "--select=F", script], check=True
    )


def test_overwrites_only_with_force(emit, tmp_path):
    source, output = write(pictures(), tmp_path / "in.arrow"), tmp_path / "out.parquet"
    output.write_text("precious")
    assert "--force" in run_script(emit(source, output), status=2)
    assert output.read_text() == "precious"
    run_script(emit(source, output, "--force"))
    assert read_table(output).equals(pictures())


@pytest.mark.parametrize(
    ("flags", "message"), [("--cast uint8", "out of range"), ("--type fixed", "shape"), ("--as=-1 --offset 3", "needs")]
)
def test_a_bad_row_leaves_no_file(emit, tmp_path, flags, message):
    source = write(variable_table([np.ones((2, 2)), np.array([[1, 256.0]])], "{}"), tmp_path / "in.arrow")
    error = run_script(emit(source, tmp_path / "out" / "out.arrow", *flags.split()), status=2)
    assert 'Column "x", row 1' in error and message in error and "Traceback" not in error
    assert files_in(tmp_path / "out") == []


@pytest.mark.parametrize(
    ("column", "take", "message"),
    [("x (2)", "0=1:", 'all named "x"'), ("deep", "0=1:", "Pillow"), ("y", "0=:0", "size 0")],
)
def test_refuses_what_it_cannot_do(stridescope, tmp_path, column, take, message):
    deep = pa.array([(FIXTURES / "images" / "rgb-16.png").read_bytes()] * 6)
    source = write(pa.table([*[pictures()["x"]] * 3, deep], ["x", "x", "y", "deep"]), tmp_path / "in.arrow")
    flags = ["--column", column, "--take", take, "--emit", "python"]
    result = stridescope("convert", source, tmp_path / "out.parquet", *flags, status=2)
    assert message in result.stderr and not result.stdout


def test_two_dask_workers(stridescope, emit, tmp_path):
    from distributed import Client, LocalCluster

    source, output = tmp_path / "the 'input'", tmp_path / "the output é"
    write(pictures(), source / "part-0.parquet")
    script = emit(source, tmp_path / "unused", "--to", "CHW")
    for index in range(1, 4):
        write(pictures(PIXELS[index:]), source / f"part-{index}.parquet")
    (source / "notes.txt").write_text("notes")
    stridescope("convert", source, tmp_path / "expected", "--to", "CHW")

    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster, Client(cluster) as client:
        arguments = ["--scheduler", cluster.scheduler_address, "--input", source.as_uri(), "--output", output.as_uri()]
        run_script(script, *arguments)
        counts = client.run(lambda dask_worker: dask_worker.state.executed_count).values()
        assert sum(counts) == 4 and min(counts) > 0
        assert_same(output, tmp_path / "expected")

        (output / "part-2.parquet").unlink()
        (source / "part-2.parquet").write_text("damaged")
        assert "part-2.parquet" in run_script(script, *arguments, "--resume", status=2)
        assert len(files_in(output)) == 4


def test_palettes_and_inks_keep_their_meaning(stridescope, emit, tmp_path):
    photo = Image.fromarray(PIXELS[0])
    saved = [
        (photo.quantize(5), "PNG", {"transparency": bytes([255, 0, 255, 9])}),
        (photo.quantize(40), "TIFF", {}),
        (photo.convert("CMYK"), "JPEG", {}),
        (photo.convert("CMYK"), "TIFF", {}),
        (photo, "PNG", {}),
    ]
    files = [io.BytesIO() for _ in saved]
    for file, (image, kind, options) in zip(files, saved, strict=True):
        image.save(file, kind, **options)
    source = write(pa.table({"x": [{"bytes": file.getvalue(), "path": ""} for file in files]}), tmp_path / "in.parquet")
    stridescope("convert", source, tmp_path / "converted.parquet", "--flip", "1")
    run_script(emit(source, tmp_path / "scripted.parquet", "--flip", "1"))
    for name in ("converted.parquet", "scripted.parquet"):
        for cell, file in zip(pq.read_table(tmp_path / name)["x"].to_pylist(), files, strict=True):
            after, before = Image.open(io.BytesIO(cell["bytes"])), Image.open(file)
            assert after.mode == before.mode
            assert np.array_equal(after, np.asarray(before)[:, ::-1])
            assert np.array_equal(after.convert("RGBA"), np.asarray(before.convert("RGBA"))[:, ::-1])


def test_sizes_from_other_dimensions(compare, tmp_path):
    rows = [PIXELS[0], PIXELS[1, :3]]
    source = write(variable_table(rows, "{}"), tmp_path / "in.arrow")
    result = read_variable(compare(source, ".arrow", "--as", "H=d1,W=d0,C=d2"))
    assert [row.tolist() for row in result] == [row.reshape(5, -1, 3).tolist() for row in rows]


def test_polars_categoricals(emit, tmp_path):
    pl.DataFrame({"x": PIXELS[:2], "label": pl.Series(["a", "b"], dtype=pl.Categorical)}).write_ipc(
        tmp_path / "in.arrow"
    )
    run_script(emit(tmp_path / "in.arrow", tmp_path / "out.parquet", "--flip", "0"))
    assert pl.read_parquet(tmp_path / "out.parquet")["label"].to_list() == ["a", "b"]
