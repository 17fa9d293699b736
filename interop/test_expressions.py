"""Every generated numpy, PyTorch and einops expression gives the bytes that Stridescope itself writes."""

import json
import math

import datasets
import numpy as np
import pytest
import torch
from oracle import random_bits, random_case
from PIL import Image
from rules import random_rules
from tensors import assert_same_bits, variable_table, write

LIBRARIES = ["numpy", "torch", "einops"]


def run(code, library, row, permutation):
    """Gives the code the second row of a batch, as a loader would, and returns `y` as a numpy array."""
    batch = np.stack([row, row])
    order = permutation or list(range(row.ndim))
    scope = {"x": torch.from_numpy(batch)[1].permute(order) if library == "torch" else batch[1].transpose(order)}
    with np.errstate(all="ignore"):
        exec(code, scope)
    return scope["y"].numpy() if library == "torch" else scope["y"]


def check(stridescope, tmp_path, rows, names, permutation, flags):
    """The code is generated from the first row, and must be right for all."""
    source, output = tmp_path / "rows.arrow", tmp_path / "row.npy"
    declared = {key: value for key, value in {"dim_names": names, "permutation": permutation}.items() if value}
    write(variable_table(rows, json.dumps(declared)), source)
    codes = {library: stridescope("extract", source, *flags, "--emit", library).stdout for library in LIBRARIES}
    results = []
    for index, row in enumerate(rows):
        stridescope("extract", source, *flags, "--row", index, "-o", output)
        expected = np.load(output)
        for library, code in codes.items():
            y = run(code, library, row, permutation)
            assert (y.dtype, y.shape, y.tobytes()) == (expected.dtype, expected.shape, expected.tobytes()), code
            results.append(y)
    return results


@pytest.mark.parametrize("seed", range(48))
def test_random_recipe(stridescope, tmp_path, seed):
    case = random_case(seed)
    source = case.source
    results = check(stridescope, tmp_path, [source.values[0]], source.names, source.permutation, case.flags)
    assert results[0].tobytes() == case.result.logical[0].tobytes()
    if "--to" in case.flags:
        assert all(y.transpose(np.argsort(case.result.order)).flags.c_contiguous for y in results)


@pytest.mark.parametrize(
    "flags",
    [
        "--as WCH --to CHW",
        "--as=-1,3 --take 1=2,0,1 --take 0=1,0,1",
        "--as=-1,7 --offset 5",
        "--as=-1,4 --strides 9,-2 --offset 8",
        "--as=-1,2,3 --strides=-4,0,1 --offset 20",
        "--as HWC --strides 1,-1,0 --offset 9",
        "--as-dtype >u8 --as=-1 --offset 1 --flip 0",
        "--as-dtype bool",
        "--as-dtype >bfloat16 --as=-1,3 --flip 1 --cast bool",
        "--as () --offset 3",
        "--skip-bytes 3 --as-dtype >u4 --as=-1,2 --offset 0 --take 0=-1,::-2,1:3",
        "--skip-bytes 7 --as-dtype uint8 --scale 1e20 --shift=-1/3",
        "--skip-bytes 1 --as=-1 --offset 1",
        "--to WCH --keep-logical --scale 1/3,2,-5 --round --cast int32",
        "--as 0,4 --offset 999",
        "--take H=-2::-2 --take W=:0:-1 --to WCH --keep-logical",
    ],
)
def test_rows_of_other_shapes(stridescope, tmp_path, flags):
    rng = np.random.default_rng(0)
    rows = [random_bits(rng, shape, "uint16") for shape in ([4, 5, 3], [7, 3, 3])]
    check(stridescope, tmp_path, rows, ["H", "W", "C"], [2, 0, 1], flags.split())


def test_cast_rounds_once(stridescope, tmp_path):
    just_above_a_tie = np.array([1 + 2**-11 + 2**-40, math.pi])
    check(stridescope, tmp_path, [just_above_a_tie], None, None, ["--cast", "float16"])


def test_names_stay_text(stridescope, tmp_path):
    names = ['a\nraise SystemExit("a name ran")', 'b" -> \r', "lambda"]
    check(stridescope, tmp_path, [np.arange(24).reshape(2, 3, 4)], names, None, ["--to", "2,0,1"])


@pytest.mark.parametrize("seed", range(100, 112, 2))
def test_random_rules(stridescope, tmp_path, seed):
    case = random_rules(seed)
    case.write(tmp_path)
    for library in LIBRARIES:
        code = stridescope("extract", tmp_path, *case.flags, "--emit", library).stdout
        for number, row in enumerate(case.source.values):
            y = run(code.replace("\nrow = 0", f"\nrow = {number}"), library, row, case.source.permutation)
            assert_same_bits(y, case.expected[number])


@pytest.mark.parametrize("library", LIBRARIES)
def test_another_array_than_the_stored_one_is_refused(stridescope, tmp_path, library):
    pixels = np.random.default_rng(0).integers(0, 256, (5, 6, 3), np.uint8)
    columns = {"image": [Image.fromarray(pixels)], "array": [pixels]}
    features = datasets.Features(image=datasets.Image(), array=datasets.Array3D(pixels.shape, "uint8"))
    dataset = datasets.Dataset.from_dict(columns, features)
    dataset.to_parquet(tmp_path / "in.parquet")
    formatted = dataset.with_format("torch")[0]
    for name in columns:
        code = stridescope("extract", tmp_path / "in.parquet", "--column", name, "--flip=1", "--emit", library).stdout
        with pytest.raises(AssertionError):
            exec(code, {"x": formatted[name] if library == "torch" else formatted[name].numpy()})
        scope = {"cell": dataset[0][name], "np": np}
        exec(code.replace("# x = ", "x = "), scope)
        assert_same_bits(np.asarray(scope["y"]), pixels[:, ::-1])
