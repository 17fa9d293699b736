"""Pictures and stacks of many sorts, cut from photos. Each maker gives (rows x physical shape, dimension names)."""

import gzip
import io

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont
from scipy import ndimage

SIZES = [(24, 24), (28, 28), (32, 32), (64, 64), (84, 84), (96, 96), (128, 128), (48, 64), (90, 160), (210, 160)]


class Pictures:
    SORTS = [
        "photo", "grey_as_colour", "cut_out", "handwriting", "mask", "depth", "enlarged", "jpeg", "text",
        "frames", "sprites", "video", "volume", "bands", "noisy",
    ]  # fmt: skip

    def __init__(self, photos, idx_file, rng, rows):
        self.rng, self.rows = rng, rows
        self.photos = [Image.open(path).convert("RGB") for path in photos]
        for photo in self.photos:
            photo.thumbnail((1024, 1024))
        self.idx = idx_file and np.frombuffer(gzip.open(idx_file).read(), "u1", offset=16).reshape(-1, 28, 28)
        self.sorts = self.SORTS + (["idx"] if idx_file else [])

    def pick(self, options):
        return options[self.rng.integers(len(options))]

    def size(self):
        if self.rng.random() < 0.3:
            return tuple(int(n) for n in self.rng.choice(np.arange(24, 140), 2, replace=False))
        return self.pick(SIZES)

    def crop(self, height, width):
        photo = self.pick(self.photos)
        scale = min(photo.height / height, photo.width / width) * self.rng.uniform(0.4, 0.999)
        top = self.rng.uniform(0, photo.height - height * scale)
        left = self.rng.uniform(0, photo.width - width * scale)
        box = (left, top, left + width * scale, top + height * scale)
        return np.asarray(photo.resize((width, height), Image.Resampling.BILINEAR, box))

    def each(self, make):
        height, width = self.size()
        return np.stack([make(height, width) for _ in range(self.rows)])

    def either_order(self, pixels):
        return (pixels, "HWC") if self.rng.random() < 0.5 else (np.moveaxis(pixels, -1, 1), "CHW")

    def grey_or_colour(self, pixels):
        return (pixels[..., 1], "HW") if self.rng.random() < 0.3 else self.either_order(pixels)

    def blob(self, height, width):
        y, x = np.ogrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
        a, b = self.rng.uniform(0.4, 0.85, 2)
        return np.hypot(y / a, x / b) < 1 + 0.12 * np.sin(3 * np.arctan2(y, x) + self.rng.uniform(0, 6))

    def pan(self, height, width, count):
        scene = self.crop(height + count, width + 2 * count)
        return np.stack([scene[t : t + height, 2 * t : 2 * t + width] for t in range(count)])

    def photo(self):
        pixels = self.each(self.crop)
        if self.rng.random() < 0.25:
            return self.either_order(np.concatenate([pixels, np.full_like(pixels[..., :1], 255)], -1))
        return self.grey_or_colour(pixels)

    def grey_as_colour(self):
        return self.either_order(self.each(self.crop)[..., [1, 1, 1]])

    def cut_out(self):
        ground = np.uint8(self.pick([0, 255]))
        return self.grey_or_colour(
            self.each(lambda h, w: np.where(self.blob(h, w)[..., None], self.crop(h, w), ground))
        )

    def handwriting(self):
        def glyph():
            page = Image.new("L", (112, 112))
            font = ImageFont.load_default(int(self.rng.integers(80, 100)))
            ImageDraw.Draw(page).text((56, 56), self.pick("0123456789"), 255, font, "mm", stroke_width=2)
            slant = self.rng.uniform(0, 0.4)
            page = page.transform(page.size, Image.Transform.AFFINE, (1, slant, -56 * slant, 0, 1, 0))
            return np.asarray(page.rotate(self.rng.uniform(-12, 12)).resize((28, 28), Image.Resampling.BOX))

        return np.stack([glyph() for _ in range(self.rows)]), "HW"

    def idx_rows(self, count):
        return self.idx[self.rng.integers(len(self.idx), size=count)]

    def mask(self):
        def labels(height, width):
            smooth = ndimage.gaussian_filter(self.crop(height, width)[..., 1].astype("f4"), 2)
            return np.digitize(smooth, np.quantile(smooth, [0.5, 0.8, 0.9]))

        return self.each(labels).astype(self.pick(["u1", "i8"])), "HW"

    def depth(self):
        def distance(height, width):
            floor = np.linspace(6000, 1000, height)[:, None] + 8.0 * self.crop(height, width)[..., 0]
            return np.where(self.rng.random((height, width)) < 0.01, 0, floor - 800 * self.blob(height, width))

        return self.each(distance).astype(self.pick(["u2", "f4"])), "HW"

    def enlarged(self):
        factor = self.pick([2, 3, 4, 7])
        small = np.stack([self.crop(24, 32) for _ in range(self.rows)])
        return self.grey_or_colour(small.repeat(factor, 1).repeat(factor, 2))

    def jpeg(self):
        def blocky(height, width):
            saved = io.BytesIO()
            Image.fromarray(self.crop(height, width)).save(saved, "JPEG", quality=8)
            return np.asarray(Image.open(saved))

        return self.grey_or_colour(self.each(blocky))

    def text(self):
        def page(height, width):
            sheet = Image.new("L", (2 * width, 2 * height), 255)
            for top in range(3, 2 * height - 12, 14):
                line = "".join(self.rng.choice(list("etaoin shrdlu cmfw"), width // 3))
                ImageDraw.Draw(sheet).text((4, top), line, 0)
            return np.asarray(sheet.filter(ImageFilter.GaussianBlur(0.6)))

        return self.each(page), "HW"

    def frames(self):
        return self.either_order(self.each(lambda h, w: np.moveaxis(self.pan(h, w, 4)[..., 1], 0, -1)))

    def sprites(self):
        """Four frames of a console game: fixed walls and score, with a few small things that move."""
        court = np.full((84, 84, 4), 87, "u1")
        court[10:14], court[78:] = 236, 236
        court[2:8, 20:26], court[2:8, 60:66] = 147, 147
        if self.rng.random() < 0.5:
            court[14:, :4], court[14:, 80:], court[22:34, 4:80] = 142, 142, 110
        stacks = np.stack([court] * self.rows)
        for stack in stacks:
            for height, width in [(7, 2), (7, 2), (2, 2)]:
                y, x = self.rng.integers(22, 66), self.rng.integers(8, 72)
                for t in range(4):
                    stack[y + t : y + t + height, x : x + width, t] = 200
        return self.either_order(ndimage.gaussian_filter(stacks, (0, 0.5, 0.5, 0)))

    def video(self):
        count = self.pick([4, 8, 16])
        clips = np.stack([self.pan(48, 64, count) for _ in range(self.rows)])
        return self.pick([(clips, "THWC"), (clips.transpose(0, 1, 4, 2, 3), "TCHW")])

    def clips(self):
        """Frames and channels side by side, in either order. Gives the sort too."""
        frames, channels = self.pick([(4, 3), (4, 3), (2, 3), (8, 3), (6, 3), (3, 6), (3, 6), (5, 4), (4, 2), (12, 10)])
        height, width = self.pick([(32, 32), (32, 32), (24, 40), (48, 64)])
        sort = self.pick(["pan", "still", "unrelated", "seasons", *["stereo"] * (channels == 6)])
        mix = (
            np.eye(3)
            if channels == 3
            else self.rng.dirichlet([0.5] * 3, channels).T * self.rng.uniform(0.5, 2, channels)
        )

        mix, shift = np.eye(6) if sort == "stereo" else mix, self.rng.integers(1, 8)

        def clip():
            if sort == "pan":
                return self.pan(height, width, frames)
            if sort == "stereo":
                wide = self.pan(height, width + 8, frames)
                return np.concatenate([wide[:, :, :width], wide[:, :, shift : shift + width]], -1)
            if sort == "unrelated":
                return np.stack([self.crop(height, width) for _ in range(frames)])
            light = self.rng.uniform(0.7, 1.3, (frames, 1, 1, 3)) if sort == "seasons" else 1
            return self.crop(height, width) * light + self.rng.normal(0, 2, (frames, height, width, 3))

        values = (np.stack([clip() for _ in range(self.rows)]) @ mix).astype("f4")
        names = self.pick(["TCHW", "TCHW", "CTHW", "CTHW", "HWTC"])
        return sort, np.ascontiguousarray(values.transpose(0, *(1 + "THWC".index(name) for name in names))), names

    def volume(self):
        """Slices of a body in air, with a scanner's noise."""
        depth, side = self.pick([10, 24, 32]), self.pick([32, 48, 64])

        def scan():
            tissue = ndimage.gaussian_filter(self.rng.normal(size=(depth, side, side)), (1, 2, 2)) * 3000
            return np.where(self.blob(side, side), tissue, -1000) + self.rng.normal(0, 12, tissue.shape)

        return np.stack([scan() for _ in range(self.rows)]).astype("i2"), "CHW"

    def bands(self):
        count = self.pick([6, 10, 13, 31, 103])
        mix = ndimage.gaussian_filter1d(self.rng.uniform(0, 10, (3, count)), count / 12)
        level = self.rng.uniform(200, 1500, count)
        cubes = np.stack([self.crop(48, 48) for _ in range(self.rows)]) @ mix + level
        return self.either_order((cubes + self.rng.normal(0, 8, cubes.shape)).astype(self.pick(["u2", "f4"])))

    def noisy(self):
        pixels = self.each(self.crop)
        return self.grey_or_colour((pixels + self.rng.normal(0, 12, pixels.shape)).astype("f4"))

    def make(self, sort):
        return (self.idx_rows(self.rows), "HW") if sort == "idx" else getattr(self, sort)()
