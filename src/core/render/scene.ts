import { identity } from '../tensor/permutation.ts'
import { hasBlueFirst, keepsMeaning, type Plan } from '../recipe/plan.ts'
import { elementCount } from '../tensor/tensor.ts'
import { COLOUR_MODES, type ColourMap, type ColourMode, type Look } from './look.ts'
import { type Role, rolesFor } from './roles.ts'

/** How a view bends the roles: a grid of channels tiles the colour dimension, the others fix what they cannot show. */
export type Arrangement = 'picture' | 'channels' | 'plane' | 'table' | 'line'

/** Where each element of a logical view goes in a picture. A dimension is -1 where no dimension has the role. */
export interface Scene {
  shape: number[]
  y: number
  x: number
  colour: number
  /** Dimensions of which one index is shown. */
  sliders: number[]
  tiled: number[]
  /** The index shown of each slider; 0 for the other dimensions. */
  at: number[]
  mode: ColourMode
  /** The indices of `colour` that are shown together: red, green, blue and alpha, or a plot's lines. Else empty. */
  channels: number[]
  map: ColourMap
  /** Whether it is a few long lines, such as the channels of a sound. */
  isWaves: boolean
  tile: { width: number; height: number; count: number; columns: number; gap: number }
  width: number
  height: number
}

const MAX_LINES = 8
/** Tiles are laid out for a stage of about this width to height. */
const GRID_ASPECT = 1.9

/** A plane with at most `MAX_LINES` lines of at least so many values is read as sound or signals. */
const SHORTEST_WAVE = 1024

const CHANNELS: Record<Exclude<ColourMode, 'false'>, number[]> = {
  rgb: [0, 1, 2],
  bgr: [2, 1, 0],
  rgba: [0, 1, 2, 3],
  bgra: [2, 1, 0, 3],
  cmyk: [0, 1, 2, 3],
  single: [],
}

function areWaves(shape: number[], roles: Role[]): boolean {
  const sides = [shape[roles.indexOf('y')], shape[roles.indexOf('x')]]
  const hasColour = shape[roles.indexOf('colour')] > 1
  return !hasColour && Math.min(...sides) <= MAX_LINES && Math.max(...sides) >= SHORTEST_WAVE
}

export function colourModesFor(channels: number): ColourMode[] {
  const needs = { rgb: 3, bgr: 3, rgba: 4, bgra: 4, cmyk: 4, false: 2, single: 0 }
  return (Object.keys(COLOUR_MODES) as ColourMode[]).filter((mode) => channels >= needs[mode])
}

function colourMode(plan: Plan, look: Look, channels: number): ColourMode {
  if (look.alone) return 'single'
  if (look.mode && colourModesFor(channels).includes(look.mode)) return look.mode
  if (channels === 4 && plan.input.colours === 'cmyk' && keepsMeaning(plan)) return 'cmyk'
  // In wider types a fourth channel is more often infrared, depth or a latent than it is opacity.
  const order = hasBlueFirst(plan) ? 'bgr' : 'rgb'
  if (channels === 4) return plan.output.dtype === 'uint8' ? `${order}a` : order
  return channels === 3 ? order : 'single'
}

function arranged(roles: Role[], shape: number[], arrangement: Arrangement): Role[] {
  if (arrangement === 'picture') return roles
  if (arrangement === 'channels') {
    const spread = (wanted: Role): number => roles.findLastIndex((role, dim) => role === wanted && shape[dim] > 1)
    const dim = spread('colour') >= 0 ? spread('colour') : spread('slider')
    return dim >= 0 ? roles.with(dim, 'tile') : roles
  }
  if (arrangement === 'table' && roles.length === 1) return ['y']
  const kept: Role[] = arrangement === 'line' ? ['x'] : ['y', 'x']
  return roles.map((role) => (kept.includes(role) ? role : 'slider'))
}

