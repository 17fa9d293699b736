"""PyTorch files, pictures, models and image tables, against the libraries that they come from."""

import io
import json

import datasets
import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import torch
from huggingface_hub import save_torch_state_dict
from PIL import Image
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from skimage import data

HWIO = ["--column", "*.conv.weight", "--as", "OIHW", "--to", "HWIO"]
PHOTOS = np.stack([data.astronaut()[at : at + 96 : 2, at : at + 128 : 2] for at in range(0, 300, 50)])


def weights():
    torch.manual_seed(0)
    layers = {f"blocks.{at}.conv.weight": torch.randn(4, 3 + at, 2, 5) for at in range(3)}
    others = {
        "mask": torch.rand(3) > 0.5,
        "head.weight": torch.randn(3, 5).bfloat16(),
        "steps": torch.tensor(2**60 + 1),
    }
    return others | layers | {"nothing": torch.zeros(0, 2)}


def turned(tensors):
    return {name: x.permute(2, 3, 1, 0) if name.endswith(".conv.weight") else x for name, x in tensors.items()}


def assert_same(actual, expected):
    torch.testing.assert_close(actual, expected, rtol=0, atol=0)


def test_a_checkpoint_becomes_safetensors(convert, tmp_path):
    saved = {k: x.contiguous(memory_format=torch.channels_last) if x.dim() == 4 else x for k, x in weights().items()}
    saved["view"] = saved["blocks.1.conv.weight"][1:, ::2].transpose(0, 3)
    torch.save(saved | {"epoch": 3}, tmp_path / "in.pt")
    convert("in.pt", "out.safetensors", *HWIO)
    assert_same(load_file(tmp_path / "out.safetensors"), turned(saved))
    assert safe_open(tmp_path / "out.safetensors", "pt").metadata() == {"epoch": "3"}


def test_python_objects_in_a_checkpoint_are_one_warning_and_no_problem(convert, stridescope, tmp_path):
    torch.save({"w": torch.arange(4.0), "best": np.float64(0.9), "folder": tmp_path}, tmp_path / "in.pt")
    for said in (stridescope("check", tmp_path / "in.pt").stderr, convert("in.pt", "out.safetensors")):
        assert (said.count("Warning"), '"best" and "folder" are left out' in said) == (1, True)


def test_safetensors_keep_their_metadata_and_types_that_are_not_read(convert, tmp_path):
    small = torch.arange(5.0).to(torch.float8_e4m3fn)
    save_file(weights() | {"small": small}, tmp_path / "in.safetensors", {"format": "pt", "é": '"'})
    convert("in.safetensors", "out.safetensors", *HWIO)
    written = load_file(tmp_path / "out.safetensors")
    assert_same(written.pop("small").view(torch.uint8), small.view(torch.uint8))
    assert_same(written, turned(weights()))
    assert safe_open(tmp_path / "out.safetensors", "pt").metadata() == {"format": "pt", "é": '"'}


@pytest.mark.parametrize("safe", [True, False])
def test_a_sharded_model_is_one_set_of_tensors(convert, stridescope, tmp_path, safe):
    (tmp_path / "model").mkdir()
    save_torch_state_dict(weights(), tmp_path / "model", max_shard_size=700, safe_serialization=safe)
    assert len(list((tmp_path / "model").glob("*-of-*"))) > 1
    assert "index.json is left out" in convert("model", "out", *HWIO)
    [written] = (tmp_path / "out").iterdir()
    assert written.name == "model.safetensors"
    assert_same(load_file(written), turned(weights()))
    assert "Open the folder" in stridescope("inspect", *(tmp_path / "model").glob("*.index.json"), status=2).stderr
    save_file(weights(), tmp_path / "whole.safetensors")
    stridescope("diff", tmp_path / "model", tmp_path / "whole.safetensors")
    assert "sharded model" in convert("model", "x.parquet", "--emit", "python", status=2)


