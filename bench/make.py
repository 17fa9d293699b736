"""Write the benchmark's files, each as its library writes it by default: python bench/make.py OUT_DIR

Files that exist are kept. Each large one holds about 602 MB of tensors.
"""

import io
import json
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from PIL import Image
from skimage import data

PHOTOS = [data.astronaut(), data.coffee(), data.chelsea(), data.rocket()]
rng = np.random.default_rng(0)


def patch(height: int = 224, width: int = 224) -> np.ndarray:
    """A piece of a photo with a little noise, so that no row repeats another."""
    photo = PHOTOS[rng.integers(len(PHOTOS))]
    y, x = rng.integers([photo.shape[0] - height, photo.shape[1] - width])
    return photo[y : y + height, x : x + width] ^ rng.integers(4, size=(height, width, 3), dtype=np.uint8)


def patches(rows: int) -> np.ndarray:
    return np.stack([patch() for _ in range(rows)])


def labelled(field: pa.Field, column: pa.Array) -> pa.Table:
    return pa.table([rng.integers(10, size=len(column)), column], pa.schema([("label", pa.int64()), field]))


def fixed(values: np.ndarray, names: str) -> pa.Table:
    kind = pa.fixed_shape_tensor(pa.from_numpy_dtype(values.dtype), values.shape[1:], list(names))
    flat = pa.FixedSizeListArray.from_arrays(values.ravel(), values[0].size)
    return labelled(pa.field("image", kind), kind.wrap_array(flat))


def normalised(rows: int) -> pa.Table:
    planes = patches(rows).transpose(0, 3, 1, 2).astype(np.float32, order="C")
    return fixed((planes + rng.random(planes.shape, np.float32) - 115) / 58, "CHW")


def with_extension(column: pa.Array, name: str, metadata: object) -> pa.Table:
    keys = {"ARROW:extension:name": name, "ARROW:extension:metadata": json.dumps(metadata)}
    return labelled(pa.field("image", column.type, metadata=keys), column)


def variable() -> pa.Table:
    rows = [patch(*rng.integers(168, 281, 2)) for _ in range(4000)]
    offsets = np.cumsum([0, *(row.size for row in rows)], dtype=np.int32)
    values = pa.ListArray.from_arrays(offsets, np.concatenate(rows, axis=None))
    shapes = pa.array([row.shape for row in rows], pa.list_(pa.int32(), 3))
    column = pa.StructArray.from_arrays([values, shapes], ["data", "shape"])
    return with_extension(column, "arrow.variable_shape_tensor", {"dim_names": list("HWC")})


def nested() -> pa.Table:
    column = pa.array(patches(4000).ravel())
    for size in (3, 224, 224):
        column = pa.ListArray.from_arrays(np.arange(0, len(column) + 1, size, dtype=np.int32), column)
    return with_extension(column, "datasets.features.features.Array3DExtensionType", [[224, 224, 3], "uint8"])


