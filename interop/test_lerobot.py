"""An exported LeRobot folder is the one that would have been written for the edited episodes, with numpy's statistics."""

import json
from pathlib import Path

import datasets
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from exports import export_in_page

CAMERA, VIDEO = "observation.images.top", "observation.images.wrist"
MOTORS = ["base", "arm", "wrist", "grip"]
CHUNK = 2
VERSIONS = ["v2.0", "v2.1", "v3.0"]
rng = np.random.default_rng(0)
EPISODES = [
    {
        CAMERA: rng.integers(0, 256, (length, 6, 8, 3), np.uint8) // np.uint8([1, 2, 3]),
        "action": (rng.normal(size=(length, 4)) + 1000).astype("float32"),
        "timestamp": np.arange(length, dtype="float32") / 10,
        "film": number,
    }
    for number, length in enumerate([3, 5, 2, 4, 3])
]


def statistics(columns: dict[str, np.ndarray], version: str, pictures: bool) -> dict:
    result = {}
    for name, values in columns.items():
        count, shape = len(values), (-1,)
        if name == CAMERA:
            values, shape = (values / 255 if pictures else values.transpose(0, 2, 3, 1)).reshape(-1, 3), (3, 1, 1)
        values = values.astype("float64")
        figures = {key: getattr(values, key)(0) for key in ("min", "max", "mean", "std")}
        if version == "v3.0":
            figures |= {f"q{q:02}": np.percentile(values, q, axis=0) for q in (1, 50, 99)}
        result[name] = {key: np.reshape(value, shape).tolist() for key, value in figures.items()}
        result[name] |= {} if version == "v2.0" else {"count": [count]}
    return result