def test_npz_keeps_every_other_array(convert, tmp_path):
    arrays = {
        "a/x": np.asfortranarray(PHOTOS[0]),
        "big": np.arange(3, dtype=">i4"),
        "names": np.array([["cat", "猫"]]),
        "waves": np.arange(2) * 1j,
        "one": np.float64(2),
    }
    np.savez_compressed(tmp_path / "in.npz", **arrays)
    convert("in.npz", "out.npz", "--column", "a/x", "--to", "2,0,1")
    written = np.load(tmp_path / "out.npz")
    assert list(written) == list(arrays)
    for name, array in (arrays | {"a/x": PHOTOS[0].transpose(2, 0, 1)}).items():
        assert np.array_equal(written[name], array)


def test_a_table_becomes_an_array_for_each_column(convert, tmp_path):
    names = ["a", "bé🐈", "", "d", "e", None]
    tensors = pa.FixedShapeTensorArray.from_numpy_ndarray(PHOTOS)
    table = pa.table({"x": tensors, "ok": np.arange(6) % 2 == 0, "name": pa.array(names).dictionary_encode()})
    pq.write_table(table, tmp_path / "in.parquet", row_group_size=2)
    convert("in.parquet", "out.npz", "--rows", "1,2,4")
    written = np.load(tmp_path / "out.npz")
    assert np.array_equal(written["x"], PHOTOS[[1, 2, 4]])
    assert (written["ok"].tolist(), written["name"].tolist()) == ([False, True, True], ["bé🐈", "", "e"])
    assert 'Column "name", row 5' in convert("in.parquet", "nulls.npz", status=2)
    assert "--drop" in convert("in.parquet", "out.safetensors", status=2)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.parquet", "out.npz"]
    convert("in.parquet", "out.safetensors", "--drop", "name", "--to", "2,0,1")
    assert np.array_equal(load_file(tmp_path / "out.safetensors")["x"], PHOTOS.transpose(0, 3, 1, 2))


def test_class_folders_become_what_imagefolder_loads(convert, stridescope, tmp_path):
    for at, photo in enumerate(PHOTOS):
        path = (
            tmp_path
            / "pets"
            / ("train" if at < 4 else "test")
            / ["cat", "dog"][at % 2]
            / f"{at}.{['png', 'jpg'][at // 2 % 2]}"
        )
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(photo).save(path)
    convert("pets", "out")
    cache = {"cache_dir": str(tmp_path / "cache")}
    expected = datasets.load_dataset("imagefolder", data_dir=str(tmp_path / "pets"), **cache)
    written = datasets.load_dataset(str(tmp_path / "out"), **cache)
    for split, rows in expected.items():
        assert list(written[split]["label"]) == rows.features["label"].int2str(list(rows["label"]))
        assert all(map(np.array_equal, written[split]["image"], rows["image"]))
    convert("pets/train", "train.npy")
    assert np.array_equal(np.load(tmp_path / "train.npy"), np.stack(list(expected["train"]["image"])))
    stridescope("diff", tmp_path / "pets", tmp_path / "out")
    convert("pets/train", "flipped.npy", "--in", "dog", "--flip", "W")
    plain = np.load(tmp_path / "train.npy")
    assert np.array_equal(np.load(tmp_path / "flipped.npy"), [*plain[:2], *plain[2:, :, ::-1]])
    assert "picture files" in convert("pets", "scripted", "--emit", "python", status=2)


def test_pixel_columns_become_one_tensor(convert, stridescope, tmp_path):
    grey = PHOTOS[:, :28, :28, 1].astype("int64")
    frame = pd.DataFrame(grey.reshape(6, -1)).add_prefix("pixel")
    frame.insert(0, "label", range(6))
    frame[sorted(frame.columns)].to_parquet(tmp_path / "in.parquet")
    convert("in.parquet", "out.parquet", "--as", "H=28,W=28")
    written = pd.read_parquet(tmp_path / "out.parquet")
    assert list(written.columns) == ["label", "pixel"]
    assert np.array_equal(np.stack(written["pixel"]).reshape(6, 28, 28), grey)
    convert("in.parquet", "same.arrow")
    assert pd.read_feather(tmp_path / "same.arrow").equals(frame[sorted(frame.columns)])
    [column] = json.loads(stridescope("check", tmp_path / "in.parquet", "--json").stdout)["columns"]
    assert column["layout"]["shape"] == [28, 28]
    assert "pixel_columns" in convert("in.parquet", "x.parquet", "--as", "28,28", "--emit", "python", status=2)


