"""What surrounds the values: cards, indexes, fingerprints and warnings, from the command line and from the page."""

import io
import json
import re
import subprocess
import sys
from pathlib import Path

import datasets
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import yaml
from exports import export_in_page, files_in
from PIL import Image
from sources import as_picture, load_with_datasets
from tensors import read, write

rng = np.random.default_rng(0)
SIZES = {"wide": (4, 6, 3), "tall": (6, 4, 3)}
PIXELS = {
    (config, split): rng.integers(0, 256, (4, *size), np.uint8)
    for config, size in SIZES.items()
    for split in ("train", "test")
}
PHOTOS = PIXELS["wide", "train"]
PLANAR = [{"column": "x", "recipe": {"as": "HWC", "to": "CHW"}}]


def with_feature(feature, cells) -> datasets.Dataset:
    return datasets.Dataset.from_dict({"x": cells}, datasets.Features({"x": feature}))


def write_hub(root: Path, configs=tuple(SIZES), splits=("train", "test"), shards=1) -> Path:
    card = {"dataset_info": [], "configs": []}
    for config in configs:
        (root / config).mkdir(parents=True)
        for split in splits:
            data = with_feature(datasets.Array3D(SIZES[config], "uint8"), PIXELS[config, split])
            for shard in range(shards):
                data.shard(shards, shard).to_parquet(root / config / f"{split}-{shard:05}-of-{shards:05}.parquet")
        sizes = [{"name": split, "num_examples": 4} for split in splits]
        card["dataset_info"].append({"config_name": config, "features": data.features._to_yaml_list(), "splits": sizes})
        files = [{"split": split, "path": f"{config}/{split}-*.parquet"} for split in splits]
        card["configs"].append({"config_name": config, "data_files": files})
    (root / "README.md").write_text(f"---\n{yaml.safe_dump(card, sort_keys=False)}---\n")
    return root


def assert_planar(path: Path, keys=tuple(PIXELS)) -> None:
    for key in keys:
        assert load_with_datasets(path, *key)["x"] == PIXELS[key].transpose(0, 3, 1, 2).tolist()


@pytest.mark.parametrize("container", ["parquet", "arrow", "arrows"])
def test_each_config_keeps_its_own_shape_and_files(convert, tmp_path, container):
    write_hub(tmp_path / "in")
    convert("in", "out", "--as", "HWC", "--to", "CHW", "--format", container)
    assert_planar(tmp_path / "out")


def test_one_config_is_edited_and_the_other_follows_its_container(convert, tmp_path):
    write_hub(tmp_path / "in")
    convert("in", "out", "--dataset", "tall", "--as", "HWC", "--to", "CHW", "--format", "arrow")
    assert_planar(tmp_path / "out", [("tall", "train"), ("tall", "test")])
    assert load_with_datasets(tmp_path / "out", "wide", "test")["x"] == PIXELS["wide", "test"].tolist()
    assert "cannot load them together" in convert("in", "odd", "--dataset", "tall/test", "--to", "2,0,1")
    assert "Say which data set" in convert("in", "no", "--leave-out", "1", status=2)


def test_configs_that_share_an_anchor_part_ways(convert, tmp_path):
    card = write_hub(tmp_path / "in") / "README.md"
    front = yaml.safe_load(card.read_text().strip("-\n"))
    front["dataset_info"][1]["splits"] = front["dataset_info"][0]["splits"]
    card.write_text(f"---\n{yaml.safe_dump(front)}---\n")
    assert "*id001" in card.read_text()
    convert("in", "out", "--leave-out", "wide/test=0")
    assert [len(load_with_datasets(tmp_path / "out", config, "test")["x"]) for config in SIZES] == [3, 4]


@pytest.mark.parametrize(
    "path", ["wide/train-*-of-00004.parquet", [f"wide/train-0000{n}-of-00004.parquet" for n in range(4)]]
)
def test_shards_that_lose_all_their_rows_go(convert, tmp_path, path):
    card = write_hub(tmp_path / "in", ["wide"], ["train"], 4) / "README.md"
    card.write_text(card.read_text().replace("wide/train-*.parquet", json.dumps(path)))
    convert("in", "out", "--leave-out", "0,2")
    assert sorted(files_in(tmp_path / "out" / "wide")) == [f"train-0000{n}-of-00002.parquet" for n in (0, 1)]
    assert load_with_datasets(tmp_path / "out", "wide", "train")["x"] == PHOTOS[[1, 3]].tolist()


