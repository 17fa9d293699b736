"""Seeded random recipes, with numpy's result for each."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.lib.stride_tricks import as_strided

DTYPES = "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 float32 float64".split()


@dataclass
class Column:
    """`values` is rows x the physical shape."""

    values: np.ndarray
    names: list[str] | None
    permutation: list[int] | None

    @property
    def order(self) -> list[int]:
        return self.permutation or list(range(self.values.ndim - 1))

    @property
    def logical(self) -> np.ndarray:
        return per_row_transpose(self.values, self.order)


@dataclass
class Case:
    source: Column
    result: Column
    flags: list[str] = field(default_factory=list)


def per_row_transpose(values: np.ndarray, order: list[int]) -> np.ndarray:
    return values.transpose(0, *(dim + 1 for dim in order))


def joined(items) -> str:
    return ",".join(map(str, items))


def random_bits(rng: np.random.Generator, shape: list[int], dtype: str) -> np.ndarray:
    """Every bit pattern is possible, so NaN payloads, -0 and the largest integers all occur."""
    if dtype == "bool":
        return rng.random(shape) < 0.5
    return np.frombuffer(rng.bytes(math.prod(shape) * np.dtype(dtype).itemsize), dtype).reshape(shape)


def random_names(rng: np.random.Generator, rank: int) -> list[str]:
    return rng.permutation(list("CHWDT"))[:rank].tolist()


def random_sizes(rng: np.random.Generator, count: int) -> list[int]:
    sizes = []
    for _ in range(rng.integers(3)):
        sizes.append(int(rng.choice([size for size in range(1, count + 1) if count % size == 0])))
        count //= sizes[-1]
    return [*sizes, count]


def reinterpret(rng: np.random.Generator, column: Column, flags: list[str]) -> Column:
    rows = len(column.values)
    if rng.random() < 0.2:
        dtype = np.dtype(str(rng.choice(["u1", "<i2", ">u2", "<f4", ">f4", ">i8"])))
        if column.values[0].nbytes % dtype.itemsize == 0:
            flags += ["--as-dtype", dtype.str]
            flat = column.values.reshape(rows, -1).view(dtype)
            column = Column(flat.byteswap().view(dtype.newbyteorder()) if dtype.byteorder == ">" else flat, None, None)

    flat, roll = column.values.reshape(rows, -1), rng.random()
    if roll < 0.2:
        sizes = random_sizes(rng, flat.shape[1])
        names = random_names(rng, len(sizes)) if rng.random() < 0.7 else None
        typed = [-1, *sizes[1:]] if rng.random() < 0.3 else sizes
        flags += ["--as=" + joined(map("{}={}".format, names, typed) if names else typed)]
        column = Column(flat.reshape(rows, *sizes), names, None)
    elif roll < 0.35 and column.names:
        order = rng.permutation(len(column.names))
        names = [column.names[dim] for dim in order]
        flags += ["--as", "".join(names)]
        column = Column(flat.reshape(rows, *(column.values.shape[dim + 1] for dim in order)), names, None)
    elif roll < 0.55:
        sizes, strides = rng.integers(1, 5, (2, rng.integers(1, 4)))
        strides = strides * rng.choice([-1, 0, 1, 1, 2], len(sizes))
        reach = (sizes - 1) * strides
        if (spare := flat.shape[1] - np.abs(reach).sum()) > 0:
            offset = rng.integers(spare) - reach[reach < 0].sum()
            flags += ["--as", joined(sizes), "--strides=" + joined(strides), "--offset", str(offset)]
            view = as_strided(flat[:, offset:], (rows, *sizes), (flat.strides[0], *strides * flat.itemsize))
            column = Column(view, None, None)

    if rng.random() < 0.2:
        column = Column(column.values, column.names, rng.permutation(column.values.ndim - 1).tolist())
        flags += ["--permutation", joined(column.permutation)]
    return column


def rearrange(rng: np.random.Generator, column: Column, flags: list[str]) -> Column:
    view, rank = column.logical, len(column.order)
    names = column.names and [column.names[dim] for dim in column.order]
    refs = names if names and rng.random() < 0.7 else list(range(rank))

    for dim in rng.integers(rank, size=rng.choice([0, 0, 1, 2])):
        size = view.shape[dim + 1]
        if rng.random() < 0.5:
            index = rng.integers(-size, size, rng.integers(1, 5)).tolist()
            text = joined(index)
        else:
            parts = [rng.choice([None, int(rng.integers(-size - 2, size + 2))]) for _ in range(2)]
            parts.append(rng.choice([None, 2, -1, -2]))
            index, text = slice(*parts), ":".join("" if part is None else str(part) for part in parts)
        taken = view[(slice(None),) * (dim + 1) + (index,)]
        if taken.size:
            view = taken
            flags += ["--take", f"{refs[dim]}={text}"]
    for dim in rng.integers(rank, size=rng.choice([0, 0, 1, 2])):
        view = np.flip(view, dim + 1)
        flags += ["--flip", str(refs[dim])]

    if rng.random() < 0.4:
        return Column(per_row_transpose(view, np.argsort(column.order)), column.names, column.permutation)
    order, permutation = rng.permutation(rank).tolist(), None
    flags += ["--to", joined(refs[dim] for dim in order)]
    if rng.random() < 0.4:
        flags += ["--keep-logical"]
        permutation = np.argsort(order).tolist() if order != sorted(order) else None
    return Column(per_row_transpose(view, order), names and [names[dim] for dim in order], permutation)


def random_case(seed: int) -> Case:
    rng = np.random.default_rng(seed)
    shape = rng.integers(1, 6, rng.integers(1, 5)).tolist()
    source = Column(
        random_bits(rng, [int(rng.integers(1, 4)), *shape], DTYPES[seed % len(DTYPES)]),
        random_names(rng, len(shape)) if rng.random() < 0.7 else None,
        rng.permutation(len(shape)).tolist() if rng.random() < 0.4 else None,
    )
    flags: list[str] = []
    result = rearrange(rng, reinterpret(rng, source, flags), flags)
    if rng.random() < 0.25 and np.isfinite(result.values).all():
        cast = str(rng.choice(["float16", "float32", "float64", "bool"]))
        flags += ["--cast", cast]
        with np.errstate(over="ignore"):
            result = Column(result.values.astype(cast), result.names, result.permutation)
    return Case(source, result, flags)
