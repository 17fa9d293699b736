"""huggingface_hub reads the stand-in hub, and `datasets` says what its splits hold. Stridescope must agree."""

import json
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

import datasets
import numpy as np
import pytest
from conftest import CLI, ROOT
from huggingface_hub.utils._shared_blobs import publish_blob_to_shared_store

CARD = """---
configs:
- config_name: day
  data_files:
  - {split: train, path: day/learn-*}
  - {split: test, path: day/held-*}
- config_name: night
  data_files: night/*
---
"""
SHARDS = {"day/learn": 11, "day/held": 2, "night/all": 1}
FEATURES = datasets.Features({"x": datasets.Array3D((12, 16, 3), "uint8")})
SET = "hf://datasets/o/set"

# In a process of its own, since the library reads its settings when it is imported.
DOWNLOAD = """
from huggingface_hub import HfApi, errors, snapshot_download
try:
    HfApi().hf_hub_download("o/set", "night/all-00000-of-00001.parquet", repo_type="dataset", token=False)
    raise SystemExit("A gated file was sent without a token")
except errors.GatedRepoError:
    pass
assert not HfApi().repo_exists("o/mistyped", repo_type="dataset")
assert len(HfApi().list_repo_files("o/set", repo_type="dataset")) == 15
print(snapshot_download("o/set", repo_type="dataset"))
"""


@pytest.fixture
def snapshot(tmp_path, monkeypatch):
    """Starts the hub, points the environment at it, and gives huggingface_hub's download of it."""
    random = np.random.default_rng(0)
    for prefix, count in SHARDS.items():
        for index in range(count):
            rows = random.integers(0, 256, (index + 2, 12, 16, 3), dtype=np.uint8)
            path = tmp_path / "pushed" / f"{prefix}-{index:05}-of-{count:05}.parquet"
            path.parent.mkdir(parents=True, exist_ok=True)
            datasets.Dataset.from_dict({"x": rows}, features=FEATURES).to_parquet(path)
    (tmp_path / "pushed" / "README.md").write_text(CARD)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["node", "interop/hub.js", tmp_path / "pushed"], cwd=ROOT, text=True, **pipes) as hub:
        endpoint, token = hub.stdout.readline().split()
        settings = {"ENDPOINT": endpoint, "TOKEN": token, "HOME": tmp_path / "home", "HUB_OFFLINE": 0}
        for name, value in {**settings, "HUB_DISABLE_TELEMETRY": 1, "HUB_DISABLE_XET": 1}.items():
            monkeypatch.setenv(f"HF_{name}", str(value))
        yield subprocess.check_output([sys.executable, "-c", DOWNLOAD], text=True).strip()


def test_every_command_agrees_with_datasets(snapshot, stridescope, tmp_path):
    def loaded(folder, config, split):
        rows = datasets.load_dataset(str(folder), config, split=split, cache_dir=tmp_path / "cache")
        return rows.with_format("numpy")[:]["x"]

    train, test = loaded(snapshot, "day", "train"), loaded(snapshot, "day", "test")
    night = loaded(snapshot, "night", "train")

    columns = json.loads(stridescope("stats", SET, "--json").stdout)["columns"]
    assert {column["rows"]: column["mean"] for column in columns} == pytest.approx(
        {len(rows): rows.mean() for rows in (train, test, night)}
    )
    assert stridescope("check", SET, "--json").stdout == stridescope("check", snapshot, "--json").stdout

    stridescope("diff", SET, snapshot)
    stridescope("diff", f"{SET}/day/held-*", f"{SET}/night", status=1)

    stridescope("extract", f"{SET}/day/learn-*", "--row", 40, "-o", tmp_path / "row.npy")
    np.testing.assert_array_equal(np.load(tmp_path / "row.npy"), train[40])
    stridescope("convert", SET, tmp_path / "test.npy", "--dataset", "test")
    np.testing.assert_array_equal(np.load(tmp_path / "test.npy"), test)
    stridescope("convert", SET, tmp_path / "fixed", "--to", "2,0,1")
    np.testing.assert_array_equal(loaded(tmp_path / "fixed", "day", "train"), train.transpose(0, 3, 1, 2))


def test_a_snapshot_is_served_from_the_shared_blobs(snapshot, tmp_path):
    name = "night/all-00000-of-00001.parquet"
    link, content = Path(snapshot, name), (tmp_path / "pushed" / name).read_bytes()
    cache = tmp_path / "home" / "hub"
    # As the library does after a download through Xet, which the stand-in does not offer.
    assert publish_blob_to_shared_store(
        blob_path=str(link.resolve()), xet_hash="ab" * 32, cache_dir=cache, expected_size=len(content)
    )
    assert link.resolve().is_relative_to(cache.resolve() / "blobs")
    command = ["node", CLI, snapshot, "--port", "0", "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert urlopen(f"{server.stdout.readline().strip()}data/{name}").read() == content
        finally:
            server.terminate()
