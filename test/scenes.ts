import { bytesOf, type DType } from '../src/core/tensor/dtype.ts'
import type { Tensor } from '../src/core/tensor/tensor.ts'

/** Seeded numbers from 0 to 1. */
export function random(seed: number) {
  let state = Math.imul(seed + 1, 0x9e3779b9)
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0
    return (Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) >>> 0) / 2 ** 32
  }
}

export type Scene = (y: number, x: number, channel: number) => number

/** Coloured discs over a lit background, with some grain. */
export function scene(seed: number, height: number, width: number): Scene {
  const next = random(seed)
  const discs = Array.from({ length: 24 }, () => {
    const light = next() * 150
    return { y: next(), x: next(), radius: 0.05 + next() / 5, colour: [0, 1, 2, 3].map(() => light + next() * 90) }
  })
  const grain = Array.from({ length: height * width }, () => next() * 10)
  return (y, x, channel) => {
    const disc = discs.find((at) => Math.hypot(y / height - at.y, x / width - at.x) < at.radius)
    return Math.round((disc?.colour[channel] ?? 20 + (150 * x) / width + 20 * channel) + grain[y * width + x])
  }
}

/** A scene's values in the order of `names`, whose letters are H, W and C. */
export function paint(picture: Scene, names: string, shape: number[]) {
  return Array.from({ length: shape.reduce((a, b) => a * b) }, (_, at) => {
    const index = (name: string) => {
      const dim = names.indexOf(name)
      return dim < 0 ? 0 : Math.floor(at / shape.slice(dim + 1).reduce((a, b) => a * b, 1)) % shape[dim]
    }
    return picture(index('H'), index('W'), index('C'))
  })
}

export function photo(seed: number, names: string, shape: number[]) {
  return paint(scene(seed, shape[names.indexOf('H')], shape[names.indexOf('W')]), names, shape)
}

export function tensorOf(values: ArrayBufferView, dtype: DType, shape: number[], more: Partial<Tensor> = {}): Tensor {
  return { dtype, shape, dimNames: null, permutation: null, bytes: bytesOf(values), valid: null, ...more }
}
