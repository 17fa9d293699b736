"""Seeded data sets as `datasets`, pandas, polars and DuckDB write them, each with the way its library reads it back."""

import io
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import datasets
import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import yaml
from PIL import Image

datasets.disable_progress_bars()

Key = tuple[str, str]
ONLY: Key = ("default", "train")
# Every split has at least so many rows, so that one choice of rows suits them all.
LEAST_ROWS = 4


@dataclass
class Source:
    """`sets` holds the columns of each config and split. Those of `x` are H x W x 3, or None."""

    path: Path
    sets: dict[Key, dict[str, list]]
    # From an output, a key, and whether the output is in the input's own container.
    load: Callable[[Path, Key, bool], dict[str, list]]
    # The containers that the library reads, the input's first.
    formats: list[str]
    kind: str = "nested"
    joins: bool = True
    others: list[str] = field(default_factory=lambda: ["name"])


def pick(rng: np.random.Generator, *options):
    return options[rng.integers(len(options))]


def random_size(rng: np.random.Generator) -> tuple[int, int]:
    return int(rng.integers(5, 9)), int(rng.integers(5, 9))


def random_columns(rng: np.random.Generator, size: tuple[int, int] | None, dtype: str, nulls: bool) -> dict[str, list]:
    """Without a size, each row has its own."""
    count = int(rng.integers(LEAST_ROWS, 10))
    x = [rng.integers(0, 100, (*(size or random_size(rng)), 3)).astype(dtype) for _ in range(count)]
    if nulls:
        x[rng.integers(count)] = None
    first = int(rng.integers(1000))
    return {"x": x, "id": list(range(first, first + count)), "name": [f"é{first + n}" for n in range(count)]}


def as_picture(values: np.ndarray, kind: str) -> tuple[dict, np.ndarray]:
    Image.fromarray(values).save(out := io.BytesIO(), kind)
    return {"bytes": out.getvalue(), "path": None}, np.asarray(Image.open(out))


def hugging_face(rng: np.random.Generator, configs: list[str]) -> tuple[str, dict, dict[Key, datasets.Dataset]]:
    kind, nulls = pick(rng, "array", "array", "image", "nested"), rng.random() < 0.2
    dtype = "uint8" if kind == "image" else pick(rng, "uint8", "int16", "float32")
    encoding, mode = pick(rng, "PNG", "JPEG"), pick(rng, None, "RGB")
    sets, written = {}, {}
    for config in configs:
        size = None if kind != "array" and rng.random() < 0.4 else random_size(rng)
        nested = datasets.List(datasets.List(datasets.List(datasets.Value(dtype))))
        feature = {"image": datasets.Image(mode=mode), "nested": nested}.get(kind) or datasets.Array3D(
            (*size, 3), dtype
        )
        features = {"x": feature, "id": datasets.Value("int64"), "name": datasets.Value("string")}
        for split in pick(rng, ["train"], ["train", "test"], ["train", "validation", "test"]):
            columns = sets[config, split] = random_columns(rng, size, dtype, nulls)
            cells = [None if x is None else x.tolist() for x in columns["x"]]
            if kind == "image":
                cells, decoded = zip(
                    *((None, None) if x is None else as_picture(x, encoding) for x in columns["x"]), strict=True
                )
                columns["x"] = list(decoded)
            written[config, split] = datasets.Dataset.from_dict(
                {**columns, "x": list(cells)}, datasets.Features(features)
            )
    return kind, sets, written


def load_with_datasets(path: Path, config: str | None, split: str) -> dict[str, list]:
    cache = str(path.parent / ".cache")
    if path.is_file():
        builder = "parquet" if path.suffix == ".parquet" else "arrow"
        return datasets.load_dataset(builder, data_files=str(path), split="train", cache_dir=cache)[:]
    return datasets.load_dataset(str(path), config, split=split, cache_dir=cache)[:]


def hub(rng: np.random.Generator, folder: Path) -> Source:
    configs = pick(rng, ["default"], ["en", "fr"], ["small", "large", "extra"])
    kind, sets, written = hugging_face(rng, configs)
    card = {"dataset_info": [], "configs": []}
    suffix = pick(rng, "", ".parquet")
    for config in configs:
        place = "data" if config == "default" else config
        splits = {split: data for (own, split), data in written.items() if own == config}
        (folder / "in" / place).mkdir(parents=True)
        for split, data in splits.items():
            count = int(rng.integers(1, 4))
            for shard in range(count):
                data.shard(count, shard).to_parquet(folder / "in" / place / f"{split}-{shard:05}-of-{count:05}.parquet")
        sizes = [
            {"name": split, "num_bytes": data.data.nbytes, "num_examples": len(data)} for split, data in splits.items()
        ]
        card["dataset_info"].append({"config_name": config, "features": data.features._to_yaml_list(), "splits": sizes})
        files = [{"split": split, "path": f"{place}/{split}-*{suffix}"} for split in splits]
        card["configs"].append({"config_name": config, "data_files": files})
    (folder / "in" / "README.md").write_text(f"---\n{yaml.safe_dump(card, sort_keys=False)}---\n# Notes\n")
    (folder / "in" / ".gitattributes").write_text("*.parquet filter=lfs\n")
    load = lambda path, key, _: load_with_datasets(path, *key)  # noqa: E731
    return Source(folder / "in", sets, load, ["parquet", "arrow", "arrows"], kind)


