import { labelColour, RAMPS } from '../../core/render/colours.ts'

/** The CSS colour of each index of a dimension. */
export type Palette = (index: number) => string

export const CHANNEL_COLOURS = ['#e5484d', '#30a46c', '#3e7bfa', '#8b8f9a']

/** Up to here each index has a colour of its own; beyond, they lie along a ramp. */
const MAX_DISTINCT = 10

export function paletteFor(size: number, isColour: boolean): Palette {
  if (isColour && (size === 3 || size === 4)) return (index) => CHANNEL_COLOURS[index]
  if (size <= MAX_DISTINCT) return (index) => labelColour(index + 1)
  return (index) => RAMPS.viridis(index / (size - 1))
}
