"""`diff` on pairs made by numpy and PyTorch. Every fix goes back through `convert`.

CASES=1000 runs the whole set; SEED chooses another.
"""

import json
import os

import datasets
import numpy as np
import pyarrow as pa
import pytest
import torch
from oracle import Column
from safetensors.torch import save_file
from tensors import fixed_array, read_fixed, read_variable, variable_table, write

CASES = int(os.environ.get("CASES", "60"))
FIRST = 1_000_000 * int(os.environ.get("SEED", "0"))
MEAN, STD = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]


@pytest.fixture
def diff(driver, tmp_path):
    def run(*args):
        answer = driver(cwd=tmp_path, args=["diff", *map(str, args), "--json"])
        assert answer["status"] in (0, 1), answer["stderr"]
        return json.loads(answer["stdout"]) | {"status": answer["status"]}

    return run


def pictures(rng, rows, height, width):
    """Smooth, with a little noise and a black border, so that a wrong crop or flip is nearly right."""
    coarse = torch.from_numpy(rng.random((rows, 3, 4, 4)))
    smooth = torch.nn.functional.interpolate(coarse, (height, width), mode="bicubic").permute(0, 2, 3, 1).numpy()
    values = (smooth * 255 + rng.normal(0, 2, smooth.shape)).clip(0, 255).astype("u1")
    values[:, : rng.integers(3)] = 0
    for row in np.flatnonzero(rng.random(rows) < rng.choice([0, 0.3, 0.7]))[1:]:
        values[row] = [0, values[row, -1, 0], np.maximum(values[row], values[row, ::-1, ::-1])][rng.integers(3)]
    return values


def by_numpy(rng, x):
    steps = {
        "same": lambda: x,
        "cast": lambda: x.astype(rng.choice(["f2", "f4", "f8", "i2", "i8"])),
        "unit": lambda: x.astype(rng.choice(["f2", "f4", "f8"])) / 255,
        "signed": lambda: x.astype("f4") / 127.5 - 1,
        "imagenet": lambda: (x.astype("f4") / 255 - np.float32(MEAN)) / np.float32(STD),
        "own": lambda: ((x - x.mean((0, 1, 2))) / x.std((0, 1, 2))).astype("f4"),
        "caffe": lambda: x.astype("f4") - np.float32([103.939, 116.779, 123.68]),
        "centred": lambda: (x.astype("i2") - 128).astype("i1"),
        "inverted": lambda: 255 - x,
    }
    name = rng.choice(list(steps))
    x = steps[name]()
    x = x[..., rng.permutation(3)] if rng.random() < 0.4 else x
    for axis in (1, 2):
        x = x.take(range(rng.integers(4), x.shape[axis] - rng.integers(4)), axis) if rng.random() < 0.25 else x
        x = np.flip(x, axis) if rng.random() < 0.25 else x
    return name, x.transpose(0, *(rng.permutation(3) + 1)) if rng.random() < 0.6 else x


def by_torch(rng, values):
    x = torch.from_numpy(values).permute(0, 3, 1, 2)
    x = x.flip(1) if rng.random() < 0.3 else x
    x = torch.rot90(x, int(rng.integers(4)), (2, 3)) if rng.random() < 0.3 else x
    x = x[..., 2:-2, 2:-2] if rng.random() < 0.3 else x
    mean, std = (torch.tensor(each)[:, None, None] for each in (MEAN, STD))
    steps = {
        "permute": lambda: x,
        "to_tensor": lambda: x.float().div(255),
        "normalize": lambda: x.float().div(255).sub(mean).div(std),
        "half": lambda: x.float().div(255).sub(mean).div(std).half(),
        "tanh": lambda: x.float().mul(1 / 255).mul(2).sub(1),
        "levels": lambda: x.float().div(17).round().byte(),
    }
    name = rng.choice(list(steps))
    return name, steps[name]().numpy()