def saved(rng: np.random.Generator, folder: Path) -> Source:
    kind, sets, written = hugging_face(rng, ["default"])
    if len(written) == 1:
        written[ONLY].save_to_disk(folder / "in", num_shards=int(rng.integers(1, 4)))
    else:
        splits = datasets.DatasetDict({split: data for (_, split), data in written.items()})
        splits.save_to_disk(folder / "in", num_shards={split: int(rng.integers(1, 4)) for split in splits})

    def load(path: Path, key: Key, same_container: bool) -> dict[str, list]:
        if path.is_file() or not same_container:
            return load_with_datasets(path, None, key[1])
        data = datasets.load_from_disk(path)
        return (data[key[1]] if len(written) > 1 else data)[:]

    return Source(folder / "in", sets, load, ["arrows", "parquet"], kind)


def flat_columns(rng: np.random.Generator) -> tuple[dict[str, list], pa.Table]:
    columns = random_columns(rng, random_size(rng), pick(rng, "uint8", "int32", "float32"), rng.random() < 0.25)
    dtype = next(x.dtype for x in columns["x"] if x is not None)
    cells = pa.array([None if x is None else x.ravel() for x in columns["x"]], pa.list_(pa.from_numpy_dtype(dtype)))
    return columns, pa.table({**columns, "x": cells})


def with_pandas(rng: np.random.Generator, folder: Path) -> Source:
    columns, table = flat_columns(rng)
    frame, count = table.to_pandas(), len(table)
    columns["kind"] = [f"k{n % 3}" for n in range(count)]
    frame["kind"] = pd.Categorical(columns["kind"])
    layout = pick(rng, "parquet", "parquet", "feather", "hive")
    if layout == "hive":
        frame["part"] = columns["part"] = ["a"] * 2 + ["b"] * (count - 2)
        frame.to_parquet(path := folder / "in", partition_cols=["part"], index=False)
    else:
        index = pick(
            rng,
            None,
            pd.RangeIndex(100, 100 + count, name="key"),
            pd.RangeIndex(50, 50 - 3 * count, -3),
            pd.Index(columns["name"], name="key"),
        )
        if index is not None:
            frame.index, columns["index"] = index, list(index)
        getattr(frame, f"to_{layout}")(path := folder / f"in.{layout}")

    def load(path: Path, *_) -> dict[str, list]:
        result = pd.read_feather(path) if path.suffix in (".arrow", ".feather") else pd.read_parquet(path)
        return {name: list(values) for name, values in result.items()} | (
            {"index": list(result.index)} if "index" in columns else {}
        )

    formats = {"parquet": ["parquet", "arrow"], "feather": ["arrow", "parquet"], "hive": ["parquet"]}[layout]
    return Source(path, {ONLY: columns}, load, formats, "flat", others=["name", "kind"])


def with_polars(rng: np.random.Generator, folder: Path) -> Source:
    columns, table = flat_columns(rng)
    frame = pl.from_arrow(table).with_columns(pl.col("name").cast(pick(rng, pl.String, pl.Categorical)))
    if rng.random() < 0.5:
        size = next(x.size for x in columns["x"] if x is not None)
        frame = frame.with_columns(pl.col("x").list.to_array(size))
    layout = pick(rng, "parquet", "arrow", "shards")
    path = folder / {"shards": "in"}.get(layout, f"in.{layout}")
    if layout == "shards":
        path.mkdir()
        frame[:3].write_parquet(path / "part-0.parquet")
        frame[3:].write_parquet(path / "part-1.parquet")
    elif layout == "arrow":
        frame.write_ipc(path, compression=pick(rng, "uncompressed", "lz4", "zstd"))
    else:
        frame.write_parquet(path, row_group_size=3)

    def load(path: Path, *_) -> dict[str, list]:
        read = {".arrow": pl.read_ipc, ".arrows": pl.read_ipc_stream}.get(path.suffix, pl.read_parquet)
        return read(path).to_dict(as_series=False)

    formats = {
        "parquet": ["parquet", "arrow", "arrows"],
        "arrow": ["arrow", "parquet", "arrows"],
        "shards": ["parquet"],
    }[layout]
    return Source(path, {ONLY: columns}, load, formats, "flat")


def with_duckdb(rng: np.random.Generator, folder: Path) -> Source:
    columns, table = flat_columns(rng)
    partitioned = rng.random() < 0.4
    if partitioned:
        columns["part"] = [1] * 3 + [2] * (len(table) - 3)
        table = table.append_column("part", pa.array(columns["part"]))
    path = folder / ("in" if partitioned else "in.parquet")
    duckdb.from_arrow(table).write_parquet(str(path), partition_by=["part"] if partitioned else None)

    def load(path: Path, *_) -> dict[str, list]:
        result = duckdb.read_parquet(
            str(path / "**" / "*.parquet" if path.is_dir() else path), hive_partitioning=path.is_dir()
        ).order("id")
        rows = result.fetchall()
        return {name: [row[at] for row in rows] for at, name in enumerate(result.columns)}

    return Source(path, {ONLY: columns}, load, ["parquet"], "flat")


WRITERS = [hub, with_pandas, saved, with_polars, hub, with_duckdb, with_pandas]