def write_robot(root: Path, version: str, episodes: list[dict], motors=MOTORS, pictures=True) -> Path:
    """Without `pictures`, the camera's frames are arrays with the channels first."""

    def place(name: str) -> Path:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        return root / name

    def save(name: str, parts: list[dict]) -> None:
        columns = {key: [row for part in parts for row in part[key]] for key in parts[0]}
        features = {key: datasets.Value(str(values.dtype)) for key, values in parts[0].items()}
        features[CAMERA] = datasets.Image() if pictures else datasets.Array3D(size, "uint8")
        features |= {"action": datasets.List(datasets.Value("float32"), len(motors))} if motors else {}
        datasets.Dataset.from_dict(columns, datasets.Features(features)).to_parquet(place(name))

    size, tables, rows, start = episodes[0][CAMERA].shape[1:], [], [], 0
    for number, episode in enumerate(episodes):
        length = len(episode[CAMERA])
        columns = {key: values for key, values in episode.items() if key != "film"}
        tables.append(columns | {"episode_index": np.full(length, number), "index": np.arange(start, start + length)})
        row = {"episode_index": number, "tasks": [f"task {episode['film']}"], "length": length}
        if version == "v3.0":
            row |= {
                "dataset_from_index": start,
                "dataset_to_index": start + length,
                "data/file_index": episode["film"] // 3,
            }
            for name, figures in statistics(tables[-1], version, pictures).items():
                row |= {f"stats/{name}/{key}": value for key, value in figures.items()}
        else:
            save(f"data/chunk-{number // CHUNK:03}/episode_{number:06}.parquet", tables[-1:])
            place(f"videos/chunk-{number // CHUNK:03}/{VIDEO}/episode_{number:06}.mp4").write_text(
                f"film {episode['film']}"
            )
        rows.append(row)
        start += length

    names = ["height", "width", "channels"] if pictures else ["channels", "height", "width"]
    features = {
        CAMERA: {"dtype": "image" if pictures else "uint8", "shape": size, "names": names},
        VIDEO: {"dtype": "video", "shape": [4, 4, 3]},
    }
    features |= {"action": {"dtype": "float32", "shape": [len(motors)], "names": {"motors": motors}}} if motors else {}
    features |= {
        name: {"dtype": str(tables[0][name].dtype), "shape": [1]} for name in ("timestamp", "episode_index", "index")
    }
    info = {"codebase_version": version, "total_episodes": len(rows), "total_frames": start, "chunks_size": CHUNK}
    info |= {"splits": {"train": f"0:{len(rows)}"}, "features": features}
    if version == "v3.0":
        for file in {row["data/file_index"] for row in rows}:
            save(
                f"data/chunk-000/file-{file:03}.parquet",
                [table for table, row in zip(tables, rows, strict=True) if row["data/file_index"] == file],
            )
        pq.write_table(pa.Table.from_pylist(rows), place("meta/episodes/chunk-000/file-000.parquet"))
        pq.write_table(pa.table({"task_index": [0], "task": ["stack"]}), place("meta/tasks.parquet"))
        place(f"videos/{VIDEO}/chunk-000/file-000.mp4").write_text("every film")
    else:
        info |= {"total_videos": len(rows), "total_chunks": -(-len(rows) // CHUNK)}
        place("meta/episodes.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    if version == "v2.1":
        lines = [{"episode_index": n, "stats": statistics(table, version, pictures)} for n, table in enumerate(tables)]
        place("meta/episodes_stats.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    else:
        whole = {key: np.concatenate([table[key] for table in tables]) for key in tables[0]}
        place("meta/stats.json").write_text(json.dumps(statistics(whole, version, pictures)))
    place("meta/info.json").write_text(json.dumps(info))
    return root


def leaves(value, path: str):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, f"{path}/{key}")
    else:
        yield path, value


def contents(root: Path) -> dict:
    found = {}
    for file in filter(Path.is_file, root.rglob("*")):
        name = file.relative_to(root).as_posix()
        if name.startswith("data/"):
            rows = datasets.Dataset.from_parquet(str(file), cache_dir=str(root.parent / ".cache"))
            found[name] = [{key: str(np.asarray(cell).tolist()) for key, cell in row.items()} for row in rows]
        elif file.suffix == ".parquet":
            found[name] = pq.read_table(file).to_pylist()
        else:
            text = file.read_text()
            found[name] = (
                text
                if file.suffix == ".mp4"
                else list(map(json.loads, text.splitlines() if file.suffix == ".jsonl" else [text]))
            )
    return dict(leaves(found, ""))


def assert_same(actual: Path, expected: Path) -> None:
    assert contents(actual) == pytest.approx(contents(expected), rel=1e-9, abs=1e-12)


@pytest.mark.parametrize("version", VERSIONS)
def test_edited_frames_and_actions(convert, tmp_path, version):
    write_robot(tmp_path / "in", version, EPISODES)
    convert(
        "in",
        "out",
        "--column",
        CAMERA,
        "--flip",
        "C",
        "--take",
        "H=0:4",
        "--column",
        "action",
        "--take",
        "0=3,0",
        "--type",
        "list",
    )
    edited = [one | {CAMERA: one[CAMERA][:, :4, :, ::-1], "action": one["action"][:, [3, 0]]} for one in EPISODES]
    assert_same(tmp_path / "out", write_robot(tmp_path / "right", version, edited, ["grip", "base"]))


@pytest.mark.parametrize("version", VERSIONS)
def test_episodes_left_out(convert, tmp_path, version):
    write_robot(tmp_path / "in", version, EPISODES)
    convert("in", "out", "--leave-out-episodes", "1", "--leave-out", "10:14", "--drop", "action")
    kept = [{key: value for key, value in EPISODES[number].items() if key != "action"} for number in (0, 2, 4)]
    assert_same(tmp_path / "out", write_robot(tmp_path / "right", version, kept, []))


def test_frames_left_out_are_warned_of(convert, tmp_path):
    write_robot(tmp_path / "in", "v3.0", EPISODES)
    assert "LeRobot may refuse the gaps" in convert("in", "out", "--leave-out", "4")
    cut = {key: value if key == "film" else np.delete(value, 1, 0) for key, value in EPISODES[1].items()}
    assert_same(tmp_path / "out", write_robot(tmp_path / "right", "v3.0", [EPISODES[0], cut, *EPISODES[2:]]))


def test_frames_that_become_arrays(convert, tmp_path):
    write_robot(tmp_path / "in", "v2.1", EPISODES)
    convert("in", "out", "--column", CAMERA, "--to", "CHW", "--type", "huggingface")
    planar = [one | {CAMERA: one[CAMERA].transpose(0, 3, 1, 2)} for one in EPISODES]
    assert_same(tmp_path / "out", write_robot(tmp_path / "right", "v2.1", planar, pictures=False))


def test_from_the_page(driver, tmp_path):
    source = write_robot(tmp_path / "in", "v3.0", EPISODES)
    fields = {"Rows": "episodes", "Episodes to leave out": "3:"}
    done = export_in_page(driver, source, [{"column": CAMERA, "recipe": {"flip": ["C"]}}], fields, choose="data/")
    edited = [one | {CAMERA: one[CAMERA][..., ::-1]} for one in EPISODES[:3]]
    assert_same(done.path, write_robot(tmp_path / "right", "v3.0", edited))
