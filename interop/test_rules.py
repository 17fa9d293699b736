"""Rules change the rows that they pick as numpy does, and leave the others bit for bit."""

import io
import json

import datasets
import ml_dtypes
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from emitted import assert_same, run_script
from oracle import DTYPES, Column, random_bits
from PIL import Image
from rules import random_rules
from safetensors.numpy import save_file
from tensors import assert_same_bits, fixed_array, read, read_fixed, read_variable, write

rng = np.random.default_rng(0)


def picture(*shape):
    return rng.integers(0, 256, shape, np.uint8)


def write_fixed(path, values, names="HWC"):
    return write(pa.table({"x": fixed_array(Column(values, list(names), None))}), path)


def jpeg(pixels):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "JPEG")
    return file.getvalue()


def decoded(file):
    return np.asarray(Image.open(io.BytesIO(file)))


@pytest.fixture
def convert(stridescope, tmp_path):
    """Converts, and checks that the script writes the same."""

    def run(source, name, *flags):
        result = stridescope("convert", source, tmp_path / name, *flags)
        script = stridescope("convert", source, tmp_path / f"script-{name}", *flags, "--emit", "python").stdout
        (tmp_path / "script.py").write_text(script)
        run_script(tmp_path / "script.py")
        assert_same(tmp_path / f"script-{name}", tmp_path / name)
        return result.stderr

    return run


@pytest.mark.parametrize("seed", range(12))
def test_random_rules(stridescope, convert, tmp_path, seed):
    case = random_rules(seed)
    parts = case.write(tmp_path / "in")
    if seed % 2:
        convert(tmp_path / "in", "out", *case.flags)
        results = [read_fixed(tmp_path / "out" / part.name) for part in parts]
    else:
        convert(tmp_path / "in", "out.arrow", *case.flags)
        results = [read_fixed(tmp_path / "out.arrow")]
    assert_same_bits(np.concatenate([result.logical for result in results]), case.expected)
    row = seed % len(case.expected)
    stridescope("extract", tmp_path / "in", "--row", row, *case.flags, "-o", tmp_path / "row.npy")
    assert_same_bits(np.load(tmp_path / "row.npy"), case.expected[row])


def test_many_batches_and_some_rows(stridescope, tmp_path):
    values = picture(400, 160, 160, 3)
    source = write_fixed(tmp_path / "in.parquet", values)
    flags = "--column x --at 5::7 --flip W --column x --at 100:300 --to WHC --rows 3::2".split()
    stridescope("convert", source, tmp_path / "out.parquet", *flags)
    values[5::7] = values[5::7, :, ::-1].copy()
    values[100:300] = values[100:300].swapaxes(1, 2).copy()
    result = read_fixed(tmp_path / "out.parquet")
    assert_same_bits(result.values, values[3::2])
    assert result.names == list("HWC")


def test_a_split_is_brought_to_the_others_layout_and_dtype(convert, tmp_path):
    train, test = picture(3, 4, 5, 3), picture(2, 4, 5, 3)
    write_fixed(tmp_path / "in" / "train.parquet", (train / 255).astype("f4"))
    write_fixed(tmp_path / "in" / "test.parquet", test.transpose(0, 3, 1, 2), "CHW")
    proof = convert(tmp_path / "in", "out", "--in", "test*", "--to", "HWC", "--scale", "1/255")
    assert '"x" changed in 2 of 5 rows' in proof
    assert read(tmp_path / "out" / "test.parquet").schema == read(tmp_path / "in" / "train.parquet").schema
    assert read(tmp_path / "out" / "train.parquet") == read(tmp_path / "in" / "train.parquet")
    assert_same_bits(read_fixed(tmp_path / "out" / "test.parquet").values, (test * (1 / 255)).astype("f4"))


