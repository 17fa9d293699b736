import { Float16Array } from '@petamoriken/float16'
import { describe, expect, test } from 'vitest'
import { paint, photo, random, scene, tensorOf } from '../../../test/scenes.ts'
import { applyRecipe } from '../recipe/apply.ts'
import { recipeToFlags } from '../recipe/flags.ts'
import { bytesOf } from '../tensor/dtype.ts'
import type { Tensor } from '../tensor/tensor.ts'
import { asElements } from './bytes.ts'
import { columnFindings } from './column-findings.ts'
import { describeMisfit } from './mismatch.ts'
import { surveyRows } from './survey.ts'

function look(tensors: Tensor[]) {
  const survey = surveyRows(tensors.map((tensor, row) => ({ row, tensor })))!
  const shapesVary = new Set(tensors.map(({ shape }) => shape.join())).size > 1
  const findings = columnFindings(survey, shapesVary)
  const fix = findings.at(0)?.fix
  return { survey, findings, fix: fix!, flags: fix && recipeToFlags(fix).join(' ') }
}

const times = <T>(count: number, make: (index: number) => T) => Array.from({ length: count }, (_, index) => make(index))
const bytes = (values: number[], shape = [values.length], names?: string) =>
  tensorOf(Uint8Array.from(values), 'uint8', shape, { dimNames: names?.split('') ?? null })
const floats = (values: number[], shape = [values.length]) => tensorOf(Float32Array.from(values), 'float32', shape)

describe('a fix by names', () => {
  test.each([
    [30, 40],
    [32, 32],
  ])('made for %i × %i also mends a portrait', (height, width) => {
    const reshaped = (row: number, h: number, w: number) => bytes(photo(row, 'HWC', [h, w, 3]), [3, h, w], 'CHW')
    const { fix, flags } = look(times(6, (row) => reshaped(row, height, width)))
    expect(flags).toBe('--as HWC')
    expect(applyRecipe(reshaped(0, 40, 30), fix, 'physical').shape).toEqual([40, 30, 3])
  })
})

describe('lists of one length', () => {
  const misfits = (rows: Tensor[]) => {
    const { survey } = look(rows)
    const isOdd = ({ shape }: Tensor) => shape[0] !== survey.reading.declared.shape[0] && describeMisfit(survey, shape)
    return rows.map((_, row) => row).filter((row) => isOdd(rows[row]))
  }
  const noise = (length: number, row: number) => floats(times(length, random(row)))

  test('short and empty rows are named, and the rest keep their fix', () => {
    const rows = times(12, (row) => bytes(photo(row, 'HWC', [24, 32, 3]).slice(0, { 0: 0, 7: 2000 }[row])))
    const { survey, flags } = look(rows)
    expect([misfits(rows), flags]).toEqual([[0, 7], '--as H=24,W=32,C=3'])
    expect(describeMisfit(survey, [2000])).toBe('has 2,000 values where the rest have 2,304')
  })

  test('so is a short embedding, but not texts below a limit or a second label', () => {
    expect(misfits(times(12, (row) => noise(row === 3 ? 383 : 384, row)))).toEqual([3])
    expect(misfits(times(12, (row) => noise(Math.min(512, 200 + 150 * row), row)))).toEqual([])
    expect(misfits(times(12, (row) => noise(row === 3 ? 6 : 5, row)))).toEqual([])
  })
})

describe('time and channel', () => {
  /** A slow pan, whose bands are mixtures of the three colours. */
  function clip(row: number, frames: number, channels: number, names: string) {
    const picture = scene(row, 32, 32 + frames)
    const plane = (t: number, c: number) =>
      paint((y, x) => picture(y, x + t, c % 3) * (1 - c / 8) + 10 * c, 'HW', [32, 32])
    const planes =
      names === 'TCHW'
        ? times(frames, (t) => times(channels, (c) => plane(t, c)))
        : times(channels, (c) => times(frames, (t) => plane(t, c)))
    return planes.flat(2)
  }

  test.each([
    ['CTHW', 4, 3, 'TCHW'],
    ['TCHW', 4, 3, 'CTHW'],
    ['TCHW', 3, 6, 'CTHW'],
    ['TCHW', 6, 3, 'CTHW'],
  ])('%s of %i frames and %i channels passes, and is found when declared %s', (names, T, C, wrong) => {
    const clips = times(4, (row) => clip(row, T, C, names))
    const shapeOf = (order: string) => order.split('').map((name) => ({ T, C })[name] ?? 32)
    const declared = (order: string) => look(clips.map((values) => bytes(values, shapeOf(order), order)))
    expect(declared(names).findings).toEqual([])
    const { survey, findings, flags } = declared(wrong)
    expect(findings).toMatchObject([{ kind: 'layout-mismatch', title: 'Time and channel swapped' }])
    expect([survey.reading.picture?.shape, flags]).toEqual([shapeOf(names), `--as ${names}`])
  })

  test('a tall planar picture that was cut into frames without moving its channels', () => {
    const rows = times(4, (row) => bytes(photo(row, 'CHW', [3, 128, 32]), [4, 3, 32, 32]))
    expect(look(rows).survey.reading).toMatchObject({ relation: 'differs', picture: { shape: [3, 4, 32, 32] } })
  })
})

