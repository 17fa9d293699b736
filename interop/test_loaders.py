"""The loader that read the input reads the output."""

import json

import datasets
import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from datasets import Array3D, ClassLabel, Dataset, DatasetDict, Features, List
from oracle import Column
from PIL import Image
from tensors import assert_same_bits, fixed_array, read, write

rng = np.random.default_rng(0)
PIXELS = rng.integers(0, 256, (6, 8, 5, 3), np.uint8)
LABELS = ClassLabel(names=["cat", "dog"])


def arrays() -> Dataset:
    features = Features({"x": Array3D((8, 5, 3), "uint8"), "label": LABELS})
    return Dataset.from_dict({"x": PIXELS, "label": [0, 1] * 3}, features)


def images(cells: list, feature=datasets.Image()) -> Dataset:  # noqa: B008
    return Dataset.from_dict({"x": cells}, Features({"x": feature}))


@pytest.fixture
def load(tmp_path):
    return lambda path: Dataset.from_parquet(str(path), cache_dir=tmp_path / "cache")


def test_arrays_keep_their_type(stridescope, tmp_path, load):
    arrays().to_parquet(tmp_path / "in.parquet")
    stridescope("convert", tmp_path / "in.parquet", tmp_path / "out.parquet", "--as", "HWC", "--to", "CHW")
    result = load(tmp_path / "out.parquet")
    assert result.features == Features({"x": Array3D((3, 8, 5), "uint8"), "label": LABELS})
    assert np.array_equal(result.with_format("numpy")[:]["x"], PIXELS.transpose(0, 3, 1, 2))


@pytest.mark.parametrize("kind", ["huggingface", "image", "list"])
def test_canonical_tensors_for_datasets(stridescope, tmp_path, load, kind):
    planes = np.ascontiguousarray(PIXELS.transpose(0, 3, 1, 2))
    source = write(pa.table({"x": fixed_array(Column(planes, list("CHW"), [1, 2, 0]))}), tmp_path / "in.arrow")
    stridescope("convert", source, tmp_path / "out.parquet", "--type", kind)
    assert np.array_equal([np.asarray(row["x"]) for row in load(tmp_path / "out.parquet")], PIXELS)
    refusal = stridescope(
        "convert", source, tmp_path / "no.parquet", "--type", kind, "--to", "CHW", "--keep-logical", status=2
    )
    assert "--keep-logical" in refusal.stderr


def test_images_come_back_as_images(stridescope, tmp_path, load):
    grey = PIXELS[2, ..., 0]
    pictures = [PIXELS[0], PIXELS[1, :4], grey, grey.astype("uint16") * 257, grey.astype("float32") / 3, grey > 99]
    images([None, *map(Image.fromarray, pictures)]).to_parquet(tmp_path / "in.parquet")
    stridescope("convert", tmp_path / "in.parquet", tmp_path / "out.parquet", "--flip", "1")
    first, *rest = load(tmp_path / "out.parquet")["x"]
    assert first is None
    for actual, expected in zip(rest, pictures, strict=True):
        assert actual.mode == Image.fromarray(expected).mode
        assert np.array_equal(np.asarray(actual), expected[:, ::-1])


def test_lists_of_images_of_any_size(stridescope, tmp_path, load):
    rows = [[PIXELS[0], PIXELS[1, :3, :4]], [PIXELS[2]]]
    cells = [[Image.fromarray(frame) for frame in row] for row in rows]
    images(cells, List(datasets.Image())).to_parquet(tmp_path / "in.parquet")
    stridescope("convert", tmp_path / "in.parquet", tmp_path / "out.parquet", "--take", "3=2,1,0")
    for actual, row in zip(load(tmp_path / "out.parquet")["x"], rows, strict=True):
        for frame, expected in zip(actual, row, strict=True):
            assert_same_bits(np.asarray(frame), expected[..., ::-1])


def test_images_that_no_longer_fit_become_tensors(stridescope, tmp_path):
    images([Image.fromarray(PIXELS[0, :, :3])]).to_parquet(tmp_path / "in.parquet")
    result = stridescope("convert", tmp_path / "in.parquet", tmp_path / "out.parquet", "--to", "2,0,1")
    schema = read(tmp_path / "out.parquet").schema
    assert schema.field("x").type.extension_name == "arrow.variable_shape_tensor"
    assert json.loads(schema.metadata[b"huggingface"])["info"]["features"] == {}
    assert "datasets cannot load" in result.stderr


