"""The same work in pyarrow and numpy, a batch at a time. Prints its seconds, without imports, and its peak memory.

python bench/peer.py row FILE -1
python bench/peer.py convert IN OUT      moves the last dimension first, or the channels last
python bench/peer.py stats FILE          each channel's range, mean and variance
python bench/peer.py flip-masks IN OUT   mirrors one column, and passes the others on
python bench/peer.py diff A B            the rows that differ

With `datasets` and Pillow, on a column of pictures:

python bench/peer.py pictures-stats FILE
python bench/peer.py pictures-flip IN OUT
"""

import json
import resource
import sys
import time
from collections import deque
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from PIL import ImageOps

BATCH_ELEMENTS = 64 * 224 * 224 * 3


def open_batches(path: str) -> Iterator[pa.RecordBatch]:
    is_parquet = path.endswith(".parquet")
    file = (
        pq.ParquetFile(path, buffer_size=2**20, pre_buffer=False)
        if is_parquet
        else pa.ipc.open_file(pa.memory_map(path))
    )
    kind = (file.schema_arrow if is_parquet else file.schema).field("image").type
    rows = BATCH_ELEMENTS // int(np.prod(kind.shape)) if isinstance(kind, pa.FixedShapeTensorType) else 64
    return file.iter_batches(rows) if is_parquet else iter(file.read_all().to_batches(rows))


def reorder_fixed(column: pa.ExtensionArray) -> pa.Array:
    values = column.to_numpy_ndarray()
    moved = np.moveaxis(values, 1, -1) if column.type.dim_names[0] == "C" else np.moveaxis(values, -1, 1)
    return pa.FixedShapeTensorArray.from_numpy_ndarray(np.ascontiguousarray(moved))


def reorder_variable(column: pa.ExtensionArray) -> pa.Array:
    data, shapes = column.storage.field("data"), column.storage.field("shape").to_pylist()
    rows = [np.moveaxis(cell.values.to_numpy().reshape(shape), -1, 0) for cell, shape in zip(data, shapes, strict=True)]
    offsets = np.cumsum([0, *(row.size for row in rows)], dtype=np.int32)
    lists = pa.ListArray.from_arrays(offsets, np.concatenate(rows, axis=None))
    return pa.StructArray.from_arrays([lists, pa.array([row.shape for row in rows])], ["data", "shape"])


def reorder_nested(column: pa.Array) -> pa.Array:
    values = column.flatten(recursive=True).to_numpy().reshape(len(column), 224, 224, 3)
    lists = pa.array(np.moveaxis(values, -1, 1).ravel())
    for size in (224, 224, 3):
        lists = pa.ListArray.from_arrays(np.arange(0, len(lists) + 1, size, dtype=np.int32), lists)
    return lists


def convert(source: str, target: str) -> None:
    writer = None
    for batch in open_batches(source):
        column = batch["image"]
        if isinstance(column, pa.FixedShapeTensorArray):
            column = reorder_fixed(column)
        else:
            column = reorder_variable(column) if isinstance(column, pa.ExtensionArray) else reorder_nested(column)
        result = pa.record_batch({"label": batch["label"], "image": column})
        if writer is None and target.endswith(".parquet"):
            writer = pq.ParquetWriter(target, result.schema, compression="zstd" if "zstd" in source else "snappy")
        elif writer is None:
            options = pa.ipc.IpcWriteOptions(compression="lz4" if "lz4" in source else None)
            writer = pa.ipc.new_file(target, result.schema, options=options)
        writer.write_batch(result)
    writer.close()


def row(path: str, _index: str) -> None:
    deque(open_batches(path), maxlen=1)[0]["image"][-1]


def channel_figures(values: np.ndarray, channel_axis: int) -> list[np.ndarray]:
    lanes = np.ascontiguousarray(np.moveaxis(values, channel_axis, 0)).reshape(values.shape[channel_axis], -1)
    return [lanes.min(axis=1), lanes.max(axis=1), lanes.mean(axis=1, dtype=float), lanes.var(axis=1, dtype=float)]


def stats(path: str) -> None:
    for batch in open_batches(path):
        column = batch["image"]
        channel_figures(column.to_numpy_ndarray(), column.type.dim_names.index("C") + 1)


def diff(path_a: str, path_b: str) -> None:
    for pair in zip(open_batches(path_a), open_batches(path_b), strict=True):
        a, b = (batch["image"].to_numpy_ndarray().reshape(len(batch), -1) for batch in pair)
        np.flatnonzero((a != b).any(axis=1))


def flip_masks(source: str, target: str) -> None:
    file = pq.ParquetFile(source)
    with pq.ParquetWriter(target, file.schema_arrow, compression="zstd") as writer:
        for batch in file.iter_batches(100):
            masks = batch["mask"]
            flat = pa.FixedSizeListArray.from_arrays(masks.to_numpy_ndarray()[..., ::-1].ravel(), 224 * 224)
            writer.write_batch(batch.set_column(2, batch.schema.field(2), masks.type.wrap_array(flat)))


def open_pictures(path: str) -> "datasets.IterableDataset":
    return datasets.IterableDataset.from_parquet(path)


def pictures_stats(path: str) -> None:
    for example in open_pictures(path):
        channel_figures(np.asarray(example["image"]), -1)


def pictures_flip(source: str, target: str) -> None:
    pictures = open_pictures(source)
    flipped = pictures.map(lambda image: {"image": ImageOps.mirror(image)}, input_columns="image")
    schema = pictures.features.arrow_schema
    with pq.ParquetWriter(target, schema) as writer:
        for batch in flipped.iter(100):
            writer.write_table(pa.table(pictures.features.encode_batch(batch), schema))


WORK = {
    "row": row,
    "convert": convert,
    "stats": stats,
    "diff": diff,
    "flip-masks": flip_masks,
    "pictures-stats": pictures_stats,
    "pictures-flip": pictures_flip,
}

if __name__ == "__main__":
    if sys.argv[1].startswith("pictures"):
        # Only here, since its memory would count against the other work.
        import datasets
    # pyarrow imports pandas on its first conversion.
    pa.array(np.ones(1))
    began = time.perf_counter()
    WORK[sys.argv[1]](*sys.argv[2:])
    seconds = time.perf_counter() - began
    print(json.dumps({"seconds": seconds, "peakMiB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024}))
