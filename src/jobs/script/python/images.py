"""Image cells, by way of Pillow."""

import io
import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from PIL import Image, ImageOps

from .model import Column, Row


def seek_frame(image: Image.Image, file: bytes, index: int) -> bool:
    """False for a preview, mask, gain map or depth map, and for a picture that an editor left out of an MPO file."""
    if image.format != "MPO" or index == 0:
        image.seek(index)
        return image.format != "TIFF" or index == 0 or not image.tag_v2.get(254, 0) & 5
    kind = image.mpinfo[0xB002][index]["Attribute"]["MPType"]
    if not kind.startswith(("Multi-Frame", "Baseline", "Undefined")):
        return False
    try:
        image.seek(index)
    except (ValueError, SyntaxError):
        if index > 1:
            raise
        return False
    companion = rb"(?i)gainmap|hdrgm|depthdata|gdepth|auxiliaryimage|iso:ts:21496"
    head = file[image.offset :][: min(2**16, image.mpinfo[0xB002][index]["Size"])]
    return kind != "Undefined" or not re.search(companion, head)


def decode_image(file: bytes, mode: str | None = None) -> np.ndarray:
    image = Image.open(io.BytesIO(file), formats=["PNG", "JPEG", "TIFF", "WEBP"])
    count = getattr(image, "n_frames", 1)
    frames = [decode_frame(image, mode) for index in range(count) if seek_frame(image, file, index)]
    if len({(frame.shape, frame.dtype) for frame in frames}) > 1:
        raise ValueError("The frames of a picture file differ in shape or type")
    return np.stack(frames) if len(frames) > 1 else frames[0]


def decode_frame(image: Image.Image, mode: str | None) -> np.ndarray:
    if mode:
        # The copy has no format, so what follows leaves its sample type alone.
        image = ImageOps.exif_transpose(image).convert(mode)
    elif len(image.getbands()) > 1 and any(";16" in str(tile[3]) for tile in image.tile):
        raise ValueError("Pillow reads 16-bit colour as 8-bit; use stridescope convert for this column")
    pixels = np.asarray(ImageOps.exif_transpose(image))
    if image.mode in ("P", "CMYK"):
        # A dtype's metadata stays with the values while they move, and tells `encode_image` what they mean.
        return pixels.view(np.dtype("u1", metadata={"source": image}))
    if image.format == "TIFF" and (bits := image.tag_v2.get(258, [1])[0]) % 8 == 0:
        # Pillow has no mode for some sample types, such as int16, and uses another.
        return pixels.astype(f"{'uif'[image.tag_v2.get(339, [1])[0] - 1]}{bits // 8}")
    return pixels.view(np.uint8) != 0 if pixels.dtype == bool else pixels.astype(pixels.dtype.newbyteorder("="))


def read_image_files(cells: pa.Array, field: pa.Field) -> Iterator[Row]:
    return (None if file is None else decode_image(file) for file in cells.to_pylist())


def read_images(cells: pa.StructArray, field: pa.Field, mode: str | None = None) -> Iterator[Row]:
    for cell in cells.to_pylist():
        if cell and cell["bytes"] is None and cell["path"] is not None:
            raise ValueError(f"The cell holds only the path {cell['path']!r}, not the picture")
        yield decode_image(cell["bytes"], mode) if cell and cell["bytes"] is not None else None


def encode_image(pixels: np.ndarray) -> bytes:
    """Only what Pillow gives back unchanged. PNG has no 32-bit pixels, so `datasets` writes those as TIFF."""
    is_grey = pixels.ndim == 2 and pixels.dtype.name in ("uint8", "uint16", "bool", "int32", "float32")
    is_colour = pixels.ndim == 3 and pixels.dtype == np.uint8 and 2 <= pixels.shape[2] <= 4
    if np.ma.is_masked(pixels):
        raise ValueError("An image cannot hold null elements")
    if not (is_grey or is_colour) or not pixels.size:
        raise ValueError(f"{pixels.dtype} {pixels.shape} cannot be an image")
    file, image = io.BytesIO(), Image.fromarray(np.ascontiguousarray(pixels))
    source = (pixels.dtype.metadata or {}).get("source")
    if source and (source.mode, image.mode) == ("CMYK", "RGBA"):
        image = Image.frombytes("CMYK", image.size, image.tobytes())
    elif source and (source.mode, image.mode) == ("P", "L"):
        image.putpalette(source.getpalette())
        image.info.update({key: value for key, value in source.info.items() if key == "transparency"})
    image.save(file, "TIFF" if image.mode in ("I", "F", "CMYK") else "PNG")
    return file.getvalue()


def write_image(rows: list[Row], column: Column) -> pa.Array:
    cells = [None if row is None else {"bytes": encode_image(row)} for row in rows]
    return pa.array(cells, pa.struct({"bytes": pa.binary(), "path": pa.string()}))


def repainted(cell: object, row: Row) -> object:
    """A picture file, an `Image` cell or a list of them, with new pixels and its old file names."""
    if row is None:
        return None
    if isinstance(cell, list):
        unnamed = {} if any(isinstance(frame, dict) for frame in cell) else b""
        olds = cell if len(cell) == len(row) else [unnamed] * len(row)
        return [repainted(old, frame) for old, frame in zip(olds, row, strict=True)]
    return cell | {"bytes": encode_image(row)} if isinstance(cell, dict) else encode_image(row)


def keep_file_names(written: pa.StructArray, cells: pa.StructArray) -> pa.Array:
    names = cells.field("path").cast(pa.string())
    return pa.StructArray.from_arrays([written.field("bytes"), names], ["bytes", "path"], mask=written.is_null())
