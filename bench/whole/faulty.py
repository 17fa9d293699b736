"""Data sets with one fault each."""

import numpy as np
from scenes import CODINGS, MEAN, STD, Scenes, segmented, shards, splits

TURNS = [np.fliplr, np.flipud, np.transpose, np.rot90, lambda mask: np.rot90(mask, 2)]


class Faulty(Scenes):
    KINDS = [
        "rows_coded_otherwise", "resampled_rows_unscaled", "masks_of_255", "divided_twice", "never_divided",
        "grey_among_colour", "planar_rows", "all_masks_turned", "some_masks_turned", "masks_of_half_size",
        "split_coded_otherwise", "shard_coded_otherwise", "split_in_bytes", "planar_part", "bgr_part", "bgr_throughout",
    ]  # fmt: skip

    def two_codings(self):
        return [CODINGS[name] for name in self.rng.choice(list(CODINGS), 2, replace=False)]

    def with_rows(self, clean, other, finding, dims="HWC"):
        rows = self.some(len(clean))
        data = [other[row] if row in rows else clean[row] for row in range(len(clean))]
        return {"data": shards([data], dims), "clean": shards([clean], dims), "finding": finding, "rows": rows}

    def rows_coded_otherwise(self):
        levels = self.many(60)
        return self.with_rows(*(coding(levels) for coding in self.two_codings()), "mixed-scale")

    def resampled_rows_unscaled(self):
        levels = self.resampled(self.many(60))
        return self.with_rows(CODINGS["unit"](levels), CODINGS["bytes"](levels), "mixed-scale")

    def masks_of_255(self):
        masks = np.stack([self.patch(48, 48) for _ in range(60)]).astype("u1")
        return self.with_rows(masks, masks * 255, "mixed-scale", "HW")

    def divided_twice(self):
        levels = self.many(40)
        clean = CODINGS["unit"](self.pick([levels, self.resampled(levels)]))
        return {"data": shards([clean / 255]), "clean": shards([clean]), "finding": "wrong-scale"}

    def never_divided(self):
        levels = self.many(40)
        data = ((levels - MEAN) / STD).astype("f4")
        return {"data": shards([data]), "clean": shards([CODINGS["imagenet"](levels)]), "finding": "wrong-scale"}

    def grey_among_colour(self):
        pictures = [self.crop(*self.rng.integers(32, 64, 2)) for _ in range(60)]
        case = self.with_rows(pictures, [picture[..., 1:2] for picture in pictures], "odd-rows")
        for row in case["rows"]:
            pictures[row] = pictures[row][..., [1, 1, 1]]
        return case

    def planar_rows(self):
        clean = self.coded(self.many(60))
        return self.with_rows(clean, np.moveaxis(clean, -1, 1).reshape(clean.shape), "odd-rows")

    def turned_masks(self, every):
        (images, masks), turn = self.labelled(), self.pick(TURNS)
        rows = None if every else self.some(len(masks))
        data = [turn(mask) if every or row in rows else mask for row, mask in enumerate(masks)]
        case = {"data": segmented(images, data), "clean": segmented(images, masks), "rows": rows}
        return case | {"finding": "misaligned", "column": "mask"}

    def all_masks_turned(self):
        return self.turned_masks(True)

    def some_masks_turned(self):
        return self.turned_masks(False)

    def masks_of_half_size(self):
        images, masks = self.labelled(20)
        return {"data": segmented(images, [*map(self.shrunk, masks)]), "finding": "misaligned", "column": "mask"}

    def with_part(self, arrange, clean, other, dims="HWC"):
        """The last third of the rows comes from `other`."""
        cuts = [2 * len(clean) // 3] if arrange is splits else 3
        data, right = arrange(np.split(clean, cuts)), arrange(np.split(clean, cuts))
        data[list(data)[-1]]["x"] = (np.split(other, cuts)[-1], dims)
        return {"data": data, "clean": right, "finding": "parts-differ"}

    def split_coded_otherwise(self):
        levels = self.many(60)
        return self.with_part(splits, *(coding(levels) for coding in self.two_codings()))

    def shard_coded_otherwise(self):
        levels = self.many(60)
        return self.with_part(shards, *(coding(levels) for coding in self.two_codings()))

    def split_in_bytes(self):
        levels = self.many(60)
        sides = [levels, self.pick(list(CODINGS.values()))(levels)]
        return self.with_part(self.pick([splits, shards]), *self.pick([sides, sides[::-1]]))

    def planar_part(self):
        clean = self.coded(self.many(60))
        return self.with_part(self.pick([splits, shards]), clean, np.moveaxis(clean, -1, 1), "CHW")

    def bgr_part(self):
        levels, coding = self.many(300, (32, 32)), self.pick(list(CODINGS.values()))
        other = self.pick([coding(levels)[..., ::-1], coding(levels[..., ::-1])])
        return self.with_part(self.pick([splits, shards]), coding(levels), other)

    def bgr_throughout(self):
        """No problem, but it should get the note."""
        return {"data": shards([self.coded(self.many(80)[..., ::-1])])}