def test_pixel_columns_named_by_line_and_place(convert, tmp_path):
    grey = PHOTOS[:, :11, :12, 1]
    frame = pd.DataFrame({f"{y + 1}x{x + 1}": grey[:, y, x] for x in range(12) for y in range(11)})
    frame.to_parquet(tmp_path / "in.parquet")
    convert("in.parquet", "out.npy", "--column", "pixels", "--as", "11,12")
    assert np.array_equal(np.load(tmp_path / "out.npy"), grey)


def test_a_picture_folders_metadata_is_not_lost_in_silence(convert, tmp_path):
    (tmp_path / "in").mkdir()
    for at in range(2):
        Image.fromarray(PHOTOS[at]).save(tmp_path / "in" / f"{at}.png")
    (tmp_path / "in" / "metadata.csv").write_text("file_name,text\n0.png,a\n1.png,b\n")
    assert "Warning: metadata.csv is copied, but its columns are not joined" in convert("in", "out")
    assert pq.read_table(tmp_path / "out" / "pictures.parquet")["path"].to_pylist() == ["0.png", "1.png"]


def spark_table():
    """As Spark's ImageSchema.scala lays it out."""
    sizes = {"height": 48, "width": 64, "nChannels": 3, "mode": 16}
    rows = [{"origin": f"{at}.png", **sizes, "data": photo[..., ::-1].tobytes()} for at, photo in enumerate(PHOTOS)]
    return pa.table({"image": rows})


def test_spark_images_keep_their_origin(convert, stridescope, tmp_path):
    pq.write_table(spark_table(), tmp_path / "in.parquet")
    convert("in.parquet", "out.parquet", "--flip", "C", "--type", "image")
    written = pq.read_table(tmp_path / "out.parquet").to_pydict()
    assert written["image_origin"] == [f"{at}.png" for at in range(6)]
    assert np.array_equal([Image.open(io.BytesIO(cell["bytes"])) for cell in written["image"]], PHOTOS)
    convert("in.parquet", "data.parquet", "--column", "image.data", "--as", "48,64,3")
    cells = pq.read_table(tmp_path / "data.parquet")["image"].combine_chunks()
    assert np.array_equal(cells.field("data").to_numpy_ndarray(), PHOTOS[..., ::-1])
    stridescope("extract", tmp_path / "in.parquet", "-o", tmp_path / "row.png")
    assert np.array_equal(Image.open(tmp_path / "row.png"), PHOTOS[0])
    assert "spark_image" in convert("in.parquet", "x.parquet", "--flip", "C", "--emit", "python", status=2)


def test_lance_images(convert, tmp_path):
    def png(photo):
        Image.fromarray(photo).save(file := io.BytesIO(), "PNG")
        return file.getvalue()

    def marked(name, kind, metadata):
        keys = {"ARROW:extension:name": f"lance.arrow.{name}", "ARROW:extension:metadata": metadata}
        return pa.field(name, kind, metadata=keys)

    flat = pa.list_(pa.uint8(), PHOTOS[0].size)
    fields = [
        marked("fixed_shape_image_tensor", flat, '{"shape": [48, 64, 3]}'),
        marked("encoded_image", pa.binary(), ""),
    ]
    table = pa.table([list(PHOTOS.reshape(6, -1)), [png(photo) for photo in PHOTOS]], pa.schema(fields))
    pq.write_table(table, tmp_path / "in.parquet")
    convert("in.parquet", "out.npz")
    assert all(np.array_equal(np.load(tmp_path / "out.npz")[field.name], PHOTOS) for field in fields)


@pytest.mark.parametrize("kind", ["fixed", "list"])
def test_lists_in_steps_are_converted_in_place(convert, tmp_path, kind):
    episodes = [
        [{"action": [1.0, 2.0], "reward": 1}, {"action": [3.0, 4.0], "reward": 0}],
        [{"action": [5.0, 6.0], "reward": 2}],
    ]
    pq.write_table(pa.table({"steps": episodes}), tmp_path / "in.parquet")
    convert("in.parquet", "out.parquet", "--column", "steps.action", "--flip", "1", "--type", kind)
    flipped = [[step | {"action": step["action"][::-1]} for step in steps] for steps in episodes]
    assert [steps for (steps,) in duckdb.sql(f"from '{tmp_path}/out.parquet'").fetchall()] == flipped