def test_a_shard_is_brought_to_the_others_shape(convert, tmp_path):
    values = picture(6, 4, 5, 3)
    for index, part in enumerate([values[:2].swapaxes(1, 2), values[2:4], values[4:]]):
        write_fixed(tmp_path / "in" / f"part-{index}.parquet", part)
    convert(tmp_path / "in", "out.parquet", "--in", "part-0*", "--to", "WHC")
    result = read_fixed(tmp_path / "out.parquet")
    assert_same_bits(result.values, values)
    assert result.names == list("HWC")


def test_a_rule_does_not_loosen_a_fixed_shape_unasked(stridescope, tmp_path):
    values = picture(3, 4, 5)
    source, flags = write_fixed(tmp_path / "in.arrow", values, "HW"), ["--at", "1", "--to", "WH"]
    assert "another shape" in stridescope("convert", source, tmp_path / "out.arrow", *flags, status=2).stderr
    stridescope("convert", source, tmp_path / "out.arrow", *flags, "--type", "variable")
    for actual, row in zip(read_variable(tmp_path / "out.arrow"), [values[0], values[1].T, values[2]], strict=True):
        assert_same_bits(actual, row)


def test_a_flat_list_stays_one(convert, tmp_path):
    values = picture(3, 4, 5, 3)
    rows = [values[0].ravel(), values[1].transpose(2, 0, 1).ravel(), values[2].ravel()]
    source = write(pa.table({"x": [*rows, None]}), tmp_path / "in.parquet")
    convert(source, "out.parquet", "--at", "1,3", "--as", "3,4,5", "--to", "1,2,0")
    assert read(tmp_path / "out.parquet")["x"].to_pylist() == [*values.reshape(3, -1).tolist(), None]


def write_pictures(path, files):
    features = datasets.Features(image=datasets.Image(), label=datasets.ClassLabel(names=["cat", "dog"]))
    cells = [file and {"bytes": file, "path": f"{index}.jpg"} for index, file in enumerate(files)]
    labels = [index % 2 for index in range(len(files))]
    datasets.Dataset.from_dict({"image": cells, "label": labels}, features).to_parquet(path)
    return path


def test_untouched_picture_files_keep_their_bytes(convert, tmp_path):
    files = [jpeg(picture(8, 9, 3)), jpeg(picture(6, 7, 3)), jpeg(picture(5, 4)), None, b"not a picture"]
    source = write_pictures(tmp_path / "in.parquet", files)
    flags = "--column image --where label=dog --flip W --column image --at 2 --take C=0,0,0".split()
    convert(source, "out.parquet", *flags)
    cells = read(tmp_path / "out.parquet")["image"].to_pylist()
    before = read(source)["image"].to_pylist()
    assert [cells[row] for row in (0, 3, 4)] == [before[row] for row in (0, 3, 4)]
    assert cells[1]["path"] == "1.jpg"
    loaded = datasets.Dataset.from_parquet(str(tmp_path / "out.parquet"), cache_dir=tmp_path / "cache")
    assert_same_bits(np.asarray(loaded[1]["image"]), decoded(files[1])[:, ::-1])
    assert_same_bits(np.asarray(loaded[2]["image"]), np.dstack([decoded(files[2])] * 3))


@pytest.mark.parametrize("listed", [False, True])
def test_a_binary_column_of_pictures_stays_one(convert, tmp_path, listed):
    files = [jpeg(picture(8, 9, 3)) for _ in range(3)]
    kind = pa.list_(pa.large_binary()) if listed else pa.large_binary()
    source = write(
        pa.table({"x": pa.array([[file] for file in files] if listed else files, kind)}), tmp_path / "in.arrow"
    )
    convert(source, "out.arrow", "--at=-1", "--flip", "C", "--rows", "0,2")
    assert read(tmp_path / "out.arrow").schema == read(source).schema
    first, last = np.ravel(np.array(read(tmp_path / "out.arrow")["x"].to_pylist(), object))
    assert first == files[0]
    assert_same_bits(decoded(last), decoded(files[2])[..., ::-1])


