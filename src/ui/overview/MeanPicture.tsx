import { extent } from 'd3-array'
import { type ReactNode, useMemo } from 'react'
import type { Raster } from '../../core/render/draw.ts'
import { shareOf } from '../../core/render/look.ts'
import { widened } from '../../core/render/range.ts'
import type { MeanPicture as Mean } from '../../core/stats/mean-picture.ts'
import { plural } from '../../core/text/format.ts'
import { DrawnThumbnail } from '../viewer/Thumbnail.tsx'

/** A mean is mostly grey, so it is stretched to its own range: one for all channels, which keeps a colour cast. */
function rasterOf({ shape: [height, width, channels], values }: Mean): Raster {
  const [min = 0, max = 1] = extent(values)
  const range = widened(min, max)
  const rgba = new Uint8ClampedArray(4 * width * height).map((_, at) =>
    at % 4 === 3 ? 255 : 255 * shareOf(values[(at >> 2) * channels + ((at % 4) % channels)], range),
  )
  return { width, height, rgba }
}

export function MeanPicture({ mean, size }: { mean: Mean; size: number }): ReactNode {
  const picture = useMemo(() => rasterOf(mean), [mean])
  const label = `The mean of ${plural(mean.rows, 'picture')}, at full contrast`
  return (
    mean.rows > 0 && (
      <span role="img" aria-label={label} title={label}>
        <DrawnThumbnail drawn={picture} size={size} />
      </span>
    )
  )
}