def save(values, path, rng, names=None):
    """In any order of storage, since only the logical values count."""
    order = rng.permutation(values.ndim - 1).tolist() if rng.random() < 0.3 else None
    stored = values.transpose(0, *(np.argsort(order) + 1)) if order else values
    names = [names[dim] for dim in np.argsort(order)] if order and names else names
    path = path.with_suffix(rng.choice([".arrow", ".parquet"]))
    return write(pa.table({"x": fixed_array(Column(np.ascontiguousarray(stored), names, order))}), path)


def rows_apart(ours, theirs, is_scaled):
    if (ours.shape, ours.dtype) != (theirs.shape, theirs.dtype):
        return list(range(len(ours)))
    if ours.dtype.kind != "f":
        return np.flatnonzero((ours != theirs).reshape(len(ours), -1).any(1)).tolist()
    size = max(np.nanmax(theirs).item(), 0) - min(np.nanmin(theirs).item(), 0)
    atol = 1e-8 + is_scaled * size * np.finfo(theirs.dtype).eps.item()
    close = np.isclose(theirs.astype("f8"), ours.astype("f8"), atol=atol, equal_nan=True)
    return np.flatnonzero(~close.reshape(len(ours), -1).all(1)).tolist()


def test_random_pipelines(diff, convert, tmp_path):
    missed = []
    for seed in range(FIRST, FIRST + CASES):
        rng = np.random.default_rng(seed)
        height = rng.integers(12, 40)
        a = pictures(rng, rng.integers(10, 50), height, rng.choice([height, rng.integers(12, 40)]))
        name, clean = (by_torch if seed % 2 else by_numpy)(rng, a)
        b = clean.copy()
        spoilt = sorted(rng.choice(len(a), rng.integers(4), replace=False).tolist())
        for row in spoilt:
            at = (row, *(rng.integers(size) for size in b.shape[1:]))
            b[at] = b[at] - 7 if b[at] > 100 else b[at] + 7
        path = save(a, tmp_path / "a", rng, list("HWC") if rng.random() < 0.5 else None)
        report = diff(path, save(b, tmp_path / "b", rng))
        [column] = report["columns"]
        fix = column["fix"] or []
        convert(path, "fixed.arrow", *fix, "--force")
        fixed = read_fixed(tmp_path / "fixed.arrow").logical
        is_scaled = any(flag.startswith(("--scale", "--shift")) for flag in fix)
        told = f"{seed}: {name} {a.shape} to {b.shape} gave {fix}"
        assert set(rows_apart(fixed, b, is_scaled)) <= set(column["rows"]), told
        assert (column["verdict"] == "different") == bool(column["rows"]), told
        assert (column["verdict"] == "equal") == (a.dtype == b.dtype and np.array_equal(a, b)), told
        assert report["status"] == (column["verdict"] not in ("equal", "close")), told
        if column["rows"] != spoilt or rows_apart(fixed, clean, is_scaled):
            missed.append(f"{told} and rows {column['rows']} for {spoilt}")
    print(f"{CASES - len(missed)} of {CASES} were found", *missed, sep="\n")
    assert len(missed) <= CASES / 100


def test_errors_are_numpys_on_the_pool(diff, tmp_path):
    rng = np.random.default_rng(1)
    a = rng.normal(size=(150, 3, 100, 100)).astype("f4")
    b = a * (1 + rng.uniform(-5e-6, 5e-6, a.shape)).astype("f4")
    b[[3, 149]] += rng.normal(0, 1e-3, b[:2].shape).astype("f4")
    order = rng.permutation(150)
    write(pa.table({"id": np.arange(150), "x": fixed_array(Column(a, None, None))}), tmp_path / "a.parquet")
    table = pa.table({"id": order.astype("i2"), "x": fixed_array(Column(b[order], None, None))})
    write(table, tmp_path / "b.arrow", max_chunksize=11)
    report = diff("a.parquet", "b.arrow", "--key", "id")
    [column] = report["columns"]
    errors = np.abs(b.astype("f8") - a)
    assert (report["fields"], column["rows"], column["fix"]) == ([], [3, 149], None)
    assert (column["maxAbs"], column["meanAbs"]) == pytest.approx((errors.max(), errors.mean()), rel=1e-9)
    assert [column["worst"]["row"], *column["worst"]["index"]] == list(np.unravel_index(errors.argmax(), a.shape))
    loose = diff("a.parquet", "b.arrow", "--key", "id", "--atol", "0.01")
    assert (loose["status"], loose["columns"][0]["verdict"]) == (0, "close")


