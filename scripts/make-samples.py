"""Writes the start page's sample files and pictures. Needs pyarrow, numpy, pillow and scikit-image.

python scripts/make-samples.py
"""

import json
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from PIL import Image
from skimage import color, data, filters

ROOT = Path(__file__).resolve().parent.parent
SAMPLES = ROOT / "public/samples"
PICTURES = ROOT / "src/ui/start/pictures"
ROWS = 24
HEIGHT, WIDTH = 96, 128

# Label: the photo, where its subject is (x and y, as shares of its size), and its credit.
PHOTOS = {
    "cat": (data.chelsea(), (0.5, 0.5), "Stefan van der Walt, CC0"),
    "astronaut": (data.astronaut(), (0.44, 0.3), "NASA, public domain"),
    "coffee": (data.coffee(), (0.5, 0.45), "Rachel Michetti, CC0"),
    "rocket": (data.rocket(), (0.5, 0.6), "SpaceX, public domain"),
}


def crop(label, height, width, zoom=1.0, shift=(0, 0)):
    photo, centre, _ = PHOTOS[label]
    full = np.array(photo.shape[1::-1])
    size = np.array([width, height]) * min(full / [width, height]) / zoom
    corner = np.clip((np.array(centre) + shift) * full - size / 2, 0, None)
    far = np.minimum(corner + size, full)
    box = (*np.maximum(far - size, 0), *far)
    return np.asarray(Image.fromarray(photo).resize((width, height), Image.LANCZOS, box=box))


def draw_rows(first, sizes, seed):
    """Pictures in H, W, C order, and the ordinary columns beside them."""
    rng = np.random.default_rng(seed)
    names = list(PHOTOS)
    rows = range(len(sizes))
    labels = [names[(names.index(first) + row) % len(names)] for row in rows]
    zooms = [1.0 if row < len(names) else round(rng.uniform(1.15, 2.2), 2) for row in rows]
    pictures = [
        crop(label, *size, zoom, rng.uniform(-0.15, 0.15, 2) * (zoom - 1))
        for label, size, zoom in zip(labels, sizes, zooms, strict=True)
    ]
    return pictures, {
        "label": labels,
        "split": ["test" if row % 5 == 4 else "train" for row in rows],
        "zoom": zooms,
        "brightness": pa.array([round(picture.mean()) for picture in pictures], pa.int32()),
        "credit": [PHOTOS[label][2] for label in labels],
    }


def fixed_column(pictures, shape, **options):
    storage = pa.FixedSizeListArray.from_arrays(np.stack(pictures).ravel(), pictures[0].size)
    return pa.ExtensionArray.from_storage(pa.fixed_shape_tensor(storage.type.value_type, shape, **options), storage)


def variable_column(name, tensors, **metadata):
    """pyarrow has no Python class for this type, so the field names it."""
    values = pa.array([tensor.ravel() for tensor in tensors], pa.list_(pa.uint8()))
    shapes = pa.array([tensor.shape for tensor in tensors], pa.list_(pa.int32(), tensors[0].ndim))
    array = pa.StructArray.from_arrays([values, shapes], ["data", "shape"])
    keys = {"ARROW:extension:name": "arrow.variable_shape_tensor", "ARROW:extension:metadata": json.dumps(metadata)}
    return pa.field(name, array.type, metadata=keys), array


def mask_of(picture):
    grey = filters.gaussian(color.rgb2gray(picture), sigma=2)
    return np.digitize(grey, filters.threshold_multiotsu(grey, classes=3)).astype(np.uint8)


def save_picture(name, picture):
    Image.fromarray(picture).save(PICTURES / f"{name}.webp", quality=85)


def as_if_planar(picture):
    """What a reader sees after `picture.reshape(3, H, W)`."""
    return picture.reshape(3, *picture.shape[:2]).transpose(1, 2, 0)


def write_channels_last():
    pictures, columns = draw_rows("astronaut", [(HEIGHT, WIDTH)] * ROWS, seed=1)
    image = fixed_column(pictures, [HEIGHT, WIDTH, 3], dim_names=["H", "W", "C"], permutation=[2, 0, 1])
    pq.write_table(pa.table({"image": image, **columns}), SAMPLES / "channels-last.parquet")
    save_picture("channels-last", crop("astronaut", 144, 192))