def test_saved_folder(stridescope, tmp_path):
    DatasetDict(train=arrays(), test=arrays().select([1])).save_to_disk(
        tmp_path / "in", num_shards={"train": 2, "test": 1}
    )
    stridescope("convert", tmp_path / "in", tmp_path / "out", "--to", "2,0,1")
    before, after = datasets.load_from_disk(tmp_path / "in"), datasets.load_from_disk(tmp_path / "out")
    assert after["test"].features == Features({"x": Array3D((3, 8, 5), "uint8"), "label": LABELS})
    assert np.array_equal(after["train"].with_format("numpy")[:]["x"], PIXELS.transpose(0, 3, 1, 2))
    assert after["train"]._fingerprint != before["train"]._fingerprint


CARD = """---
license: mit
dataset_info:
  features:
  - name: x
    dtype:
      array3_d:
        shape: [8, 5, 3]
        dtype: uint8
  - name: label
    dtype:
      class_label:
        names:
          '0': cat
          '1': dog
---
# Pets
"""


@pytest.mark.parametrize("kind", ["huggingface", "image", "list"])
def test_repository_with_a_card(stridescope, tmp_path, kind):
    (tmp_path / "in" / "data").mkdir(parents=True)
    arrays().to_parquet(tmp_path / "in" / "data" / "train-00000-of-00001.parquet")
    (tmp_path / "in" / "README.md").write_text(CARD)
    stridescope("convert", tmp_path / "in", tmp_path / "out", "--to", "1,0,2", "--type", kind)
    result = datasets.load_dataset(str(tmp_path / "out"), split="train", cache_dir=tmp_path / "cache")
    assert result.features["label"] == LABELS
    assert np.array_equal([np.asarray(row["x"]) for row in result], PIXELS.transpose(0, 2, 1, 3))
    assert (tmp_path / "out" / "README.md").read_text().endswith("---\n# Pets\n")


def test_pandas_polars_and_duckdb(stridescope, tmp_path):
    frame = pd.DataFrame(
        {"x": list(PIXELS.reshape(6, -1)), "x_shape": [[8, 5, 3]] * 6}, pd.Index(list("abcdef"), name="key")
    )
    frame.to_parquet(tmp_path / "in.parquet")
    out = tmp_path / "out.parquet"
    stridescope("convert", tmp_path / "in.parquet", out, "--column", "x", "--to", "2,0,1", "--type", "fixed")
    expected = PIXELS.transpose(0, 3, 1, 2).reshape(6, -1)
    result = pd.read_parquet(out)
    assert (list(result.columns), list(result.index)) == (["x"], list("abcdef"))
    assert [column["name"] for column in read(out).schema.pandas_metadata["columns"]] == ["x", "key"]
    assert np.array_equal(np.stack(result["x"]).reshape(6, -1), expected)
    assert pl.read_parquet(out)["x"].to_list() == expected.tolist()
    assert duckdb.sql("select x from read_parquet(?) where key = 'c'", params=[str(out)]).fetchall() == [
        (expected[2].tolist(),)
    ]


def test_an_interval_is_no_tensor(stridescope, tmp_path):
    duckdb.sql("select interval 3 days as wait, [1, 2] as x").write_parquet(str(tmp_path / "in.parquet"))
    columns = json.loads(stridescope("inspect", tmp_path / "in.parquet", "--json").stdout)["columns"]
    assert [column["name"] for column in columns] == ["x"]


def test_saved_folder_as_parquet(stridescope, tmp_path):
    arrays().save_to_disk(tmp_path / "in", num_shards=2)
    assert "state.json" in stridescope("convert", tmp_path / "in", tmp_path / "out", "--format", "parquet").stderr
    loaded = datasets.load_dataset(str(tmp_path / "out"), cache_dir=str(tmp_path / "cache"), split="train")
    assert np.array_equal(loaded["x"][:], PIXELS)
