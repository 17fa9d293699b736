"""Write data sets whose rows, masks, shards and splits agree or do not, with a truth.json for score.js.

Each case is a folder with `data/`. One that a recipe can mend also has `clean/`, the same files as they should be.
"""

import argparse
import json
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

sys.path.insert(0, str(Path(__file__).parents[1] / "doctor"))

from faulty import Faulty
from healthy import Healthy


def column(rows):
    """Fixed where the rows have one shape, else the canonical variable type."""
    flat = [np.ascontiguousarray(row).reshape(-1) for row in rows]
    values = pa.array(np.concatenate(flat))
    if len({row.shape for row in rows}) == 1:
        storage = pa.FixedSizeListArray.from_arrays(values, flat[0].size)
        return storage, "arrow.fixed_shape_tensor", {"shape": rows[0].shape}
    data = pa.ListArray.from_arrays(np.cumsum([0, *map(len, flat)]).astype("i4"), values)
    shapes = pa.array([row.shape for row in rows], pa.list_(pa.int32(), rows[0].ndim))
    return pa.StructArray.from_arrays([data, shapes], ["data", "shape"]), "arrow.variable_shape_tensor", {}


def write(files, folder, named):
    folder.mkdir(parents=True)
    for name, columns in files.items():
        arrays, fields = [], []
        for key, (rows, dims) in columns.items():
            array, extension, declared = column(rows)
            declared |= {"dim_names": list(dims)} if dims and named else {}
            metadata = {"ARROW:extension:name": extension, "ARROW:extension:metadata": json.dumps(declared)}
            arrays.append(array)
            fields.append(pa.field(key, array.type, metadata=metadata))
        pq.write_table(pa.Table.from_arrays(arrays, schema=pa.schema(fields)), folder / f"{name}.parquet")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--photos", type=Path, nargs="+", required=True)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--per-kind", type=int, default=5)
    args = parser.parse_args()
    rng, truths = np.random.default_rng(args.seed), []
    for maker in (Healthy(args.photos, rng), Faulty(args.photos, rng)):
        for kind in maker.KINDS * args.per_kind:
            case, name, named = getattr(maker, kind)(), f"{len(truths):04}", rng.random() < 0.6
            for side in ("data", "clean"):
                if side in case:
                    write(case.pop(side), args.out / name / side, named)
            truths.append({"case": name, "kind": kind, "finding": None, "column": "x", "rows": None} | case)
    (args.out / "truth.json").write_text(json.dumps(truths, indent=1))


if __name__ == "__main__":
    main()