export function sceneOf(plan: Plan, look: Look, arrangement: Arrangement): Scene {
  const { shape } = plan.logical
  const { roles: usual, areKernels } = rolesFor(plan, look.roles)
  // Sound is as often (samples, channels) as the other way round. Either way the line runs along the samples.
  const isTurned =
    arrangement === 'line' && !look.roles && areWaves(shape, usual) && shape[usual.indexOf('x')] <= MAX_LINES
  const given = isTurned ? usual.map((role) => (role === 'x' ? 'y' : role === 'y' ? 'x' : role)) : usual
  const roles = arranged(given, shape, arrangement)
  let colour = given.indexOf('colour')
  const within = (dim: number, index = 0): number => Math.max(0, Math.min(index, shape[dim] - 1))
  const mode = roles[colour] === 'colour' ? colourMode(plan, look, shape[colour]) : 'single'
  const bands = look.bands.map((band) => within(colour, band))
  let channels = mode === 'false' ? bands : CHANNELS[mode]

  if (arrangement === 'line') {
    // A short dimension gives a line for each of its indices, as the two channels of a sound do.
    const lines = [colour, given.indexOf('y')].find((dim) => shape[dim] > 1 && shape[dim] <= MAX_LINES)
    if (lines !== undefined) [colour, channels, roles[lines]] = [lines, identity(shape[lines]), 'colour']
  } else if (roles[colour] === 'colour' && mode === 'single') roles[colour] = 'slider'

  const having = (role: Role): number[] => identity(shape.length).filter((dim) => roles[dim] === role)
  const [y, x, tiled] = [roles.indexOf('y'), roles.indexOf('x'), having('tile')]
  const tile = tileGrid(
    shape[x] ?? 1,
    shape[y] ?? 1,
    tiled.map((dim) => shape[dim]),
  )
  const span = (tiles: number, size: number): number => Math.max(0, tiles * (size + tile.gap) - tile.gap)
  return {
    shape,
    y,
    x,
    colour,
    sliders: having('slider'),
    tiled,
    at: roles.map((role, dim) => (role === 'slider' ? within(dim, look.at[plan.axes[dim]]) : 0)),
    mode,
    channels,
    map: look.map ?? (arrangement === 'plane' ? 'viridis' : areKernels ? 'diverging' : 'grey'),
    isWaves: areWaves(shape, given),
    tile,
    width: span(tile.columns, tile.width),
    height: span(Math.ceil(tile.count / tile.columns), tile.height),
  }
}

function tileGrid(width: number, height: number, sizes: number[]): Scene['tile'] {
  const count = elementCount(sizes)
  const gap = count > 1 ? Math.ceil(Math.max(width, height) / 40) : 0
  if (sizes.length > 1) return { width, height, count, gap, columns: Math.max(1, sizes.at(-1)!) }
  const rows = Math.round(Math.sqrt((count * (width + gap)) / (Math.max(1, height + gap) * GRID_ASPECT)))
  return { width, height, count, gap, columns: Math.max(1, Math.ceil(count / Math.max(1, rows))) }
}

/** The logical index of a tile's top left pixel. */
export function tileIndex({ at, tiled, shape }: Scene, tile: number): number[] {
  const index = [...at]
  for (const dim of tiled.toReversed()) {
    index[dim] = tile % shape[dim]
    tile = Math.floor(tile / shape[dim])
  }
  return index
}

export function tileCorner({ tile: { width, height, columns, gap } }: Scene, tile: number): { x: number; y: number } {
  return { x: (tile % columns) * (width + gap), y: Math.floor(tile / columns) * (height + gap) }
}

/** The index once for each channel that is shown. */
export function withChannels({ channels, colour }: Scene, index: number[]): number[][] {
  return channels.length > 0 ? channels.map((channel) => index.with(colour, channel)) : [index]
}

/** The logical indices of the elements behind a pixel, in the order of `channels`; none between or beyond the tiles. */
export function indicesAt(scene: Scene, x: number, y: number): number[][] {
  const { width, height, count, columns, gap } = scene.tile
  if (x < 0 || y < 0 || x >= scene.width || y >= scene.height) return []
  const tile = Math.floor(y / (height + gap)) * columns + Math.floor(x / (width + gap))
  const [column, row] = [x % (width + gap), y % (height + gap)]
  if (tile >= count || column >= width || row >= height) return []
  const index = tileIndex(scene, tile)
  if (scene.x >= 0) index[scene.x] = column
  if (scene.y >= 0) index[scene.y] = row
  return withChannels(scene, index)
}

/** The pixel that the element at a logical index has once its slice is shown. */
export function pixelOfIndex(scene: Scene, index: number[]): { x: number; y: number } {
  const { tiled, shape } = scene
  const corner = tileCorner(
    scene,
    tiled.reduce((tile, dim) => tile * shape[dim] + index[dim], 0),
  )
  return { x: corner.x + (index[scene.x] ?? 0), y: corner.y + (index[scene.y] ?? 0) }
}

/** The sliders that step through slices or frames, the last first. */
export function depthsOf({ sliders, colour, shape }: Scene): number[] {
  return sliders.filter((dim) => dim !== colour && shape[dim] > 1).reverse()
}
