"""The work of scale.js in pyarrow and numpy. Prints its seconds, without imports, and its peak memory.

python bench/scale_peer.py convert IN OUT    transposes the tensors; a folder gives a folder
python bench/scale_peer.py stats IN
"""

import json
import resource
import sys
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq


def transposed(column: pa.Array) -> pa.Array:
    if not isinstance(column, pa.FixedShapeTensorArray):
        return column
    return pa.FixedShapeTensorArray.from_numpy_ndarray(np.ascontiguousarray(column.to_numpy_ndarray().swapaxes(1, 2)))


def convert(source: Path, target: Path) -> None:
    if source.is_dir():
        target.mkdir()
        for shard in sorted(source.iterdir()):
            convert(shard, target / shard.name)
        return
    table = pq.ParquetFile(source).read().combine_chunks()
    pq.write_table(pa.table([transposed(column.chunk(0)) for column in table.columns], table.column_names), target)


def stats(source: Path) -> None:
    table = pq.read_table(source) if source.is_dir() else pq.ParquetFile(source).read()
    for name in table.column_names:
        if name != "label":
            column = table[name].combine_chunks()
            values = getattr(column, "storage", column).flatten().to_numpy()
            _ = values.min(), values.max(), values.mean(dtype=np.float64), values.var(dtype=np.float64)


if __name__ == "__main__":
    # pyarrow imports pandas on its first conversion.
    pa.array(np.ones(1))
    began = time.perf_counter()
    if sys.argv[1] == "stats":
        stats(Path(sys.argv[2]))
    else:
        convert(*map(Path, sys.argv[2:]))
    seconds = time.perf_counter() - began
    print(json.dumps({"seconds": seconds, "peakMiB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024}))
