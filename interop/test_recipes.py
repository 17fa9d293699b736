"""What `convert` and `extract` write equals what numpy and PyTorch compute."""

import itertools

import ml_dtypes
import numpy as np
import pyarrow as pa
import pytest
import torch
from conftest import ROOT
from oracle import Column, random_bits, random_case
from PIL import Image
from safetensors.numpy import save_file
from tensors import assert_same_bits, fixed_array, read, read_fixed, read_variable, variable_table, write

PAIRS = list(itertools.product([".parquet", ".arrow", ".arrows"], [".parquet", ".feather", ".arrows"]))
rng = np.random.default_rng(0)


def picture(*shape):
    return rng.integers(0, 256, shape, np.uint8)


def write_fixed(path, values, names=None, permutation=None, **options):
    column = fixed_array(Column(values, names and list(names), permutation))
    return write(pa.table({"id": np.arange(len(values)), "x": column}), path, **options)


@pytest.mark.parametrize("seed", range(1000, 1108))
def test_random_recipe(stridescope, tmp_path, seed):
    case, (first, second) = random_case(seed), PAIRS[seed // 12 % len(PAIRS)]
    source = write(pa.table({"x": fixed_array(case.source)}), tmp_path / f"in{first}")
    stridescope("convert", source, tmp_path / f"out{second}", *case.flags)
    result = read_fixed(tmp_path / f"out{second}")
    assert_same_bits(result.values, case.result.values)
    assert (result.names, result.order) == (case.result.names, case.result.order)
    if seed % 5 == 0:
        stridescope("extract", source, "--row=-1", *case.flags, "-o", tmp_path / "row.npy")
        assert_same_bits(np.load(tmp_path / "row.npy"), case.result.logical[-1])
    if seed % 5 == 1 and "--keep-logical" not in case.flags:
        stridescope("convert", source, tmp_path / "rows.npy", *case.flags)
        assert_same_bits(np.load(tmp_path / "rows.npy"), case.result.logical)


@pytest.mark.parametrize("suffix", [".parquet", ".arrow"])
def test_channels_last_is_pytorchs(stridescope, tmp_path, suffix):
    x = torch.randn(2, 3, 5, 7, generator=torch.Generator().manual_seed(0))
    source, out = write_fixed(tmp_path / f"in{suffix}", x.numpy(), "CHW"), tmp_path / f"out{suffix}"
    result = stridescope("convert", source, out, "--to", "HWC", "--keep-logical")
    column = read_fixed(out)
    assert_same_bits(column.values, x.permute(0, 2, 3, 1).contiguous().numpy())
    assert_same_bits(column.logical, x.numpy())
    assert column.names == ["H", "W", "C"]
    assert "pyarrow 25" in result.stderr


@pytest.mark.parametrize("suffix", [".parquet", ".arrow"])
def test_many_batches_keep_their_order(stridescope, tmp_path, suffix):
    values = picture(700, 160, 200, 3)
    source = write_fixed(tmp_path / f"in{suffix}", values, "HWC")
    stridescope("convert", source, tmp_path / f"out{suffix}", "--to", "CHW")
    assert_same_bits(read_fixed(tmp_path / f"out{suffix}").values, values.transpose(0, 3, 1, 2))
    assert read(tmp_path / f"out{suffix}")["id"].to_pylist() == list(range(700))


@pytest.mark.parametrize(
    ("text", "rows"), [("3:9", slice(3, 9)), ("::7", slice(None, None, 7)), ("0,2,-1", [0, 2, -1])]
)
def test_some_rows(stridescope, tmp_path, text, rows):
    values = picture(30, 4, 5)
    source = write_fixed(tmp_path / "in.parquet", values, row_group_size=8)
    stridescope("convert", source, tmp_path / "out.arrow", "--rows", text, "--flip", "1")
    assert_same_bits(read_fixed(tmp_path / "out.arrow").values, values[rows, :, ::-1])
    assert read(tmp_path / "out.arrow")["id"].to_pylist() == np.arange(30)[rows].tolist()


def test_variable_shapes_follow_a_reorder(stridescope, tmp_path):
    rows = [None, picture(4, 5, 3), picture(0, 2, 3), picture(6, 2, 3)]
    table = variable_table(rows, '{"dim_names": ["H", "W", "C"], "uniform_shape": [null, null, 3]}')
    stridescope("convert", write(table, tmp_path / "in.arrow"), tmp_path / "out.arrow", "--to", "CHW")
    first, *rest = read_variable(tmp_path / "out.arrow")
    assert first is None
    for actual, row in zip(rest, rows[1:], strict=True):
        assert_same_bits(actual, row.transpose(2, 0, 1))
    assert b'{"dim_names":["C","H","W"],"uniform_shape":[3,null,null]}' in (tmp_path / "out.arrow").read_bytes()

    error = stridescope("convert", tmp_path / "in.arrow", tmp_path / "no.arrow", "--type", "fixed", status=2)
    assert "row 2" in error.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.arrow", "out.arrow"]
    assert "pyarrow 25" in stridescope("convert", tmp_path / "in.arrow", tmp_path / "out.parquet").stderr


def test_fixed_to_variable_and_back(stridescope, tmp_path):
    values = random_bits(rng, [3, 4, 5, 2], "float32")
    source = write_fixed(tmp_path / "in.parquet", values, "HWC", [2, 0, 1])
    stridescope("convert", source, tmp_path / "variable.parquet", "--type", "variable")
    assert_same_bits(np.stack(read_variable(tmp_path / "variable.parquet")), values)
    stridescope("convert", tmp_path / "variable.parquet", tmp_path / "out.parquet", "--type", "fixed")
    assert read(tmp_path / "out.parquet").schema == read(source).schema
    assert_same_bits(read_fixed(tmp_path / "out.parquet").values, values)


@pytest.mark.parametrize("suffix", [".parquet", ".arrow"])
def test_nulls_stay_null(stridescope, tmp_path, suffix):
    source = write(pa.table({"x": [None, [1, None, 3, 4, 5, None], [1, 2, 3, 4, 5, 6]]}), tmp_path / "in.parquet")
    out = tmp_path / f"out{suffix}"
    stridescope("convert", source, out, "--as", "2,3", "--to", "1,0", "--cast", "uint8", "--type", "list")
    assert read(out)["x"].to_pylist() == [None, [[1, 4], [None, 5], [3, None]], [[1, 4], [2, 5], [3, 6]]]
    assert "null" in stridescope("convert", source, tmp_path / "out.npy", status=2).stderr


def test_column_in_a_struct_beside_its_shapes(stridescope, tmp_path):
    cells = [{"note": "a", "x": [1, 2, 3, 4, 5, 6], "x_shape": [2, 3]}, None]
    stridescope("convert", write(pa.table({"s": cells}), tmp_path / "in.arrow"), tmp_path / "out.arrow", "--to", "1,0")
    expected = {"note": "a", "x": {"data": [1, 4, 2, 5, 3, 6], "shape": [3, 2]}}
    assert read(tmp_path / "out.arrow")["s"].to_pylist() == [expected, None]


def test_frames_stay_a_list(stridescope, tmp_path):
    values = picture(3, 2, 4)
    frames = fixed_array(Column(values, ["H", "W"], None)).take([0, None, 1, 2])
    episodes = pa.ListArray.from_arrays([0, 3, 3, 4], frames)
    stridescope(
        "convert", write(pa.table({"x": episodes}), tmp_path / "in.arrow"), tmp_path / "out.arrow", "--flip", "W"
    )
    column = read(tmp_path / "out.arrow")["x"]
    first, second, third = values[..., ::-1].reshape(3, -1).tolist()
    assert column.type == episodes.type
    assert column.to_pylist() == [[first, None, second], [], [third]]


def test_two_columns_and_a_saved_recipe(stridescope, tmp_path):
    image, mask = picture(2, 4, 5, 3), picture(2, 4, 5)
    columns = {"x": fixed_array(Column(image, list("HWC"), None)), "mask": fixed_array(Column(mask, list("HW"), None))}
    source, recipe = write(pa.table(columns), tmp_path / "in.parquet"), tmp_path / "fix.json"
    flags = "--column x --flip W --to CHW --column mask --flip W --cast int64".split()
    stridescope("convert", source, tmp_path / "out.parquet", *flags, "--save-recipe", recipe)
    assert_same_bits(read_fixed(tmp_path / "out.parquet").values, image[:, :, ::-1].transpose(0, 3, 1, 2))
    assert_same_bits(read_fixed(tmp_path / "out.parquet", "mask").values, mask[:, :, ::-1].astype("int64"))
    stridescope("convert", source, tmp_path / "again.parquet", "--recipe", recipe)
    assert (tmp_path / "again.parquet").read_bytes() == (tmp_path / "out.parquet").read_bytes()


def test_bfloat16_keeps_its_bits(stridescope, tmp_path):
    values = random_bits(rng, [3, 4], "uint16").view(ml_dtypes.bfloat16)
    save_file({"x": values}, tmp_path / "in.safetensors")
    stridescope("convert", tmp_path / "in.safetensors", tmp_path / "out.parquet", "--to", "1,0")
    cells = read(tmp_path / "out.parquet")["x"].combine_chunks().storage.flatten().to_pylist()
    assert b"".join(cells) == values.T.tobytes()


def test_shards_of_differing_fixed_shapes_share_a_file(stridescope, tmp_path):
    parts = [picture(2, 3, 4), picture(1, 5, 4)]
    for index, part in enumerate(parts):
        write_fixed(tmp_path / "in" / f"part-{index}.parquet", part)
    stridescope("convert", tmp_path / "in", tmp_path / "out.parquet")
    for actual, row in zip(read_variable(tmp_path / "out.parquet"), [*parts[0], *parts[1]], strict=True):
        assert_same_bits(actual, row)


def test_folder_of_samples_stays_one(stridescope, tmp_path):
    samples = {"a.npy": picture(4, 5, 3), "b.npy": np.asfortranarray(picture(6, 2, 3))}
    (tmp_path / "in").mkdir()
    for name, sample in samples.items():
        np.save(tmp_path / "in" / name, sample)
    stridescope("convert", tmp_path / "in", tmp_path / "out", "--to", "2,0,1")
    for name, sample in samples.items():
        assert_same_bits(np.load(tmp_path / "out" / name), sample.transpose(2, 0, 1))


@pytest.mark.parametrize("shape", [(9, 7), (9, 7, 3), (9, 7, 4)])
def test_png_has_the_values(stridescope, tmp_path, shape):
    values = picture(1, *shape)
    stridescope("extract", write_fixed(tmp_path / "in.arrow", values), "-o", tmp_path / "row.png")
    assert_same_bits(np.asarray(Image.open(tmp_path / "row.png")), values[0])


def test_unlike_shards_never_share_a_file(stridescope, tmp_path):
    for index, unit in enumerate(["s", "ns"]):
        write(pa.table({"t": pa.array([1], pa.timestamp(unit))}), tmp_path / "in" / f"data-0000{index}-of-00002.arrow")
    assert (
        "data-00001-of-00002.arrow" in stridescope("convert", tmp_path / "in", tmp_path / "out.arrow", status=2).stderr
    )


def test_repaired_sample(stridescope, tmp_path):
    """The browser's journey test shows that its export has this file's bytes."""
    source = ROOT / "public" / "samples" / "reshaped.parquet"
    stridescope("convert", source, tmp_path / "out.parquet", "--as=HWC", "--to=CHW")
    expected = read_fixed(source, "image").values.reshape(-1, 96, 128, 3).transpose(0, 3, 1, 2)
    assert_same_bits(read_fixed(tmp_path / "out.parquet", "image").values, expected)
    assert read(tmp_path / "out.parquet").drop("image") == read(source).drop("image")