describe('raw bytes', () => {
  const TYPES = {
    uint16: { size: 2, set: 'setUint16', of: (level: number) => level * 40 },
    float32: { size: 4, set: 'setFloat32', of: (level: number) => Math.fround(level / 255) },
    float64: { size: 8, set: 'setFloat64', of: (level: number) => level / 255 },
  } as const

  test.each([
    ['uint16', 'big', 17, 0, '--skip-bytes 17 --as-dtype >uint16 --as H=40,W=50,C=3'],
    ['uint16', 'little', 17, 0, '--skip-bytes 17 --as-dtype uint16 --as H=40,W=50,C=3'],
    ['uint16', 'little', 0, 1, '--as-dtype uint16 --as H=40,W=50,C=3 --offset 0'],
    ['float32', 'big', 0, 0, '--as-dtype >float32 --as H=40,W=50,C=3'],
    ['float32', 'little', 37, 0, '--skip-bytes 37 --as-dtype float32 --as H=40,W=50,C=3'],
    ['float32', 'little', 0, 4, '--as-dtype float32 --as H=40,W=50,C=3 --offset 0'],
    ['float32', 'big', 16, 6, '--as-dtype >float32 --as H=40,W=50,C=3 --offset 4'],
    ['float64', 'big', 13, 2, '--skip-bytes 13 --as-dtype >float64 --as H=40,W=50,C=3 --offset 0'],
  ] as const)('%s, %s-endian, between %i and %i other bytes', (dtype, order, header, trailer, expected) => {
    const { size, set, of } = TYPES[dtype]
    const values = times(4, (row) => photo(row, 'HWC', [40, 50, 3]).map(of))
    const rows = values.map((own) => {
      // Read as floats, these bytes are NaN.
      const cell = new Uint8Array(header + own.length * size + trailer).fill(255)
      const view = new DataView(cell.buffer, header)
      own.forEach((value, at) => view[set](at * size, value, order === 'little'))
      return tensorOf(cell, 'uint8', [cell.length])
    })
    const { survey, fix, flags } = look(rows)
    expect(flags).toBe(expected)
    const arrays = { uint16: Uint16Array, float32: Float32Array, float64: Float64Array }
    const native = (wanted: number[]) => Buffer.from(bytesOf(arrays[dtype].from(wanted)))
    expect(native(values[0]).equals(applyRecipe(rows[0], fix, 'physical').bytes)).toBe(true)
    const run = { ...rows[0], count: rows.length, bytes: Buffer.concat(rows.map((row) => row.bytes)) }
    expect(native(values.flat()).equals(asElements(run, survey.reading.element).bytes)).toBe(true)
  })
})

test('half floats on a plain ground keep their byte order', () => {
  const rows = times(8, (row) => {
    const picture = scene(row, 28, 28)
    const levels = paint((y, x) => (Math.hypot(y - 14, x - 14) < 8 ? picture(y, x, 0) : 0), 'HW', [28, 28])
    return tensorOf(new Uint8Array(Float16Array.from(levels, (level) => level / 255).buffer), 'uint8', [
      2 * levels.length,
    ])
  })
  expect(look(rows).flags).toBe('--as-dtype float16 --as H=28,W=28')
})

test('a faint picture in a strong colour is not taken for sound', () => {
  const faint = photo(0, 'HWC', [40, 50, 3]).map((level, at) => level / 20 + [200, 90, 20][at % 3])
  expect(look([floats(faint)]).flags).toBe('--as H=40,W=50,C=3')
})

const sine = (hertz: number, time: number) => Math.sin(2 * Math.PI * hertz * time)

test.each<[string, (time: number) => number]>([
  ['a tone', (time) => sine(440, time)],
  ['a decaying tone', (time) => sine(440, time) * Math.exp(-time)],
  ['a chord', (time) => ((sine(200, time) + sine(250, time) + sine(300, time)) / 3) * Math.exp(-time)],
  ['a sweep', (time) => sine(240 + 4 * time, time)],
  ['a sawtooth', (time) => (((time * 80) % 1) * 2 - 1) * Math.exp(-time)],
  ['a struck note', (time) => sine(400, time) * Math.exp(-100 * (time % 0.025) - time / 2)],
])('%s is no picture, in mono or stereo, as floats or as bytes', (_, wave) => {
  const left = times(40_000, (at) => wave(at / 16_000))
  const planar = [...left, ...left.map((value) => value / 2)]
  const interleaved = left.flatMap((value) => [value, value / 2])
  const words = Int16Array.from(interleaved, (value) => value * 30_000)
  const forms = [
    floats(left),
    floats(planar, [2, 40_000]),
    tensorOf(words, 'int16', [40_000, 2]),
    tensorOf(words, 'uint8', [words.byteLength]),
  ]
  for (const row of forms) expect(look([row]).survey.reading).toMatchObject({ picture: null, candidates: [] })
})