def masks() -> pa.Table:
    levels = [photo[..., 1] // 64 for photo in PHOTOS]
    corners = rng.integers(70, size=(12000, 2))
    return fixed(np.stack([levels[row % 4][y : y + 224, x : x + 224] for row, (y, x) in enumerate(corners)]), "HW")


def segmented() -> pa.Table:
    pictures = patches(3000)
    return fixed(pictures, "HWC").append_column("mask", fixed(pictures[..., 1] // 64, "HW")["image"])


def tiny() -> pa.Table:
    tiles = np.stack([patch()[..., 1] for _ in range(15625)]).reshape(-1, 8, 28, 8, 28)
    return fixed(tiles.transpose(0, 1, 3, 2, 4).reshape(-1, 28, 28), "HW")


def full_hd() -> pa.Table:
    return fixed(np.tile(patch(270, 240), (2, 4, 8, 1)), "HWC")


def frame() -> dict[str, bytes | str]:
    """A 480 x 640 JPEG, as `datasets` stores a picture."""
    file = io.BytesIO()
    Image.fromarray(np.tile(patch(240, 320), (2, 2, 1))).save(file, "JPEG", quality=90)
    return {"bytes": file.getvalue(), "path": "frame.jpg"}


def photos(rows: int) -> pa.Table:
    """Pieces of enlarged photos, as JPEG cells of an `Image` column."""
    large = [Image.fromarray(photo).resize((1200, 900), Image.Resampling.BICUBIC) for photo in PHOTOS]
    cells = []
    for row in range(rows):
        x, y = rng.integers([1200 - 640, 900 - 480])
        piece = np.asarray(large[row % len(large)].crop((x, y, x + 640, y + 480)))
        file = io.BytesIO()
        Image.fromarray(piece ^ rng.integers(8, size=piece.shape, dtype=np.uint8)).save(file, "JPEG", quality=90)
        cells.append({"bytes": file.getvalue(), "path": f"{row}.jpg"})
    column = pa.array(cells)
    features = {"label": {"dtype": "int64", "_type": "Value"}, "image": {"_type": "Image"}}
    metadata = {"huggingface": json.dumps({"info": {"features": features}})}
    return labelled(pa.field("image", column.type), column).replace_schema_metadata(metadata)


def edited(source: Path) -> pa.Table:
    """The same table, with one value changed in every hundredth row."""
    table = pq.read_table(source)
    values = table["image"].combine_chunks().to_numpy_ndarray().copy()
    values[::100, 0, 0, 0] += 1
    return fixed(values, "CHW").set_column(0, "label", table["label"])


def robot() -> pa.Table:
    """Twenty seconds of two 480 x 640 JPEG cameras and six joints, in LeRobot's columns."""
    times = np.arange(600, dtype=np.float32) / 30
    joints = pa.FixedSizeListArray.from_arrays(np.sin(np.outer(times, np.arange(1, 7, dtype=np.float32))).ravel(), 6)
    cameras = {f"observation.images.{name}": [frame() for _ in times] for name in ("top", "wrist")}
    return pa.table(cameras | {"observation.state": joints, "action": joints, "timestamp": times})


def write(table: pa.Table, path: Path) -> None:
    if path.suffix == ".parquet":
        # `datasets` cuts its files into row groups of about 100 MB, or of 100 pictures.
        rows = 666 if "nested" in path.name else 100 if "jpeg" in path.name or "segmented" in path.name else None
        pq.write_table(table, path, rows, compression="zstd" if "zstd" in path.name else "snappy")
    else:
        options = pa.ipc.IpcWriteOptions(compression="lz4" if path.suffix == ".feather" else None)
        with pa.ipc.new_file(path, table.schema, options=options) as writer:
            writer.write_table(table)


FILES: dict[str, Callable[[], pa.Table]] = {
    "u8_hwc.parquet u8_hwc.arrow u8_zstd.parquet u8_lz4.feather": lambda: fixed(patches(4000), "HWC"),
    "f32_chw.parquet f32_chw.arrow": lambda: normalised(1000),
    "u8_tenth.parquet u8_tenth.arrow": lambda: fixed(patches(400), "HWC"),
    "variable.parquet": variable,
    "nested.parquet": nested,
    "masks.parquet": masks,
    "segmented_zstd.parquet": segmented,
    "tiny.parquet": tiny,
    "full_hd.arrow": full_hd,
    "robot.parquet": robot,
    "f32_edited.parquet": lambda: edited(folder / "f32_chw.parquet"),
    "jpeg.parquet": lambda: photos(10_000),
    "jpeg_few.parquet": lambda: photos(500),
}

if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for names, make in FILES.items():
        missing = [folder / name for name in names.split() if not (folder / name).exists()]
        table = make() if missing else None
        for path in missing:
            partial = path.with_name(f"partial-{path.name}")
            write(table, partial)
            partial.rename(path)
