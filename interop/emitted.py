"""Runs the scripts that `convert --emit python` prints, and compares their files with those of `convert`."""

import io
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from PIL import Image


def run_script(script: Path, *args: object, status: int = 0) -> str:
    """Gives its standard error."""
    command = [sys.executable, script, *map(str, args)]
    env = {**os.environ, "PYTHONPATH": str(Path(__file__).resolve().parent / "without_pandas")}
    result = subprocess.run(command, capture_output=True, text=True, cwd="/", env=env, timeout=120, check=False)
    assert result.returncode == status, result.stderr
    return result.stderr


def read_table(path: Path) -> pa.Table:
    """By content, since `save_to_disk` names its streams .arrow."""
    content = path.read_bytes()
    if content.startswith(b"PAR1"):
        return pq.ParquetFile(pa.BufferReader(content)).read()
    return (pa.ipc.open_file if content.startswith(b"ARROW1") else pa.ipc.open_stream)(content).read_all()


def contents(array: pa.Array) -> object:
    """Floats by their bits, and pictures by their pixels, since two PNG encoders compress differently."""
    if isinstance(array, pa.ExtensionArray):
        return contents(array.storage)
    nulls = array.is_null().to_pylist()
    if pa.types.is_struct(array.type):
        return nulls, [contents(child) for child in array.flatten()]
    if hasattr(array, "value_lengths") and not pa.types.is_map(array.type):
        return array.value_lengths().to_pylist(), contents(array.flatten())
    if pa.types.is_floating(array.type):
        return nulls, array.drop_null().to_numpy().tobytes()
    if pa.types.is_temporal(array.type) and not pa.types.is_interval(array.type):
        return array.view(pa.int64() if array.type.bit_width == 64 else pa.int32()).to_pylist()
    return [pixels(cell) if is_picture(cell) else cell for cell in array.to_pylist()]


def is_picture(cell: object) -> bool:
    return isinstance(cell, bytes) and cell.startswith((b"\x89PNG", b"II*\0"))


def pixels(file: bytes) -> tuple:
    image = Image.open(io.BytesIO(file))
    return image.format, image.mode, image.size, image.tobytes()


def describe(field: pa.Field) -> tuple:
    """A list's item is "item" or "element" at the writer's choice."""
    kind = getattr(field.type, "storage_type", field.type)
    children = [kind.field(index) for index in range(kind.num_fields)]
    if not pa.types.is_struct(kind):
        children = [child.with_name("item") for child in children]
    extension = str(field.type) if isinstance(field.type, pa.BaseExtensionType) else None
    return field.name, field.type, extension, field.nullable, field.metadata or {}, list(map(describe, children))


def assert_same_file(actual: Path, expected: Path) -> None:
    head = expected.read_bytes()[:6]
    if head == b"\x93NUMPY":
        ours, theirs = np.load(actual), np.load(expected)
        assert (ours.dtype, ours.shape, ours.tobytes()) == (theirs.dtype, theirs.shape, theirs.tobytes())
    elif head.startswith((b"PAR1", b"ARROW1", b"\xff\xff\xff\xff")):
        assert actual.read_bytes()[:4] == head[:4]
        ours, theirs = read_table(actual), read_table(expected)
        ours.validate(full=True)
        assert list(map(describe, ours.schema)) == list(map(describe, theirs.schema))
        assert (ours.schema.metadata or {}) == (theirs.schema.metadata or {})
        for name, one, other in zip(ours.column_names, ours.columns, theirs.columns, strict=True):
            assert contents(one.combine_chunks()) == contents(other.combine_chunks()), name
    else:
        assert actual.read_bytes() == expected.read_bytes()


def files_in(folder: Path) -> list[Path]:
    return sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())


def assert_same(actual: Path, expected: Path) -> None:
    if not expected.is_dir():
        return assert_same_file(actual, expected)
    assert files_in(actual) == files_in(expected)
    for name in files_in(expected):
        assert_same_file(actual / name, expected / name)
