"""What a recipe needs beyond numpy's own operations."""

from collections.abc import Callable, Sequence

import numpy as np


def to_integer(values: np.ndarray, dtype: str) -> np.ndarray:
    """As `astype`, except that a value which the type cannot hold is an error."""
    limits = np.iinfo(dtype)
    for value in (values.min().item(), values.max().item()) if values.size else ():
        if not limits.min - 1 < value < limits.max + 1:
            raise ValueError(f"Cannot cast to {dtype}: {value} is out of range ({limits.min} to {limits.max})")
    return values.astype(dtype)


def rescaled(
    values: np.ndarray,
    scale: Sequence[float] = (),
    shift: Sequence[float] = (),
    axis: int | None = None,
    rounds: bool = False,
    wide: bool = False,
) -> np.ndarray:
    """`values * scale + shift` in float64. With `wide` it stays so, for a cast."""
    is_float = values.dtype.kind == "f"
    if not (scale or shift or is_float):
        return values
    channels, shape = max(len(scale), len(shift)), ()
    if axis is not None:
        require(values.shape[axis] == channels, f"{channels} channels in dimension {axis}", values)
        shape = (-1, *[1] * (values.ndim - axis - 1))
    result = values.astype(np.float64)
    if scale:
        result = result * np.array(scale, np.float64).reshape(shape)
    if shift:
        result = result + np.array(shift, np.float64).reshape(shape)
    if rounds:
        result = np.rint(result)
    return np.asarray(result, np.float64 if wide else values.dtype if is_float else np.float32)


def from_bfloat16(bits: np.ndarray) -> np.ndarray:
    return np.asarray(bits.astype(np.uint32) << 16, np.uint32).view(np.float32)


def to_bfloat16(values: np.ndarray) -> np.ndarray:
    """Rounds to nearest, ties to even, and gives the bits."""
    singles = values.astype(np.float32)
    bits = singles.view(np.uint32).astype(np.int64)
    rounded = (bits + 0x7FFF + (bits >> 16 & 1)) >> 16
    return np.where(np.isnan(singles), bits >> 16 & 0x8000 | 0x7FC0, rounded).astype(np.uint16)


def require(holds: bool, expected: str, row: np.ndarray) -> None:
    if not holds:
        raise ValueError(f"The recipe needs rows of {expected}, but this is {row.dtype} {row.shape}")


def moved_nulls(row: np.ma.MaskedArray, recipe: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """Sends a mark in each byte of a null element through the recipe, to see where it lands."""
    marks = np.repeat(row.mask[..., np.newaxis], row.itemsize, -1).view(row.dtype)[..., 0]
    moved = np.asarray(recipe(marks))
    return moved.view(f"u{moved.itemsize}") != 0
