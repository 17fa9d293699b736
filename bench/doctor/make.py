"""Write Arrow files whose layout is right, wrong or missing, and truth.json with what `check` should say of each."""

import argparse
import json
import math
from pathlib import Path

import numpy as np
import others
import pyarrow as pa
import sounds
from pictures import Pictures

ROWS = 12


def fixed(values, shape=None, names=None, permutation=None):
    """A tensor column of this declared shape, or a flat list."""
    column = pa.FixedSizeListArray.from_arrays(pa.array(values.reshape(-1)), math.prod(values.shape[1:]))
    if shape is None:
        return column
    kind = pa.fixed_shape_tensor(column.type.value_type, shape, names and list(names), permutation)
    return pa.ExtensionArray.from_storage(kind, column)


def variable(rows, shapes):
    return pa.StructArray.from_arrays(
        [pa.array([row.reshape(-1) for row in rows]), pa.array(shapes)], ["data", "shape"]
    )


def case(column, shape=None, names=None, finding=None, rows=None, dtype=None):
    layout = names and {"shape": list(shape), "dimNames": list(names), "dtype": dtype}
    return column, {"layout": layout, "finding": finding, "rows": rows}


class Cases:
    KINDS = [
        "correct",
        "flat",
        "reshaped",
        "swapped",
        "odd_row",
        "framed",
        "raw_bytes",
        "variable_shapes",
        "not_a_picture",
        "other_length",
        "split_right",
        "split_wrongly",
        "wrapped_bytes",
        "sound",
        "signal",
    ]

    def __init__(self, pictures):
        self.pictures, self.rng = pictures, pictures.rng

    def draw(self, wanted=lambda values, names: True):
        while True:
            self.sort = self.pictures.pick(self.pictures.sorts)
            values, names = self.pictures.make(self.sort)
            if wanted(values, names):
                return np.ascontiguousarray(values), names

    def correct(self):
        values, names = self.draw()
        return case(fixed(values, values.shape[1:]), values.shape[1:], names)

    def flat(self):
        values, names = self.draw()
        return case(fixed(values), values.shape[1:], names)

    def reshaped(self):
        values, names = self.draw(lambda values, names: len(names) == 3 and len(set(values.shape[1:])) > 1)
        declared = "CHW" if names == "HWC" else "HWC"
        shape = [values.shape[1 + names.index(name)] for name in declared]
        return case(fixed(values, shape, declared), values.shape[1:], names, "layout-mismatch")

    def swapped(self):
        values, names = self.draw(lambda v, names: v.shape[1 + names.index("H")] != v.shape[1 + names.index("W")])
        shape = np.swapaxes(values, 1 + names.index("H"), 1 + names.index("W")).shape[1:]
        return case(fixed(values, shape, names), values.shape[1:], names, "layout-mismatch")

    def odd_row(self):
        values, names = self.draw(lambda values, names: len(names) == 3 and min(values.shape[1:]) <= 4)
        row = int(self.rng.integers(ROWS))
        values[row] = values[row].transpose((2, 0, 1) if names == "HWC" else (1, 2, 0)).reshape(values.shape[1:])
        return case(fixed(values, values.shape[1:], names), values.shape[1:], names, "odd-rows", [row])

    def framed(self):
        """A header, lines padded to an alignment, or both."""
        values, names = self.draw(lambda v, names: self.sort in ("photo", "jpeg", "grey_as_colour") and v.dtype == "u1")
        line = math.prod(values.shape[1 + names.index("W") :])
        header, alignment = self.pictures.pick([(1, 1), (16, 1), (54, 4), (128, 1), (0, 64), (0, 16), (32, 32)])
        lines = np.pad(values.reshape(ROWS, -1, line), [(0, 0), (0, 0), (0, -line % alignment)])
        cells = np.hstack([self.rng.integers(256, size=(ROWS, header), dtype="u1"), lines.reshape(ROWS, -1)])
        return case(pa.array([cell.tobytes() for cell in cells]), values.shape[1:], names, dtype="uint8")

    def raw_bytes(self):
        values, names = self.draw(lambda v, names: self.sort in ("photo", "cut_out", "handwriting", "idx", "frames"))
        unit = values / 255
        fine = values + self.rng.random(values.shape) * (values > 0)
        values = self.pictures.pick([
            values, unit.astype("f4"), values.astype("f4"), ((unit - 0.45) / 0.225).astype("f4"), unit.astype("f2"),
            (unit * 2 - 1).astype("f2"), (fine * 16).astype("u2"), (fine * 255).astype("u2"), values.astype("u2") * 257,
        ])  # fmt: skip
        return case(pa.array([row.tobytes() for row in values]), values.shape[1:], names, dtype=values.dtype.name)

    def variable_shapes(self):
        self.sort = self.pictures.pick(["right", "reshaped", "odd", "grey"])
        rows = [self.pictures.crop(*self.pictures.size()) for _ in range(ROWS)]
        shapes, row = [list(row.shape) for row in rows], int(self.rng.integers(ROWS))
        finding = {"right": None, "reshaped": "layout-mismatch"}.get(self.sort, "odd-rows")
        if self.sort == "reshaped":
            shapes = [[3, height, width] for height, width, _ in shapes]
        elif self.sort == "odd":
            rows[row] = rows[row].transpose(2, 0, 1)
        elif self.sort == "grey":
            rows[row], shapes[row] = rows[row][..., 1], shapes[row][:2]
        return variable(rows, shapes), {"finding": finding, "rows": [row] if finding == "odd-rows" else None}

    def not_a_picture(self):
        maker = self.pictures.pick([*others.MAKERS, others.spectrograms])
        self.sort, values = maker.__name__, maker(self.rng, ROWS)
        if maker is others.spectrograms:
            return fixed(values, values.shape[1:]), {"finding": None, "rows": None}
        return case(fixed(values, values.shape[1:] if values.ndim > 2 and self.rng.random() < 0.6 else None))

    def other_length(self):
        """One list that is cut short or runs on, among pictures or embeddings."""
        values, names = self.draw(lambda values, names: self.sort == "photo")
        if self.rng.random() < 0.3:
            self.sort, values, names = "embeddings", self.rng.normal(size=(ROWS, 384)).astype("f4"), None
        rows, row = list(values.reshape(ROWS, -1)), int(self.rng.integers(ROWS))
        rows[row] = np.resize(rows[row], rows[row].size + self.pictures.pick([-1, 1, -100, -rows[row].size // 2]))
        return case(pa.array(rows), values.shape[1:], names, "odd-rows", [row])

    def split_right(self):
        self.sort, values, names = self.pictures.clips()
        return case(fixed(values, values.shape[1:], names), values.shape[1:], names)

    def split_wrongly(self):
        """Time and channel, declared in each other's place."""
        self.sort, values, names = self.pictures.clips()
        declared = names.translate(str.maketrans("TC", "CT"))
        shape = [values.shape[1 + names.index(name)] for name in declared]
        return case(fixed(values, shape, declared), values.shape[1:], names, "layout-mismatch")

    def wrapped_bytes(self):
        """Values in either byte order, after a header of any length, before a short trailer, or both."""
        values, names = self.draw(lambda v, names: self.sort in ("photo", "jpeg") and v.shape[-1] != 4)
        fine = values + self.rng.random(values.shape)
        values = self.pictures.pick([
            values, (values / 255).astype("f4"), values.astype("f4"), (fine / 64 - 2).astype("f4"), values / 255,
            (values / 255).astype("f2"), (fine * 16).astype("u2"), values.astype("u2") * 40, (fine * 8 - 1000).astype("i2"),
        ])  # fmt: skip
        stored = values.astype(values.dtype.newbyteorder(self.pictures.pick("<>")))
        header, trailer = self.pictures.pick([(0, 0), (17, 0), (37, 0), (15, 0), (6, 0), (0, 1), (0, 4), (0, 7), (13, 2), (16, 4)])  # fmt: skip
        self.sort = f"{stored.dtype.str} {header}+{trailer}"
        cells = [self.rng.bytes(header) + row.tobytes() + self.rng.bytes(trailer) for row in stored]
        column, answer = case(pa.array(cells), values.shape[1:], names, dtype=values.dtype.name)
        return column, {**answer, "header": header, "bigEndian": stored.dtype.byteorder == ">"}

    def sound(self):
        self.sort, values = sounds.make(self.rng, self.pictures.pick([1, ROWS]))
        if values.dtype == "i2" and self.rng.random() < 0.2:
            return case(pa.array([row.tobytes() for row in values]))
        return case(fixed(values, values.shape[1:] if values.ndim > 2 and self.rng.random() < 0.7 else None))

    def signal(self):
        maker = self.pictures.pick(others.MORE_MAKERS)
        self.sort, values = maker.__name__, maker(self.rng, ROWS)[: self.pictures.pick([1, ROWS])]
        return case(fixed(values, values.shape[1:] if values.ndim > 2 and self.rng.random() < 0.7 else None))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--photos", type=Path, nargs="+", required=True)
    parser.add_argument("--idx", type=Path, help="gzipped 28 x 28 pictures in MNIST's file format, as one more sort")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--per-kind", type=int, default=60)
    parser.add_argument("--kinds", nargs="+", choices=Cases.KINDS, default=Cases.KINDS)
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    cases, truth = Cases(Pictures(args.photos, args.idx, np.random.default_rng(args.seed), ROWS)), []
    for index, kind in enumerate(args.kinds * args.per_kind):
        (column, answer), name = getattr(cases, kind)(), f"{index:04}.arrow"
        table = pa.table({"x": column})
        with pa.ipc.new_file(args.out / name, table.schema) as writer:
            writer.write_table(table)
        truth.append({"file": name, "kind": kind, "sort": cases.sort, **answer})
    (args.out / "truth.json").write_text(json.dumps(truth, indent=1))


if __name__ == "__main__":
    main()