def test_the_page_exports_every_split_of_a_folder(driver, tmp_path):
    done = export_in_page(driver, write_hub(tmp_path / "pets"), PLANAR, {})
    assert done.path.name == "pets-fixed"
    assert_planar(done.path)


@pytest.mark.parametrize("shards", [1, 2])
def test_the_page_exports_a_folder_of_one_split(driver, tmp_path, shards):
    done = export_in_page(driver, write_hub(tmp_path / "pets", ["wide"], ["train"], shards), PLANAR, {})
    assert "README.md" in files_in(done.path)
    assert_planar(done.path, [("wide", "train")])


@pytest.mark.parametrize("extent", ["folder", "file"])
def test_the_command_names_just_the_shards_that_were_picked(driver, tmp_path, extent):
    shards = [write(pa.table({"x": [[n, 9]]}), tmp_path / f"part-{n}.parquet") for n in range(4)]
    done = export_in_page(
        driver, shards[::2], [{"column": "x", "recipe": {"flip": ["0"]}, "type": "list"}], {"Files": extent}
    )
    assert pq.read_table(done.path)["x"].to_pylist() == [[9, 0], [9, 2]]


def test_typed_rows_go_straight_to_the_export(driver, tmp_path):
    source = write(pa.table({"x": [[n] for n in range(6)]}), tmp_path / "in.parquet")
    done = export_in_page(driver, source, [], {"Rows": "typed", "Row numbers": "2:5"})
    assert read(done.path)["x"].to_pylist() == [[2], [3], [4]]


def test_the_page_exports_a_delta_tables_live_rows_and_says_so(driver, tmp_path):
    (tmp_path / "table" / "_delta_log").mkdir(parents=True)
    for n in range(2):
        write(pa.table({"x": [[n]]}), tmp_path / "table" / f"part-{n}.parquet")
    actions = [
        {"add": {"path": "part-0.parquet"}},
        {"add": {"path": "part-1.parquet"}},
        {"remove": {"path": "part-0.parquet"}},
    ]
    for version, action in enumerate(actions):
        (tmp_path / "table" / "_delta_log" / f"{version:020}.json").write_text(json.dumps(action))
    done = export_in_page(driver, tmp_path / "table", [], {})
    assert (done.path.name, read(done.path)["x"].to_pylist()) == ("table-fixed.parquet", [[1]])
    assert "Delta" in done.warnings


@pytest.mark.parametrize("listed", [False, True])
def test_a_picture_files_unequal_frames_are_never_padded(driver, convert, tmp_path, listed):
    Image.fromarray(PHOTOS[0]).save(
        out := io.BytesIO(), "TIFF", save_all=True, append_images=[Image.fromarray(PHOTOS[1, :2])]
    )
    cells = [{"bytes": out.getvalue(), "path": None}, as_picture(PHOTOS[2], "PNG")[0]]
    feature = datasets.List(datasets.Image()) if listed else datasets.Image()
    with_feature(feature, [[cell] for cell in cells] if listed else cells).to_parquet(tmp_path / "in.parquet")
    for flags in ([], ["--type", "list"]):
        said = convert("in.parquet", "out.parquet", "--flip", "W", *flags, status=2)
        assert re.search("row 0: .* frames of different sizes.* --leave-out", said)
    convert("in.parquet", "out.parquet", "--flip", "W", "--leave-out", "0")
    [cell] = load_with_datasets(tmp_path / "out.parquet", None, "train")["x"]
    assert np.array_equal(cell[0] if listed else cell, PHOTOS[2, :, ::-1])
    with pytest.raises(AssertionError, match="Leave the row out under Rows"):
        export_in_page(driver, tmp_path / "in.parquet", [{"column": "x", "recipe": {"flip": ["W"]}}], {})


def test_a_rule_for_some_files_means_the_same_in_the_page(driver, tmp_path):
    rule = {"rows": {"in": ["tall/test*"]}, "recipe": {"flip": ["0"]}}
    done = export_in_page(driver, write_hub(tmp_path / "pets"), [{"column": "x", "rules": [rule]}], {})
    for key, pixels in PIXELS.items():
        assert (
            load_with_datasets(done.path, *key)["x"]
            == (pixels[:, ::-1] if key == ("tall", "test") else pixels).tolist()
        )


