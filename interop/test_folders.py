"""Folders as other libraries write them open as those libraries open them."""

import json

import datasets
import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest


def write(path, table):
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(table, path)


def rows_of(table):
    return sorted(table.to_pylist(), key=lambda row: row["x"])


PARTITIONED = pa.table(
    {
        "x": [[n, 9] for n in range(4)],
        "label": ["a/b é", "100%", None, "test"],
        "day": pa.array([7, -2, 7, 10], pa.int32()),
    }
)


@pytest.mark.parametrize("writer", ["pyarrow", "duckdb", "polars"])
def test_hive_partitions_are_columns(stridescope, tmp_path, writer):
    source = tmp_path / "in"
    if writer == "pyarrow":
        pq.write_to_dataset(PARTITIONED, source, partition_cols=["label", "day"])
    elif writer == "duckdb":
        duckdb.from_arrow(PARTITIONED).write_parquet(str(source), partition_by=["label", "day"])
    else:
        pl.from_arrow(PARTITIONED).write_parquet(source, partition_by=["label", "day"])
    flipped = [{**row, "x": row["x"][::-1]} for row in PARTITIONED.to_pylist()]

    stridescope("convert", source, tmp_path / "all.parquet", "--flip", "0", "--type", "list")
    joined = pq.read_table(tmp_path / "all.parquet")
    assert rows_of(joined) == flipped
    assert joined.schema.field("day").type == pa.int32()

    stridescope("convert", source, tmp_path / "out", "--flip", "0", "--type", "list")
    assert (
        rows_of(duckdb.read_parquet(f"{tmp_path}/out/**/*.parquet", hive_partitioning=True).to_arrow_table()) == flipped
    )


def test_pandas_loads_an_exported_hive_folder(stridescope, tmp_path):
    pd.DataFrame({"x": [[1, 2]] * 4, "label": list("aabc")}).to_parquet(tmp_path / "in", partition_cols=["label"])
    stridescope("convert", tmp_path / "in", tmp_path / "out", "--flip", "0")
    assert list(pd.read_parquet(tmp_path / "out")["label"]) == list("aabc")
    stridescope("convert", tmp_path / "in", tmp_path / "all.parquet")
    assert list(pd.read_parquet(tmp_path / "all.parquet")["label"]) == list("aabc")
    stridescope("convert", tmp_path / "in", tmp_path / "x.parquet", "--drop", "label")
    assert pq.read_table(tmp_path / "x.parquet").column_names == ["x"]
    refusal = stridescope("convert", tmp_path / "in", tmp_path / "y.parquet", "--emit", "python", status=2)
    assert '"label"' in refusal.stderr


@pytest.mark.parametrize("suffix", ["parquet", "arrow"])
def test_shards_that_differ_in_nulls_are_joined(stridescope, tmp_path, suffix):
    required = pa.schema(
        [("x", pa.null()), pa.field("id", pa.int64(), False), ("tags", pa.list_(pa.null())), ("s", pa.null())]
    )
    shards = [
        pa.table({"x": [None], "id": [0], "tags": [[]], "s": [None]}, required),
        pa.table({"x": [[1, 2]], "id": [None], "tags": [["a"]], "s": [{"a": None, "b": 1.5}]}),
        pa.table({"x": [[3, 4]], "id": [2], "tags": [[None]], "s": [{"a": "text", "b": None}]}),
    ]
    for index, shard in enumerate(shards):
        write(tmp_path / "in" / f"part-{index}.parquet", shard)
    output = tmp_path / f"all.{suffix}"
    stridescope("convert", tmp_path / "in", output)
    found = pq.read_table(output) if suffix == "parquet" else pa.ipc.open_file(output).read_all()
    assert found.equals(pa.concat_tables(shards, promote_options="default"))


def test_configs_are_those_that_datasets_loads(stridescope, tmp_path):
    for name, rows in {"en/a": 1, "en/b": 2, "en/more/c": 4, "fr/a": 8}.items():
        write(tmp_path / "in" / f"{name}.parquet", pa.table({"x": [[1, 2]] * rows}))
    (tmp_path / "in" / "README.md").write_text(
        "---\nconfigs:\n- config_name: en\n  data_files:\n  - split: first\n    path: en/*.parquet\n"
        "  - split: second\n    path: en/**/c.*\n- config_name: fr\n  data_dir: fr\n---\n"
    )
    loaded = [
        datasets.load_dataset(str(tmp_path / "in"), name, cache_dir=str(tmp_path / "cache")) for name in ("en", "fr")
    ]
    columns = json.loads(stridescope("check", tmp_path / "in", "--json", status=None).stdout)["columns"]
    assert [column["rows"] for column in columns] == [len(split) for config in loaded for split in config.values()]


@pytest.mark.parametrize(
    "command", ["inspect IN", "check IN", "extract IN -o OUT.npy", "convert IN OUT.arrow", "convert IN OUT"]
)
def test_every_command_names_a_missing_shard(stridescope, tmp_path, command):
    for shard in (0, 2):
        write(tmp_path / "in" / f"train-0000{shard}-of-00003.parquet", pa.table({"x": [[shard, 1]]}))
    words = [word.replace("IN", f"{tmp_path}/in").replace("OUT", f"{tmp_path}/out") for word in command.split()]
    result = stridescope(*words, status=None)
    assert result.returncode != 2
    assert (result.stdout + result.stderr).count("missing (number 1)") == 1


def test_a_damaged_split_does_not_block_the_others(stridescope, tmp_path):
    splits = {name: datasets.Dataset.from_dict({"x": [[1, 2]] * 4}) for name in ("a", "b", "c")}
    datasets.DatasetDict(splits).save_to_disk(tmp_path / "in", num_shards=dict.fromkeys(splits, 2))
    (tmp_path / "in/a/data-00001-of-00002.arrow").unlink()
    (tmp_path / "in/b/data-00001-of-00002.arrow").write_bytes(b"")
    result = stridescope("check", tmp_path / "in", "--json", status=2)
    assert [(column["dataset"], column["rowsRead"]) for column in json.loads(result.stdout)["columns"]] == [("c", 4)]
    assert "missing" in result.stderr
    assert "empty" in result.stderr
