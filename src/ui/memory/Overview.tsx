import { type ReactNode, useMemo, useState } from 'react'
import { type Reading, readingsOf, sampleCycle, sampleSlot } from '../../core/memory/map.ts'
import { pixelOf } from '../../core/render/colours.ts'
import type { Raster } from '../../core/render/draw.ts'
import type { View } from '../../core/tensor/view.ts'
import { useSize } from '../common/use-size.ts'
import { Pixels } from '../viewer/Pixels.tsx'
import styles from './memory.module.css'
import type { Palette } from './palette.ts'

interface OverviewProps {
  view: View
  elements: number
  dim: number
  palette: Palette
}

const SLOT_PIXELS = 4
const SAMPLES = 12
/** Patterns up to this long are drawn as stripes. */
const MAX_PERIOD = 8
/** A longer pattern needs so many slots for each turn to be seen as it is. */
const SLOTS_TO_FOLLOW = 4
const UNKNOWN = pixelOf('#8b8f9a80')

/** All of a row's elements, however many. Each slot is a stack of samples, so skipped ones lower it. */
export function Overview({ view, elements, dim, palette }: OverviewProps): ReactNode {
  const [track, setTrack] = useState<HTMLElement | null>(null)
  const { width, ratio } = useSize(track)
  // Stripes of unequal widths would look like waves, so each slot gets the same whole number of device pixels.
  const slotWidth = Math.round(SLOT_PIXELS * ratio) / ratio
  const fitting = Math.max(1, Math.floor(width / slotWidth))
  const slots = Math.min(fitting, elements)
  // Each row has a view of its own, but most are alike.
  const key = JSON.stringify(view)
  const picture = useMemo(
    () => draw(JSON.parse(key) as View, elements, dim, palette, slots),
    [key, elements, dim, palette, slots],
  )
  const style = slots === fitting ? { width: slots * slotWidth } : undefined
  return (
    <div ref={setTrack} className={styles.overview}>
      <Pixels className={`${styles.overview} ${styles.skipped}`} style={style} picture={picture} />
    </div>
  )
}

function draw(view: View, elements: number, dim: number, palette: Palette, slots: number): Raster {
  const [read, period, cycle] = [readingsOf(view), periodOf(view), cycleOf(view, dim)]
  const isBlurred =
    period === 1 && elements > slots && cycle <= Math.min(elements, (SLOTS_TO_FOLLOW * elements) / slots)
  const pixels = new Int32Array(slots * SAMPLES)
  const known = new Map<number, number>()
  const indexOf = (reading: Reading | null): number => (reading?.index ? (reading.index[dim] ?? 0) : -1)

  for (let slot = 0; slot < slots; slot++) {
    const samples = isBlurred
      ? sampleCycle(slot, slots, elements, cycle, SAMPLES)
      : sampleSlot(slot, slots, elements, period, SAMPLES)
    const stack = samples.map(read)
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

/** After how many elements a dimension's indices start again; never, for the outermost. */
function cycleOf({ shape, strides }: View, dim: number): number {
  return Math.min(
    ...strides.map(Math.abs).filter((stride, other) => shape[other] > 1 && stride > Math.abs(strides[dim])),
  )
}

function darker(pixel: number): number {
  return ((pixel >> 1) & 0x7f7f7f) | 0xff000000
}