def test_pictures_answer_to_their_dimensions_names(convert, tmp_path):
    files = [jpeg(picture(5, 4)), jpeg(picture(8, 9, 3))]
    source = write_pictures(tmp_path / "in.parquet", files)
    grey, colour = map(decoded, files)
    convert(source, "chw.parquet", "--to", "CHW")
    first, second = read_variable(tmp_path / "chw.parquet", "image")
    assert_same_bits(first, grey[None])
    assert_same_bits(second, colour.transpose(2, 0, 1))
    convert(source, "flipped.parquet", "--flip", "W", "--flip", "C")
    first, second = (decoded(cell["bytes"]) for cell in read(tmp_path / "flipped.parquet")["image"].to_pylist())
    assert_same_bits(first, grey[:, ::-1])
    assert_same_bits(second, colour[:, ::-1, ::-1])


def test_a_saved_recipe_refuses_another_data_set(stridescope, tmp_path):
    source, recipe = write_fixed(tmp_path / "in.parquet", picture(9, 4, 4, 3)), tmp_path / "fix.json"
    stridescope("convert", source, tmp_path / "out.parquet", "--at", "7", "--flip", "W", "--save-recipe", recipe)
    assert json.loads(recipe.read_text())["version"] == 2
    stridescope("convert", source, tmp_path / "copy.arrow")
    stridescope("convert", tmp_path / "copy.arrow", tmp_path / "again.parquet", "--recipe", recipe)
    assert read(tmp_path / "again.parquet") == read(tmp_path / "out.parquet")
    for other in (tmp_path / "out.parquet", write_fixed(tmp_path / "other" / "in.parquet", picture(9, 4, 4, 3))):
        error = stridescope("convert", other, tmp_path / "no.parquet", "--recipe", recipe, status=2).stderr
        assert "made for another data set" in error


def test_a_pattern_of_columns(stridescope, tmp_path):
    arrays = {name: picture(2, 3) for name in ("a.weight", "a.bias", "b.weight")}
    np.savez(tmp_path / "in.npz", **arrays)
    stridescope("convert", tmp_path / "in.npz", tmp_path / "out.arrow", "--column", "*.weight", "--to", "1,0")
    for name, array in arrays.items():
        assert_same_bits(read_fixed(tmp_path / "out.arrow", name).values[0], array.T if "weight" in name else array)


def test_on_dask_rows_keep_their_numbers_and_other_data_is_refused(stridescope, tmp_path):
    from distributed import LocalCluster

    case, script = random_rules(3), tmp_path / "script.py"
    parts = case.write(tmp_path / "in")
    script.write_text(stridescope("convert", tmp_path / "in", tmp_path / "out", *case.flags, "--emit=python").stdout)
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, processes=False, protocol="tcp", **options) as cluster:
        run_script(script, "--scheduler", cluster.scheduler_address)
    results = [read_fixed(tmp_path / "out" / part.name).logical for part in parts]
    assert_same_bits(np.concatenate(results), case.expected)

    write(read(parts[0]).slice(0, 3), parts[0])
    assert "make the script again" in run_script(script, "--force", status=2)
    case.source.values += 1
    case.write(tmp_path / "in")
    assert "not the row that the rules were made for" in run_script(script, "--force", status=2)


def test_null_elements_and_a_skipped_header(convert, tmp_path):
    source = write(pa.table({"x": [[1, None, 255], None, [0, 51, 102]]}), tmp_path / "in.parquet")
    convert(source, "out.parquet", "--at", "0", "--scale=-1", "--shift", "255", "--cast", "int64")
    assert read(tmp_path / "out.parquet")["x"].to_pylist() == [[254, None, 0], None, [0, 51, 102]]

    values = rng.integers(0, 2**16, (2, 3, 4)).astype(">u2")
    source = write(pa.table({"x": [b"\1\2\3\4\5" + row.tobytes() for row in values]}), tmp_path / "raw.parquet")
    convert(source, "raw.arrow", "--skip-bytes", "5", "--as-dtype", ">u2", "--as", "H=3,W=4")
    assert_same_bits(read_fixed(tmp_path / "raw.arrow").values, values.astype("u2"))


