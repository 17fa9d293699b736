"""What the healthy and the faulty data sets are made of."""

import numpy as np
from pictures import Pictures
from PIL import Image
from scipy import ndimage

MEAN, STD = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])
CODINGS = {
    "bytes": lambda levels: levels.astype("f4"),
    "unit": lambda levels: (levels / 255).astype("f4"),
    "signed": lambda levels: (levels / 127.5 - 1).astype("f4"),
    "imagenet": lambda levels: ((levels / 255 - MEAN) / STD).astype("f4"),
}
SIZES = [(32, 32), (40, 56), (64, 48), (64, 64)]


def files(names, parts, dims):
    return {name: {"x": (part, dims)} for name, part in zip(names, parts, strict=True)}


def shards(parts, dims="HWC"):
    return files([f"part-{n}" for n in range(len(parts))], parts, dims)


def splits(parts, dims="HWC"):
    return files(["train", "test"], parts, dims)


def segmented(images, masks):
    return {"data": {"x": (images, "HWC"), "mask": (masks, "HW")}}


class Scenes(Pictures):
    def __init__(self, photos, rng):
        super().__init__(photos, None, rng, 24)

    def many(self, rows, size=None):
        size = size or self.pick(SIZES)
        return np.stack([self.crop(*size) for _ in range(rows)])

    def coded(self, levels):
        return self.pick([lambda same: same, *CODINGS.values()])(levels)

    def some(self, rows):
        count = self.pick([1, 3, 6, rows // 3])
        return sorted(self.rng.choice(rows, count, replace=False).tolist())

    def resampled(self, levels):
        """As resizing in floats leaves them: between the levels."""
        return ndimage.gaussian_filter(levels.astype("f8"), (0, 0.6, 0.6, 0))

    def patch(self, height, width):
        y, x = np.ogrid[:height, :width]
        dy, dx = y - self.rng.uniform(0.2, 0.8) * height, x - self.rng.uniform(0.2, 0.8) * width
        lobes = sum(
            self.rng.uniform(0, 0.2) * np.sin(n * np.arctan2(dy, dx) + self.rng.uniform(0, 6)) for n in (2, 3, 5)
        )
        return np.hypot(dy, dx) < self.rng.uniform(0.12, 0.3) * min(height, width) * (1 + lobes)

    def objects(self, height, width):
        """Things that fade into their ground, and a mask whose outline wanders by a pixel or two."""
        image, mask = self.crop(height, width).astype("f4"), np.zeros((height, width), "u1")
        for label in range(1, self.rng.integers(2, 5)):
            inside = self.patch(height, width)
            opacity = ndimage.gaussian_filter(inside.astype("f4"), 0.7)[..., None] * self.rng.uniform(0.6, 1)
            image += opacity * (self.crop(height, width) - image)
            mask[np.roll(inside, self.rng.integers(-1, 2, 2), (0, 1))] = label
        return image.round().astype("u1"), mask

    def labelled(self, rows=60):
        size = self.pick([(64, 64), (96, 96), (72, 104), (128, 128), None])
        pairs = [self.objects(*(size or self.rng.integers(56, 112, 2))) for _ in range(rows)]
        return [image for image, _ in pairs], [mask for _, mask in pairs]

    def scan(self, side=64):
        """A slice through a chest, in Hounsfield units, with its nearly symmetric lungs."""
        y, x = np.ogrid[-1 : 1 : side * 1j, -1 : 1 : side * 1j]
        x = x + self.rng.normal(0, 0.02)
        wide, tall = self.rng.uniform(0.18, 0.28), self.rng.uniform(0.3, 0.5)
        lungs = np.hypot((abs(x) - 0.38) / wide, (y - self.rng.normal(0, 0.03)) / tall) < 1
        units = np.where(np.hypot(x / 0.9, y / 0.7) < 1, 40, -1000) - 800 * lungs
        return ndimage.gaussian_filter(units + self.rng.normal(0, 30, units.shape), 0.7), lungs.astype("u1")

    def tinted(self, rows, dark, light, size):
        grey = self.many(rows, size).mean(-1, keepdims=True) / 255
        return (np.array(dark) + grey * (np.array(light) - dark)).astype("u1")

    def drawings(self, rows, colour):
        return np.stack([np.where(self.patch(48, 48)[..., None], colour, 255) for _ in range(rows)]).astype("u1")

    def shrunk(self, mask):
        return np.asarray(Image.fromarray(mask).resize((mask.shape[1] // 2, mask.shape[0] // 2), Image.NEAREST))