def test_the_page_stores_reordered_pictures_so_that_they_load(driver, convert, tmp_path):
    cells, decoded = zip(*(as_picture(photo, "JPEG") for photo in PHOTOS), strict=True)
    with_feature(datasets.Image(), cells).to_parquet(source := tmp_path / "in.parquet")
    done = export_in_page(driver, source, [{"column": "x", "recipe": {"to": "CHW"}}], {})
    assert "--type" in done.args
    assert load_with_datasets(done.path, None, "train")["x"] == np.transpose(decoded, (0, 3, 1, 2)).tolist()
    assert "become PNG" in convert("in.parquet", "flipped.parquet", "--flip", "W")
    assert "become PNG" not in convert("in.parquet", "copy.parquet")


@pytest.mark.parametrize(
    ("mode", "take", "kept"),
    [("RGB", "C=2,1,0", "RGB"), ("RGBA", "C=0:3", None), ("RGB", "C=0,1", None), ("YCbCr", "C=:", None)],
)
def test_a_mode_stays_only_where_it_holds(convert, tmp_path, mode, take, kept):
    pictures = [Image.fromarray(PHOTOS[0]).convert(own) for own in ("RGB", "L", "RGBA")]
    data = with_feature(datasets.Image(mode=mode), pictures)
    (tmp_path / "in").mkdir()
    data.to_parquet(tmp_path / "in" / "train.parquet")
    card = yaml.safe_dump({"dataset_info": {"features": data.features._to_yaml_list()}})
    (tmp_path / "in" / "README.md").write_text(f"---\n{card}---\n")
    convert("in", "out", "--take", take)
    channels = {"C=2,1,0": [2, 1, 0], "C=0,1": [0, 1]}.get(take, [0, 1, 2])
    for path in (tmp_path / "out", tmp_path / "out" / "train.parquet"):
        for cell, before in zip(load_with_datasets(path, None, "train")["x"], data["x"], strict=True):
            assert np.array_equal(cell, np.asarray(before)[..., channels])
    assert json.loads(read(path).schema.metadata[b"huggingface"])["info"]["features"]["x"].get("mode") == kept


@pytest.mark.parametrize(
    ("rows", "labels"), [("2:5", [102, 103, 104]), ("::4", [100, 104]), ("0,1,5", [100, 101, 105])]
)
def test_a_range_index_keeps_its_labels(convert, tmp_path, rows, labels):
    pd.DataFrame({"x": [[1, 2]] * 6}, index=pd.RangeIndex(100, 106, name="id")).to_parquet(tmp_path / "in.parquet")
    convert("in.parquet", "out.parquet", "--rows", rows)
    result = pd.read_parquet(tmp_path / "out.parquet")
    assert (list(result.index), result.index.name, list(result.columns)) == (labels, "id", ["x"])


def test_joined_shards_keep_their_labels_and_so_does_the_script(convert, stridescope, tmp_path):
    (tmp_path / "in").mkdir()
    for start in (10, 13):
        pd.DataFrame({"x": [[1]] * 3}, index=pd.RangeIndex(start, start + 3)).to_parquet(
            tmp_path / "in" / f"part-{start}.parquet"
        )
    convert("in", "out.parquet")
    assert list(pd.read_parquet(tmp_path / "out.parquet").index) == list(range(10, 16))
    script = stridescope(
        "convert", tmp_path / "in", tmp_path / "by.parquet", "--rows", "2:5", "--emit", "python"
    ).stdout
    subprocess.run([sys.executable, "-"], input=script, text=True, check=True)
    assert list(pd.read_parquet(tmp_path / "by.parquet").index) == [12, 13, 14]