@pytest.mark.parametrize("dtype", [*DTYPES, "bfloat16"])
def test_every_bit_pattern_is_scaled_as_numpy_does(stridescope, tmp_path, dtype):
    """More elements than the kernel takes at a time, with the channels in the middle."""
    values = random_bits(rng, [2, 3, 2999], "uint16" if dtype == "bfloat16" else dtype)
    values = values.view(ml_dtypes.bfloat16) if dtype == "bfloat16" else values
    save_file({"x": values}, tmp_path / "in.safetensors")
    rounds = dtype in ("float64", "float16", "int32")
    flags = ["--scale", "1/3,-0.5,1e-3", *["--round"] * rounds, "-o", tmp_path / "row.npy"]
    stridescope("extract", tmp_path / "in.safetensors", *flags)
    with np.errstate(all="ignore"):
        exact = values.astype("f8") * np.array([1 / 3, -0.5, 1e-3])[:, None]
        expected = (np.rint(exact) if rounds else exact).astype(values.dtype if "float" in dtype else "f4")
    assert_same_bits(np.load(tmp_path / "row.npy").view(expected.dtype), expected)


def test_the_pictures_of_other_episodes_keep_their_bytes(stridescope, tmp_path):
    steps = [{"image": jpeg(picture(8, 9, 3)), "reward": index} for index in range(5)]
    source = write(pa.table({"steps": [steps[:2], None, steps[2:4], steps[4:]]}), tmp_path / "in.parquet")
    stridescope("convert", source, tmp_path / "out.parquet", "--at", "1,2", "--flip", "W")
    first, second, third, last = read(tmp_path / "out.parquet")["steps"].to_pylist()
    assert [first, second, last] == [steps[:2], None, steps[4:]]
    for new, old in zip(third, steps[2:4], strict=True):
        assert new["reward"] == old["reward"]
        assert_same_bits(decoded(new["image"]), decoded(old["image"])[:, ::-1])
    error = stridescope("convert", source, tmp_path / "no.parquet", "--at", "2", "--flip", "T", status=2).stderr
    assert "row 2: Each frame belongs to one struct" in error


@pytest.mark.parametrize(("mode", "flags"), [("RGB", "--flip W"), ("YCbCr", "--flip W"), ("RGB", "--take C=0,1,2,0")])
def test_a_declared_mode_never_changes_the_result(stridescope, tmp_path, mode, flags):
    cells = [{"bytes": jpeg(pixels), "path": None} for pixels in (picture(5, 4), picture(8, 9, 3))]
    source = datasets.Dataset.from_dict({"image": cells}, datasets.Features(image=datasets.Image(mode=mode)))
    source.to_parquet(tmp_path / "in.parquet")
    stridescope("convert", tmp_path / "in.parquet", tmp_path / "out.parquet", "--at", "1", *flags.split())
    loaded = datasets.Dataset.from_parquet(str(tmp_path / "out.parquet"), cache_dir=tmp_path / "cache")
    first, second = (np.asarray(row["image"]) for row in source)
    assert_same_bits(np.asarray(loaded[0]["image"]), first)
    assert_same_bits(np.asarray(loaded[1]["image"]), second[:, ::-1] if "flip" in flags else second[..., [0, 1, 2, 0]])


def test_a_split_that_no_rule_picks_is_not_said_to_change(stridescope, tmp_path):
    (tmp_path / "in").mkdir()
    for split in ["train", "test"]:
        pq.write_table(pa.table({"x": [[1, 2], [3, 4]]}), tmp_path / "in" / f"{split}.parquet")
    said = stridescope("convert", tmp_path / "in", tmp_path / "out", "--at=1", "--in=train.parquet", "--flip=0").stderr
    assert "train.parquet" in said
    assert "test.parquet" not in said
