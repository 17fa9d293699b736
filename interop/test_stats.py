"""`stats` against numpy in float64."""

import json

import numpy as np
import pyarrow as pa
import pytest
from oracle import Column
from tensors import fixed_array, variable_table, write

RNG = np.random.default_rng(5)


def assert_figures(figures, values):
    finite = values[np.isfinite(values)].astype("f8")
    assert (figures["min"], figures["max"]) == (finite.min(), finite.max())
    assert (figures["mean"], figures["std"]) == pytest.approx((finite.mean(), finite.std()), rel=1e-10)


def columns_of(stridescope, *args):
    return json.loads(stridescope("stats", *args, "--json").stdout)["columns"]


def test_every_dtype_far_from_zero(stridescope, tmp_path):
    offsets = {"u1": 200, "i1": -90, "u2": 6e4, "i2": -3e4, "u4": 4e9, "i4": -2e9, "u8": 1e10, "i8": -1e10}
    offsets |= {"f2": 900, "f4": 1e7, "f8": 1e10}
    arrays = {dtype: (offset + RNG.normal(0, 4, (90, 31, 17, 3))).astype(dtype) for dtype, offset in offsets.items()}
    arrays["f4"][3, 4, 5], arrays["f4"][80, 0, 0, 1] = np.nan, -np.inf
    table = pa.table({name: fixed_array(Column(values, list("HWC"), [2, 0, 1])) for name, values in arrays.items()})
    columns = columns_of(stridescope, write(table, tmp_path / "in.parquet", row_group_size=7))
    assert [column["name"] for column in columns] == list(arrays)
    for column, values in zip(columns, arrays.values(), strict=True):
        assert (column["dtype"], column["shapes"]) == (values.dtype.name, [{"shape": [3, 31, 17], "rows": 90}])
        counts = [test(values).sum() for test in (np.isfinite, np.isnan, np.isinf)]
        assert [column[key] for key in ("count", "nan", "infinite")] == counts
        assert_figures(column, values)
        for figures, channel in zip(column["channels"], np.moveaxis(values, -1, 0), strict=True):
            assert_figures(figures, channel)


def test_splits_on_the_pool_after_a_recipe(stridescope, tmp_path):
    splits = {"test": RNG.integers(0, 99, (4, 96, 96, 3), "u1"), "train": RNG.integers(0, 256, (700, 96, 96, 3), "u1")}
    for name, values in splits.items():
        write(pa.table({"x": fixed_array(Column(values, list("HWC"), None))}), tmp_path / f"{name}.arrow")
    columns = columns_of(stridescope, tmp_path, "--flip", "C", "--to", "CHW", "--scale", "1/255")
    for column in columns:
        values = (splits.pop(column["dataset"].removesuffix(".arrow")) * (1 / 255)).astype("f4")
        assert_figures(column["channels"][0], values[..., 2])
    assert not splits


def test_variable_shapes_and_null_rows(stridescope, tmp_path):
    rows = [RNG.normal(3, 2, shape) for shape in [(5, 70), (9, 70), (9, 70), (0, 70)]]
    [column] = columns_of(stridescope, write(variable_table([*rows, None], "{}"), tmp_path / "in.arrow"))
    assert (column["rows"], column["rowsRead"], column["nullRows"], column["channels"]) == (5, 5, 1, None)
    assert column["shapes"][0] == {"shape": [9, 70], "rows": 2}
    assert_figures(column, np.concatenate(rows))
