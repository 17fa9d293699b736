"""Tensors that are one member of a list of structs, as the steps of an episode are."""

import json

import datasets
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from datasets import Dataset, Features, List, Value
from PIL import Image
from tensors import read, write

rng = np.random.default_rng(0)
PIXELS = rng.integers(0, 256, (6, 4, 5, 3), np.uint8)
FLAT = PIXELS.reshape(6, -1)


def episodes(offsets, null_rows=None, null_steps=None) -> pa.Table:
    kind = pa.fixed_shape_tensor(pa.uint8(), (4, 5, 3), dim_names=["H", "W", "C"])
    image = pa.ExtensionArray.from_storage(kind, pa.FixedSizeListArray.from_arrays(FLAT.ravel(), 60))
    seen = pa.StructArray.from_arrays([image], ["image"])
    mask = null_steps and pa.array(null_steps)
    steps = pa.StructArray.from_arrays([pa.array(range(6)), seen], ["reward", "seen"], mask=mask)
    return pa.table({"steps": pa.ListArray.from_arrays(offsets, steps, mask=null_rows and pa.array(null_rows))})


def with_images(table: pa.Table, pixels: np.ndarray) -> list:
    rows = table["steps"].to_pylist()
    for step in (step for row in rows for step in row or () if step):
        step["seen"]["image"] = pixels[step["reward"]].ravel().tolist()
    return rows


@pytest.mark.parametrize("suffix", ["parquet", "arrow"])
def test_a_member_is_a_column_of_frames(stridescope, tmp_path, suffix):
    source, out = tmp_path / f"in.{suffix}", tmp_path / f"out.{suffix}"
    table = episodes([0, 2, 2, 6])
    write(table, source)
    [column] = json.loads(stridescope("inspect", source, "--json").stdout)["columns"]
    assert (column["name"], column["dimNames"]) == ("steps.seen.image", ["T", "H", "W", "C"])
    stridescope("extract", source, "--row=-1", "-o", tmp_path / "row.npy")
    assert np.array_equal(np.load(tmp_path / "row.npy"), PIXELS[2:])

    stridescope("convert", source, out, "--to", "TCHW")
    result = read(out)
    assert result.schema.field("steps").type.value_type["seen"].type["image"].type.shape == [3, 4, 5]
    assert result["steps"].to_pylist() == with_images(table, PIXELS.transpose(0, 3, 1, 2))

    stridescope("convert", source, out, "--as", "T=-1,C=3,H=4,W=5", "--to", "THWC", "--force")
    assert read(out)["steps"].to_pylist() == with_images(table, PIXELS.reshape(6, 3, 4, 5).transpose(0, 2, 3, 1))


def test_null_rows_and_steps_stay_in_line(stridescope, tmp_path):
    # The null row still spans two steps.
    table = episodes([0, 1, 3, 6], [False, True, False], [False] * 4 + [True, False])
    write(table, tmp_path / "in.arrow")
    stridescope("convert", tmp_path / "in.arrow", tmp_path / "out.arrow", "--flip", "C")
    assert read(tmp_path / "out.arrow")["steps"].to_pylist() == with_images(table, PIXELS[..., ::-1])


@pytest.mark.parametrize("recipe", [["--flip", "T"], ["--take", "T=0:2"], ["--to", "CTHW"], ["--as", "-1"]])
def test_frames_cannot_leave_their_steps(stridescope, tmp_path, recipe):
    write(episodes([0, 1, 3, 6]), tmp_path / "in.arrow")
    result = stridescope("convert", tmp_path / "in.arrow", tmp_path / "out.arrow", *recipe, status=2)
    assert "the frames must stay in the first dimension" in result.stderr
    assert not (tmp_path / "out.arrow").exists()


@pytest.mark.parametrize("kind", [[], ["--type", "huggingface"], ["--type", "list"]])
def test_datasets_reads_its_list_of_structs(stridescope, tmp_path, kind):
    features = Features({"turns": List({"text": Value("string"), "image": datasets.Image()})})
    rows = [[{"text": str(at), "image": Image.fromarray(PIXELS[at])} for at in row] for row in ([0, 1], [2])]
    Dataset.from_dict({"turns": rows}, features).to_parquet(tmp_path / "in.parquet")
    stridescope("convert", tmp_path / "in.parquet", tmp_path / "out.parquet", "--flip", "3", *kind)
    result = Dataset.from_parquet(str(tmp_path / "out.parquet"), cache_dir=tmp_path / "cache")
    turns = [turn for row in result["turns"] for turn in row]
    assert [turn["text"] for turn in turns] == ["0", "1", "2"]
    assert np.array_equal([np.asarray(turn["image"]) for turn in turns], PIXELS[:3, ..., ::-1])


def test_a_sequence_of_a_dict_is_brought_in_line(stridescope, tmp_path):
    """Before 4.0, `datasets` described a struct of lists so."""
    features = Features({"objects": {"id": List(Value("int8")), "mask": List(datasets.Array3D((4, 5, 3), "uint8"))}})
    table = Dataset.from_dict({"objects": [{"id": [7, 8], "mask": list(PIXELS[:2])}]}, features).data.table
    members = {name: feature["feature"] for name, feature in features.to_dict()["objects"].items()}
    entry = {"info": {"features": {"objects": {"feature": members, "_type": "Sequence"}}}}
    pq.write_table(table.replace_schema_metadata({"huggingface": json.dumps(entry)}), tmp_path / "in.parquet")
    stridescope("convert", tmp_path / "in.parquet", tmp_path / "out.parquet", "--column=objects.mask", "--to=0,3,1,2")
    written = json.loads(pq.read_schema(tmp_path / "out.parquet").metadata[b"huggingface"])["info"]["features"]
    expected = {"id": List(Value("int8")), "mask": List(datasets.Array3D((3, 4, 5), "uint8"))}
    assert Features.from_dict(written) == Features({"objects": expected})
