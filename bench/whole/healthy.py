"""Data sets with nothing wrong that look as if something were."""

import numpy as np
import others
import sounds
from scenes import CODINGS, SIZES, Scenes, segmented, shards, splits
from scipy import ndimage


class Healthy(Scenes):
    KINDS = [
        "dark_rows", "fade_to_black", "night_split", "depth_maps", "density_maps", "shards_by_class", "blue_subjects",
        "stained_slides", "chest_scans", "coloured_shapes", "other_pictures", "sparse_masks", "loose_masks",
        "map_beside_camera", "no_pictures", "sound_by_loudness", "checkpoint", "other_targets", "edge_maps",
    ]  # fmt: skip

    def dark_rows(self):
        levels = self.many(60)
        for row in self.some(60):
            levels[row] //= self.pick([8, 30, 100, 200])
        return {"data": shards([self.coded(levels)])}

    def fade_to_black(self):
        levels = self.resampled(self.many(80)) * np.minimum(1, np.geomspace(0.002, 30, 80))[:, None, None, None]
        return {"data": shards([self.pick(list(CODINGS.values()))(levels)])}

    def night_split(self):
        levels = self.many(90)
        levels[60:] //= self.pick([6, 12, 20])
        values = self.coded(levels) if self.rng.random() < 0.5 else CODINGS["unit"](self.resampled(levels))
        return {"data": splits([values[:60], values[60:]])}

    def depth_maps(self):
        """Each file is a scene, from a table top to a street."""
        reach = self.rng.permutation([0.8, 4, 12, 80])
        maps = [(self.resampled(self.many(20, (48, 64)))[..., 1] + 20) / 275 * metres for metres in reach]
        unit, dtype = self.pick([(1, "f4"), (256, "u2")])
        parts = [(part * unit).astype(dtype) for part in maps]
        return {"data": shards(self.pick([parts, [np.concatenate(parts)]]), "HW")}

    def density_maps(self):
        maps = (self.resampled(self.many(60))[..., 0] / 255) ** 3 * self.rng.lognormal(-7, 0.6, (60, 1, 1))
        return {"data": splits([maps[:40].astype("f4"), maps[40:].astype("f4")], "HW")}

    def shards_by_class(self):
        every, size, parts = self.photos, self.pick(SIZES), []
        for index in self.rng.choice(len(every), min(len(every), self.pick([2, 2, 4, 8])), replace=False):
            self.photos = [every[index]]
            parts.append(self.many(30, size))
        self.photos = every
        return {"data": shards(np.split(self.coded(np.concatenate(parts)), len(parts)))}

    def blue_subjects(self):
        size = self.pick(SIZES)
        sea = self.tinted(40, [0, 20, 50], self.pick([[60, 170, 230], [150, 200, 255], [40, 210, 200]]), size)
        sand = self.tinted(40, [60, 35, 10], [245, 215, 160], size)
        return {"data": self.pick([shards([sea]), shards([sea, sand]), splits([self.many(60, size), sea])])}

    def stained_slides(self):
        stains = [[70, 20, 110], [190, 70, 140], [110, 60, 20], [40, 60, 150]]
        return {"data": shards([self.tinted(24, stain, [245, 235, 242], (48, 48)) for stain in stains])}

    def chest_scans(self):
        scans, masks = map(np.stack, zip(*(self.scan() for _ in range(80)), strict=True))
        scans = scans.astype(self.pick(["i2", "f4"]))
        halves = {"train": slice(60), "test": slice(60, None)}
        return {"data": {name: {"x": (scans[at], "HW"), "mask": (masks[at], "HW")} for name, at in halves.items()}}

    def coloured_shapes(self):
        colours = [[255, 0, 0], [0, 0, 255], [0, 255, 0]][: self.pick([2, 3])]
        return {"data": shards([self.drawings(30, colour) for colour in colours])}

    def other_pictures(self):
        values, dims = self.make(self.pick(self.sorts))
        return {"data": self.pick([splits, shards])([values[:14], values[14:]], dims)}

    def sparse_masks(self):
        """Most are empty, some are full, and some have a border of pixels to ignore."""
        images, masks = self.labelled()
        for mask in masks:
            chance = self.rng.random()
            if chance < 0.7:
                mask[:] = chance < 0.1
            elif chance < 0.8:
                mask[mask != np.roll(mask, 2, 1)] = 255
        return {"data": segmented(images, masks)}

    def loose_masks(self):
        """Boxes, or outlines that are several pixels off."""
        images, masks = self.labelled(150)
        as_boxes = self.rng.random() < 0.5
        for mask in masks:
            box = np.outer(mask.any(1), mask.any(0))
            mask[:] = box if as_boxes else np.roll(mask, self.rng.integers(-3, 4, 2), (0, 1))
        return {"data": segmented(images, masks)}

    def map_beside_camera(self):
        side = self.pick([32, 64])
        grids = np.stack([self.patch(side, side) for _ in range(60)]).astype("u1")
        return {"data": {"data": {"x": (self.many(60, (64, 64)), "HWC"), "occupancy": (grids, "HW")}}}

    def other_targets(self):
        """Padded boxes, one-hot classes, heat maps, or the patches to hide."""
        y, x = np.ogrid[:16, :16]
        peaks = [np.exp(-((y - top) ** 2 + (x - left) ** 2) / 2) for top, left in self.rng.uniform(2, 14, (60, 2))]
        name, grids = self.pick(
            [
                ("labels", np.pad(self.rng.integers(1, 60, (60, 3, 5)), ((0, 0), (0, 17), (0, 0)))),
                ("target", np.eye(20, dtype="f4")[self.rng.integers(0, 20, (60, 24))]),
                ("target", np.round(peaks, 2)),
                ("mask", (self.rng.random((60, 8, 8)) > 0.25).astype("u1")),
            ]
        )
        return {"data": {"data": {"x": (self.many(60, (64, 64)), "HWC"), name: (grids, None)}}}

    def edge_maps(self):
        images = self.many(60, (64, 64))
        strength = ndimage.gaussian_gradient_magnitude(images.mean(-1), (0, 1, 1))
        return {"data": segmented(images, (strength > np.quantile(strength, 0.85)).astype("u1"))}

    def no_pictures(self):
        values = self.pick(others.MAKERS)(self.rng, 48)
        return {"data": self.pick([splits, shards])([values[:32], values[32:]], None)}

    def sound_by_loudness(self):
        clips = sounds.make(self.rng, 24)[1]
        gains = np.sort(self.rng.lognormal(-3, 2.5, 24)).clip(0, 1).reshape(-1, *[1] * (clips.ndim - 1))
        return {"data": shards(np.split((clips * gains).astype(clips.dtype), 3), None)}

    def checkpoint(self):
        shapes = [(64, 3, 7, 7), (64,), (32, 64, 3, 3), (100, 256), (1, 3, 32, 32)]
        weights = {
            f"layer{n}.weight": self.rng.normal(0, 10 ** self.rng.uniform(-4, 0), shape)
            for n, shape in enumerate(shapes)
        }
        weights |= {"attention.mask": np.tri(64), "norm.weight": np.ones(64)}
        return {"data": {"model": {name: ([values.astype("f4")], None) for name, values in weights.items()}}}