def write_ported():
    """channels-last.parquet as a pipeline built on OpenCV would make it, with two rows gone wrong."""
    pictures, columns = draw_rows("astronaut", [(HEIGHT, WIDTH)] * ROWS, seed=1)
    pictures = [picture.copy() for picture in pictures]
    pictures[4][52:76, 84:116] = 0
    pictures[17] = np.roll(pictures[17], 1, axis=1)
    ported = [picture[..., ::-1].astype(np.float32) / 255 for picture in pictures]
    image = fixed_column(ported, [HEIGHT, WIDTH, 3], dim_names=["H", "W", "C"])
    pq.write_table(pa.table({"image": image, **columns}), SAMPLES / "ported.parquet")
    rocket = crop("rocket", 144, 192).copy()
    rocket[:, 96:] = rocket[:, 96:, ::-1]
    save_picture("ported", rocket)


def write_variable_shapes():
    choices = [(96, 144), (128, 96), (96, 96), (96, 144), (64, 128)]
    pictures, columns = draw_rows("coffee", [choices[row % len(choices)] for row in range(ROWS)], seed=2)
    masks = [mask_of(picture) for picture in pictures]
    table = pa.table(columns)
    table = table.add_column(0, *variable_column("mask", masks, dim_names=["H", "W"]))
    image = variable_column("image", pictures, dim_names=["H", "W", "C"], uniform_shape=[None, None, 3])
    table = table.add_column(0, *image)
    with pa.ipc.new_file(SAMPLES / "variable-shapes.arrow", table.schema) as writer:
        writer.write_table(table)
    coffee = crop("coffee", 144, 192).copy()
    coffee[:, 96:] = np.array([[30, 34, 60], [78, 121, 220], [242, 184, 92]], np.uint8)[mask_of(coffee)][:, 96:]
    save_picture("variable-shapes", coffee)


def write_splits():
    """Two splits with three faults: mirrored masks, rows that were not divided by 255, and a split in another order."""
    height, width, training = 72, 96, 36
    pictures, columns = draw_rows("cat", [(height, width)] * 48, seed=4)
    masks = np.stack([mask_of(picture) for picture in pictures])
    masks[[5, 14, 24]] = masks[[5, 14, 24], :, ::-1]
    images = np.stack(pictures).astype(np.float32) / 255
    images[[9, 30]] = np.stack(pictures)[[9, 30]]
    (SAMPLES / "photos").mkdir(exist_ok=True)
    for split, rows, order in [("train", slice(training), "HWC"), ("validation", slice(training, None), "CHW")]:
        stored = images[rows].transpose(0, *("NHWC".index(name) for name in order))
        table = {
            "image": fixed_column(stored, stored.shape[1:], dim_names=list(order)),
            "mask": fixed_column(masks[rows], [height, width], dim_names=["H", "W"]),
            "label": columns["label"][rows],
            "credit": columns["credit"][rows],
        }
        pq.write_table(pa.table(table), SAMPLES / f"photos/{split}.parquet")
    tiles = [crop(label, 72, 96).copy() for label in PHOTOS]
    tiles[2][:] = np.minimum(tiles[2].astype(int) * 6, 255)
    save_picture("photos", np.vstack([np.hstack(tiles[:2]), np.hstack(tiles[2:])]))


def write_reshaped():
    pictures, columns = draw_rows("cat", [(HEIGHT, WIDTH)] * ROWS, seed=3)
    # The mistake: H, W, C bytes under a C, H, W shape.
    image = fixed_column(pictures, [3, HEIGHT, WIDTH], dim_names=["C", "H", "W"])
    pq.write_table(pa.table({"image": image, **columns}), SAMPLES / "reshaped.parquet")
    cat = crop("cat", 252, 336)
    save_picture("transposed", cat)
    save_picture("reshaped", as_if_planar(cat))


write_channels_last()
write_ported()
write_variable_shapes()
write_splits()
write_reshaped()
