import { type ReactNode, useMemo } from 'react'
import { type Reading, readingsOf, sampleSlot } from '../../core/memory/map.ts'
import { pixelOf } from '../../core/render/colours.ts'
import type { Raster } from '../../core/render/draw.ts'
import type { View } from '../../core/tensor/view.ts'
import { Pixels } from '../viewer/Pixels.tsx'
import styles from './memory.module.css'
import type { Palette } from './palette.ts'

interface OverviewProps {
  view: View
  elements: number
  dim: number
  palette: Palette
  slots: number
}

const SAMPLES = 12
/** Patterns up to this long are drawn as stripes. */
const MAX_PERIOD = 8
const UNKNOWN = pixelOf('#8b8f9a80')

/** All of a row's elements, however many. Each slot is a stack of samples, so skipped ones lower it. */
export function Overview({ view, elements, dim, palette, slots }: OverviewProps): ReactNode {
  // Each row has a view of its own, but most are alike.
  const key = JSON.stringify(view)
  const picture = useMemo(
    () => draw({ view: JSON.parse(key) as View, elements, dim, palette, slots: Math.min(slots, elements) }),
    [key, elements, dim, palette, slots],
  )
  return <Pixels className={`${styles.overview} ${styles.skipped}`} picture={picture} />
}

function draw({ view, elements, dim, palette, slots }: OverviewProps): Raster {
  const [read, period] = [readingsOf(view), periodOf(view)]
  const pixels = new Int32Array(slots * SAMPLES)
  const known = new Map<number, number>()
  const indexOf = (reading: Reading | null): number => (reading?.index ? (reading.index[dim] ?? 0) : -1)

  for (let slot = 0; slot < slots; slot++) {
    const stack = sampleSlot(slot, slots, elements, period, SAMPLES).map(read)
    stack.sort((a, b) => indexOf(a) - indexOf(b))
    stack.forEach((reading, row) => {
      if (reading?.times === 0) return
      const index = indexOf(reading)
      if (!known.has(index)) known.set(index, reading ? pixelOf(palette(index)) : UNKNOWN)
      const pixel = known.get(index)!
      pixels[row * slots + slot] = reading?.times === 2 && row % 4 < 2 ? darker(pixel) : pixel
    })
  }
  return { width: slots, height: SAMPLES, rgba: new Uint8ClampedArray(pixels.buffer) }
}

/** The shortest stride above one, where it is short enough to show: the length of an interleaved pixel. */
function periodOf({ shape, strides }: View): number {
  const steps = strides.map(Math.abs).filter((stride, dim) => stride > 1 && shape[dim] > MAX_PERIOD)
  const shortest = Math.min(...steps)
  return shortest <= MAX_PERIOD ? shortest : 1
}

function darker(pixel: number): number {
  return ((pixel >> 1) & 0x7f7f7f) | 0xff000000
}