@pytest.mark.parametrize("name", ["in.parquet", "bare.parquet", "in.arrow"])
def test_a_late_null_row_is_warned_of_before_the_writing(convert, tmp_path, name):
    cells = pa.array([None if n == 1990 else [n % 256] * 768 for n in range(2000)], pa.list_(pa.uint8()))
    write(
        pa.table({"x": cells, "y": cells}), tmp_path / name, **({"write_statistics": False} if "bare" in name else {})
    )
    flags = ["--column", "x", "--column", "y", "--as", "16,16,3"]
    # The output cannot be made, so whatever is said was said before.
    said = convert(name, "no/out.parquet", *flags, status=2)
    assert said.count("pyarrow 25 cannot read") == 1
    assert '"x" and "y"' in said
    assert convert(name, "out.parquet", *flags).count("pyarrow 25 cannot read") == 1
    assert "Warning" not in convert(name, "early.parquet", *flags, "--rows", ":1990")
    assert len(read(tmp_path / "early.parquet")) == 1990


def test_the_page_stores_null_rows_so_that_pyarrow_reads_them(driver, tmp_path):
    cells = [None if n == 1990 else [n % 256] * 12 for n in range(2000)]
    source = write(pa.table({"x": pa.array(cells, pa.list_(pa.uint8()))}), tmp_path / "in.parquet")
    done = export_in_page(driver, source, [{"column": "x", "recipe": {"as": "4,3"}}], {})
    assert read(done.path)["x"].to_pylist() == [cell and [cell[:3]] * 4 for cell in cells]


def test_a_cast_that_leaves_zeros_is_warned_of(convert, tmp_path):
    np.save(tmp_path / "unit.npy", PHOTOS / 255)
    np.save(tmp_path / "bytes.npy", PHOTOS / 1.5)
    np.save(tmp_path / "mask.npy", (PHOTOS > 99) / 1)
    cast = ["out.arrow", "--force", "--cast", "uint8"]
    assert "little but zeros" in convert("unit.npy", *cast)
    for args in (["unit.npy", *cast, "--scale", "255"], ["bytes.npy", *cast], ["mask.npy", *cast]):
        assert "Warning" not in convert(*args)


def test_each_choice_of_rows_has_its_own_fingerprint(convert, tmp_path):
    with_feature(datasets.Array3D(SIZES["wide"], "uint8"), PHOTOS).save_to_disk(tmp_path / "in")
    prints = [datasets.load_from_disk(tmp_path / "in")._fingerprint]
    for number, rows in enumerate(["0:2", "0:4:2", "0,3"]):
        convert("in", number, "--rows", rows)
        prints.append(datasets.load_from_disk(tmp_path / str(number))._fingerprint)
    table = pa.table({"x": [[1]] * 4}).replace_schema_metadata({"huggingface": '{"fingerprint": "0"}'})
    write(table, tmp_path / "in.arrows")
    for rows in ["0:2", "0:4:2"]:
        convert("in.arrows", "out.arrows", "--rows", rows, "--force")
        prints.append(json.loads(read(tmp_path / "out.arrows").schema.metadata[b"huggingface"])["fingerprint"])
    assert len({*prints, "0"}) == 7


def test_saved_sizes_follow_the_rows(convert, tmp_path):
    source = write_hub(tmp_path / "hub", ["wide"])
    datasets.load_dataset(str(source), cache_dir=str(tmp_path / ".cache")).save_to_disk(tmp_path / "in")
    convert("in", "out", "--leave-out", "train=1,2")
    train = datasets.load_from_disk(tmp_path / "out")["train"]
    assert train["x"][:] == PHOTOS[[0, 3]].tolist()
    assert {name: split.num_examples for name, split in train.info.splits.items()} == {"train": 2, "test": 4}


def test_an_empty_choice_of_rows_gives_an_empty_file(convert, tmp_path):
    write(pa.table({"x": PHOTOS.tolist()}), tmp_path / "in.parquet")
    assert "No row" in convert("in.parquet", "out.parquet", "--rows", "2:2", "--to", "2,0,1")
    assert len(read(tmp_path / "out.parquet")) == 0
    write(pa.table({"x": [as_picture(PHOTOS[0], "PNG")[0]["bytes"]]}), tmp_path / "pictures.parquet")
    assert "No row" in convert("pictures.parquet", "none.parquet", "--rows", "5:", "--to", "2,0,1")
    with_feature(datasets.Array3D(SIZES["wide"], "uint8"), PHOTOS).to_parquet(tmp_path / "arrays.parquet")
    assert "datasets cannot load" in convert("arrays.parquet", "empty.parquet", "--rows", "2:2")
