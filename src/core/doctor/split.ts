import { dimKind } from '../tensor/dim-names.ts'
import type { Layout } from '../tensor/tensor.ts'
import { rowMajorStrides } from '../tensor/view.ts'
import { hasSameSizes } from './declared.ts'
import { excess } from './lines.ts'
import { nameDimensions, type SeenPicture, sizeOf } from './picture.ts'
import type { Probe } from './probe.ts'
import { mean } from './summary.ts'

const SAMPLES = 1024
/** Longer stacks are judged by their first planes. */
const MOST_PLANES = 256
/** Differences between gaps, as logarithms, that are smaller than this are noise. */
const NOISE = 0.05
/** The evidence, as in `Grouping`, that it takes to overrule a declared order. */
const PLAIN = { recurrence: 0.15, rhythm: 0.45, seam: 0.25 }
/** The declared order stands if it has this share of the other's evidence. */
const RIVAL_SHARE = 0.4
/** Two gaps whose ratio has a logarithm under this are alike, and over that plainly apart. */
const ALIKE = 0.15
const APART = 0.4

/** `count` planes, `stride` elements apart: two neighbouring dimensions, such as time and channel, taken as one. */
interface Stack {
  probe: Probe
  stride: number
  count: number
}

/** The evidence that a stack comes in groups of one size. Each is 0 for none. */
interface Grouping {
  /** A plane is more like the one in its place in the next group than like that one's neighbours. */
  recurrence: number
  /** The steps from plane to plane, small and large, repeat from group to group. */
  rhythm: number
  /** Every step from one group to the next is larger than any within a group. */
  seam: number
  /** For each plane, the gap to the one in its place in the next group. */
  gaps: number[]
}

/** For each plane, the gap to the one `lag` planes on. */
function gapsAt({ probe, stride, count }: Stack, lag: number): number[] {
  const length = Math.min(count - lag, MOST_PLANES)
  return Array.from({ length }, (_, plane) => probe.gapWithin(lag * stride, plane * stride, stride, count * stride))
}

function groupingOf(stack: Stack, size: number, steps: number[]): Grouping {
  const straight = gapsAt(stack, size)
  const before = gapsAt(stack, size - 1)
  const after = gapsAt(stack, size + 1)
  // Each square of four planes, two in one group and two in the next, has two straight sides and two diagonals.
  const corners = after.map((_, plane) => plane).filter((plane) => plane % size < size - 1 && plane + 1 < before.length)
  const over = (gaps: number[], shift = 0): number => mean(corners.map((plane) => gaps[plane + shift] ?? gaps[plane]))
  const recurrence = excess(Math.min(over(after), over(before, 1)), (over(straight) + over(straight, 1)) / 2)

  const unlikeness = (shift: number): number =>
    NOISE + mean(steps.slice(shift).map((step, plane) => Math.abs(excess(step, steps[plane]))))
  const rhythm = Math.log(Math.min(unlikeness(size - 1), unlikeness(size + 1)) / unlikeness(size))
  const between = steps.filter((_, plane) => plane % size === size - 1)
  const within = steps.filter((_, plane) => plane % size < size - 1)
  const seam = excess(Math.min(...between), Math.max(...within))
  return {
    recurrence: recurrence > 0 ? recurrence : 0,
    rhythm: rhythm > 0 ? rhythm : 0,
    seam: Math.max(seam, 0),
    gaps: straight,
  }
}

/** 1 or more is plain. */
function strength({ recurrence, rhythm, seam }: Grouping): number {
  return recurrence / PLAIN.recurrence + rhythm / PLAIN.rhythm + seam / PLAIN.seam
}

/** Whether a stack that is declared as groups of `declared` planes plainly comes in groups of the other size. */
function isGroupedOtherwise(stack: Stack, declared: number): boolean {
  const other = stack.count / declared
  const steps = gapsAt(stack, 1)
  const own = groupingOf(stack, declared, steps)
  const rival = groupingOf(stack, other, steps)
  if (!(strength(rival) >= 1)) return false
  if (strength(own) < RIVAL_SHARE * strength(rival)) return true
  // What repeats every three planes also does every six, so there the likeness of the groups decides.
  const nearer = excess(mean(own.gaps), mean(rival.gaps))
  if (other % declared === 0) return nearer > APART && rival.rhythm > own.rhythm + PLAIN.rhythm
  if (declared % other !== 0 || nearer < -ALIKE) return false
  // The two views of a stereo pair repeat too, but not evenly: they are nearer to each other than to the next frame.
  const within = rival.gaps.filter((_, plane) => plane % declared < declared - other)
  const between = rival.gaps.filter((_, plane) => plane % declared >= declared - other)
  return Math.abs(excess(mean(within), mean(between))) < ALIKE
}

/** The file's own word for which dimension is time and which the channels, where it has one for the sides too. */
export function withDeclaredNames(picture: SeenPicture, declared: readonly string[] | null): SeenPicture {
  const kinds = declared?.map(dimKind).filter((kind) => kind !== null) ?? []
  const isComplete = new Set(kinds).size === picture.shape.length && kinds.includes('C')
  const hasSameSides = (['H', 'W'] as const).every((side) => kinds.indexOf(side) === picture.dimNames.indexOf(side))
  return isComplete && hasSameSides ? { ...picture, dimNames: kinds } : picture
}

/** Whether two readings have the same sides in the same places, and two other sizes in some order. */
export function differsInStackOnly(a: SeenPicture, b: SeenPicture): boolean {
  const hasSameSides = a.fit.step === b.fit.step && a.fit.line === b.fit.line && sizeOf(a, 'H') === sizeOf(b, 'H')
  return hasSameSides && hasSameSizes(a.shape, b.shape) && b.shape.filter((size) => size > 1).length === 4
}

/** The declared picture with two neighbouring dimensions, neither a side, in each other's place, if they should be. */
export function resplit(probe: Probe, picture: SeenPicture, { dimNames }: Layout): SeenPicture | null {
  const { shape, strides, fit } = picture
  const dims = shape.map((_, dim) => dim).filter((dim) => shape[dim] > 1)
  const isSide = (dim: number): boolean => ['H', 'W'].includes(picture.dimNames[dim])
  for (const [index, inner] of dims.slice(1).entries()) {
    const outer = dims[index]
    if (isSide(outer) || isSide(inner) || shape[outer] === shape[inner]) continue
    const count = shape[outer] * shape[inner]
    const stack = { probe: probe.window(0, probe.length, SAMPLES), stride: strides[inner], count }
    if (!isGroupedOtherwise(stack, shape[inner])) continue
    const swapped = <T>(items: T[]): T[] => items.with(outer, items[inner]).with(inner, items[outer])
    const found = { ...picture, shape: swapped(shape), strides: rowMajorStrides(swapped(shape)) }
    const names = nameDimensions(found.shape, found.strides, fit)
    return withDeclaredNames({ ...found, dimNames: names }, dimNames && swapped(dimNames))
  }
  return null
}