def test_shapes_that_vary(diff, convert, tmp_path):
    rng = np.random.default_rng(2)
    a = [pictures(rng, 1, *rng.integers(12, 30, 2))[0] for _ in range(20)]
    b = [np.ascontiguousarray(row[2:-3, :, ::-1].transpose(2, 0, 1)) / np.float32(255) for row in a]
    write(variable_table([*a, None, None], "{}"), tmp_path / "a.parquet")
    write(variable_table([*b, None, None], "{}"), tmp_path / "b.arrow")
    [column] = diff("a.parquet", "b.arrow")["columns"]
    assert column["verdict"] == "explained"
    convert("a.parquet", "fixed.arrow", *column["fix"])
    for ours, theirs in zip(read_variable(tmp_path / "fixed.arrow"), b, strict=False):
        np.testing.assert_allclose(ours, theirs, rtol=1e-6)


def test_a_ported_checkpoint(diff, tmp_path):
    torch.manual_seed(0)
    layers = [torch.nn.Conv2d(8, 8, 3), torch.nn.BatchNorm2d(8), torch.nn.Linear(32, 32), torch.nn.Linear(32, 4)]
    state = torch.nn.Sequential(*layers).state_dict()
    np.savez(tmp_path / "a.npz", **{name: tensor.numpy() for name, tensor in state.items()})
    port = state | {
        "0.weight": state["0.weight"].permute(2, 3, 1, 0),
        "0.bias": state["0.bias"].bfloat16(),
        "2.weight": state["2.weight"].T.half(),
        "3.weight": state["3.weight"] + 0.01 * torch.randn(4, 32),
        "3.bias": torch.randn(4),
        "extra": torch.ones(2),
    }
    del port["1.running_var"]
    save_file({name: tensor.contiguous() for name, tensor in port.items()}, tmp_path / "b.safetensors")
    columns = diff("a.npz", "b.safetensors")["columns"]
    assert [column["name"] for column in columns] == [*state, "extra"]
    assert {each["name"]: each["fix"] or each["verdict"] for each in columns if each["verdict"] != "equal"} == {
        "0.weight": ["--to", "2,3,1,0"],
        "0.bias": ["--cast", "bfloat16"],
        "1.running_var": "only-a",
        "2.weight": ["--to", "1,0", "--cast", "float16"],
        "3.weight": "different",
        "3.bias": "different",
        "extra": "only-b",
    }


def test_classes_are_compared_by_name(diff, tmp_path):
    def save(name, labels, classes=None):
        data = datasets.Dataset.from_dict({"label": labels})
        data = data.cast_column("label", datasets.ClassLabel(names=classes)) if classes else data
        data.to_parquet(tmp_path / name)
        return name

    a = save("a.parquet", [0, 1, 2], ["cat", "dog", "cup"])
    for labels, classes, rows in [
        ([0, 1, 2], ["dog", "cat", "cup"], [0, 1]),
        ([1, 0, 2], ["dog", "cat", "cup"], []),
        (["cat", "cup", "cup"], None, [1]),
        ([0, 1, 1], None, [2]),
    ]:
        [found] = diff(a, save("b.parquet", labels, classes))["datasets"]
        assert [row for field in found["fields"] for row in field["rows"]] == rows


def test_a_stack_against_a_file_for_each_row(diff, tmp_path):
    stack = np.random.default_rng(3).random((5, 3, 4), "f4")
    np.save(tmp_path / "stack.npy", stack)
    (tmp_path / "rows").mkdir()
    for index, row in enumerate(stack):
        torch.save(torch.tensor(row), tmp_path / "rows" / f"{index}.pt")
    for sides in [("stack.npy", "rows"), ("rows", "stack.npy")]:
        report = diff(*sides, "--rows-axis", 0)
        assert (report["rows"], report["status"]) == ([5, 5], 0)
