import { Float16Array } from '@petamoriken/float16'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { paint, photo, random, scene, tensorOf } from '../../../test/scenes.ts'
import { bytesOf, swapBytes } from '../tensor/dtype.ts'
import { applyRecipe } from '../recipe/apply.ts'
import { recipeToFlags } from '../recipe/flags.ts'
import type { Tensor } from '../tensor/tensor.ts'
import { Examination } from './examination.ts'
import { surveyRows } from './survey.ts'

function diagnose(tensors: Tensor[]) {
  const examination = new Examination(surveyRows(tensors.map((tensor, row) => ({ row, tensor }))))
  tensors.forEach((tensor, row) => examination.add({ ...tensor, kind: 'tensors', count: 1 }, row))
  const diagnosis = examination.finish()
  const fix = diagnosis.findings[0]?.fix
  return { ...diagnosis, kinds: diagnosis.findings.map(({ kind }) => kind), flags: fix && recipeToFlags(fix).join(' ') }
}

const rowsOf = (make: (row: number) => Tensor) => Array.from({ length: 8 }, (_, row) => make(row))
const bytes = (values: Iterable<number>, shape?: number[], more?: Partial<Tensor>) => {
  const array = Uint8Array.from(values)
  return tensorOf(array, 'uint8', shape ?? [array.length], more)
}
const floats = (values: number[], shape = [values.length]) => tensorOf(Float32Array.from(values), 'float32', shape)
const fixed = (rows: Tensor[]) => {
  const fix = diagnose(rows).findings[0].fix!
  return rows.map((row) => applyRecipe(row, fix, 'physical'))
}

const layouts = fc
  .tuple(fc.constantFrom('HW', 'HWC', 'CHW'), fc.integer({ min: 24, max: 60 }), fc.integer({ min: 24, max: 60 }))
  .map(([names, H, W]) => ({ names, shape: names.split('').map((name) => ({ H, W })[name] ?? 3) }))

describe('shapes', () => {
  test('a right shape is confirmed, and found again once it is lost', () => {
    fc.assert(
      fc.property(layouts, ({ names, shape }) => {
        const layout = { shape, dimNames: names.split(''), dtype: 'uint8' }
        const rows = rowsOf((row) => bytes(photo(row, names, shape), shape))
        expect(diagnose(rows)).toMatchObject({ layout, kinds: [] })
        expect(diagnose(rows.map((row) => bytes(row.bytes)))).toMatchObject({ layout, kinds: ['shape-missing'] })
      }),
      { numRuns: 20 },
    )
  })

  test.each([
    ['Reshaped, not transposed', 'HWC', [30, 40, 3], [3, 30, 40], null, '--as H=d1,W=d2,C=d0'],
    ['Reshaped, not transposed', 'CHW', [3, 30, 40], [30, 40, 3], null, '--as C=d2,H=d0,W=d1'],
    ['Height and width swapped', 'HW', [40, 41], [41, 40], null, '--as H=d1,W=d0'],
    ['Height and width swapped', 'CHW', [3, 24, 72], [3, 72, 24], null, '--as C=d0,H=d2,W=d1'],
    ['Wrong shape', 'HWC', [30, 40, 3], [30, 120], null, '--as H=30,W=40,C=3'],
    [
      'Logical shape stored as physical',
      'HWC',
      [30, 40, 3],
      [3, 30, 40],
      [2, 0, 1],
      '--as H=d1,W=d2,C=d0 --permutation 2,0,1',
    ],
    ['Inverted permutation', 'HWC', [30, 40, 3], [30, 40, 3], [1, 2, 0], '--permutation 2,0,1'],
    ['Inverted permutation', 'CHW', [3, 30, 40], [3, 30, 40], [2, 0, 1], '--permutation 1,2,0'],
  ])('%s: %s %j declared %j', (title, names, shape, declared, permutation, flags) => {
    const rows = rowsOf((row) => bytes(photo(row, names, shape), declared, { permutation }))
    expect(diagnose(rows)).toMatchObject({ findings: [{ title }], flags })
    expect(diagnose(fixed(rows)).kinds).toEqual([])
  })

  test('names that put the channels in the wrong place are a mismatch', () => {
    const rows = rowsOf((row) => bytes(photo(row, 'HWC', [30, 40, 3]), [30, 40, 3], { dimNames: ['C', 'H', 'W'] }))
    expect(diagnose(rows)).toMatchObject({ kinds: ['layout-mismatch'], flags: '--as H=C,W=H,C=W' })
  })

  test('dimensions of size 1 are kept', () => {
    const { layout, kinds } = diagnose(rowsOf((row) => bytes(photo(row, 'HW', [28, 28]), [1, 28, 28])))
    expect([layout?.shape, layout?.dimNames.join(''), kinds]).toEqual([[1, 28, 28], 'CHW', []])
  })

  test('grey stored as three channels is not taken for an enlargement, nor the reverse', () => {
    const grey = rowsOf((row) => {
      const picture = scene(row, 30, 30)
      return bytes(paint((y, x) => picture(y, x, 0), 'HWC', [30, 30, 3]))
    })
    expect(diagnose(grey).flags).toBe('--as H=30,W=30,C=3')
    for (const factor of [2, 3]) {
      const enlarged = rowsOf((row) => {
        const picture = scene(row, 72 / factor, 72 / factor)
        return bytes(paint((y, x) => picture(Math.floor(y / factor), Math.floor(x / factor), 0), 'HW', [72, 72]))
      })
      expect(diagnose(enlarged).flags).toBe('--as H=72,W=72')
    }
  })

  test('a header and padded lines', () => {
    const rows = rowsOf((row) => {
      const [values, next] = [photo(row, 'HWC', [32, 35, 3]), random(row)]
      const lines = Array.from({ length: 32 }, (_, y) => [...values.slice(y * 105, (y + 1) * 105), ...Array(7).fill(0)])
      return bytes([...Array.from({ length: 54 }, () => next() * 256), ...lines.flat()])
    })
    expect(diagnose(rows).flags).toBe('--as H=32,W=35,C=3 --strides 112,3,1 --offset 54')
    expect([...fixed(rows)[0].bytes]).toEqual(photo(0, 'HWC', [32, 35, 3]))
  })

  test.each([
    ['float32', (values: number[]) => bytesOf(Float32Array.from(values, (value) => value / 255))],
    ['float64', (values: number[]) => bytesOf(Float64Array.from(values, (value) => value / 255))],
    ['float16', (values: number[]) => new Uint8Array(Float16Array.from(values, (value) => value / 255).buffer)],
    ['uint16', (values: number[]) => bytesOf(Uint16Array.from(values, (value) => value * 15))],
    ['uint16', (values: number[]) => bytesOf(Uint16Array.from(values, (value) => value * 257))],
    ['int16', (values: number[]) => bytesOf(Int16Array.from(values, (value) => value * 9 - 1000))],
    ['>uint16', (values: number[]) => swapBytes(bytesOf(Uint16Array.from(values, (value) => value * 15)), 2)],
  ])('raw bytes of %s', (dtype, encode) => {
    const rows = rowsOf((row) => bytes(encode(photo(row, 'HWC', [32, 40, 3]))))
    expect(diagnose(rows).flags).toBe(`--as-dtype ${dtype} --as H=32,W=40,C=3`)
  })
})

describe('rows', () => {
  const shapeOf = (row: number) => [30 + row, 50 - row, 3]
  const varied = (row: number) => bytes(photo(row, 'HWC', shapeOf(row)), shapeOf(row))

  test('one that is planar among interleaved ones, with fixed and variable shapes', () => {
    const odd = bytes(photo(5, 'CHW', [3, 35, 45]), [35, 45, 3])
    for (const usual of [varied, (row: number) => bytes(photo(row, 'HWC', [35, 45, 3]), [35, 45, 3])]) {
      expect(diagnose(rowsOf(usual).with(5, odd)).findings).toMatchObject([{ kind: 'odd-rows', rows: [5], fix: null }])
    }
  })

  test.each([[[30, 30]], [[30, 30, 1]]])('a grey one of shape %j among colour ones', (shape) => {
    const [finding] = diagnose(rowsOf(varied).with(0, bytes(photo(0, 'HW', [30, 30]), shape))).findings
    expect(finding).toMatchObject({ rows: [0], message: expect.stringContaining('grey picture among colour') })
  })

  test('variable shapes are fixed by taking each row’s sizes in another order', () => {
    const reshaped = (dimNames: string[] | null) =>
      rowsOf((row) => bytes(varied(row).bytes, [3, 30 + row, 50 - row], { dimNames }))
    expect(diagnose(reshaped(null))).toMatchObject({ kinds: ['layout-mismatch'], flags: '--as H=d1,W=d2,C=d0' })
    expect(diagnose(fixed(reshaped(null))).kinds).toEqual([])
    expect(diagnose(reshaped(['C', 'H', 'W'])).flags).toBe('--as HWC')
    expect(diagnose(fixed(reshaped(['C', 'H', 'W']))).kinds).toEqual([])
  })

  test('swapped sides of variable shapes get their true names', () => {
    const swapped = rowsOf((row) => bytes(varied(row).bytes, [50 - row, 30 + row, 3], { dimNames: ['H', 'W', 'C'] }))
    expect(diagnose(swapped).flags).toBe('--as H=W,W=H,C=C')
    expect(fixed(swapped)[2]).toMatchObject({ shape: [32, 48, 3], dimNames: ['H', 'W', 'C'] })
  })

  test('a row of planar patches is no problem', () => {
    const patches = rowsOf((row) => bytes(photo(row, 'CHW', [12, 32, 32]), [4, 3 * 32 * 32]))
    expect(diagnose(patches).kinds).toEqual(['shape-missing'])
  })

  test('NaN, infinity and constant rows, but not what lies under a null', () => {
    const hidden = { ...floats([NaN, 1]), valid: Uint8Array.of(0, 1) }
    const rows = [floats([1, 2]), floats([1, NaN]), floats([7, 7]), floats([-Infinity, 0]), hidden]
    expect(diagnose(rows).findings).toMatchObject([
      { kind: 'non-finite', rows: [1, 3] },
      { kind: 'constant-rows', rows: [2] },
    ])
  })

  test.each([
    ['ImageNet', [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]],
    ['CLIP', [0.48145466, 0.4578275, 0.40821073], [0.26862954, 0.26130258, 0.27577711]],
    ['not by a well-known', [0.3, 0.3, 0.3], [0.17, 0.17, 0.17]],
  ])('normalised values: %s', (words, mean, deviation) => {
    const scale = (value: number, at: number) => (value / 255 - mean[at % 3]) / deviation[at % 3]
    const rows = rowsOf((row) => floats(photo(row, 'HWC', [32, 32, 3]).map(scale), [32, 32, 3]))
    expect(diagnose(rows).findings).toMatchObject([{ kind: 'normalised', message: expect.stringContaining(words) }])
  })
})

test.each<[string, (at: number, row: number, noise: number) => number]>([
  ['noise', (_at, _row, noise) => noise],
  ['embeddings', (at, _row, noise) => noise + 5 * random(at % 64)()],
  ['padded token ids', (at, row, noise) => (at < 300 * (row + 1) ? Math.floor(1 / (noise + 1e-4)) : 0)],
  ['attention masks', (at, row) => Number(at < 300 * (row + 1))],
  ['a fading tone', (at, row, noise) => Math.sin((at * Math.PI) / 32 + row) * Math.exp(-at / 3000) + noise / 50],
  ['daily seasons', (at, row, noise) => Math.cos((at * Math.PI) / 12) * (row + 1) + at / 1000 + noise],
])('%s: no picture and no problem', (_, value) => {
  for (const shape of [[3072], [48, 64], [32, 32, 3]]) {
    const rows = rowsOf((row) => {
      const next = random(row)
      return floats(
        Array.from({ length: 3072 }, (_, at) => value(at, row, next())),
        shape,
      )
    })
    const { layout, kinds } = diagnose(rows)
    expect(kinds).toEqual([])
    if (shape.length === 1) expect(layout).toBeNull()
  }
})

test('lists that were cut at a limit are no odd rows, though the sample held none of the shorter ones', () => {
  const tokens = (length: number, row: number) => {
    const next = random(row)
    return tensorOf(
      Int32Array.from({ length }, () => next() * 30_000),
      'int32',
      [length],
    )
  }
  const oddAmong = (lengths: number[]) => {
    const full = rowsOf((row) => tokens(128, row))
    const examination = new Examination(surveyRows(full.map((tensor, row) => ({ row, tensor }))))
    for (const [row, tensor] of [...full, ...lengths.map(tokens)].entries())
      examination.add({ ...tensor, kind: 'tensors', count: 1 }, row)
    return examination.finish().findings.flatMap(({ rows }) => rows)
  }
  expect([[20, 57, 90], [57], [20, 57, 129]].map(oddAmong)).toEqual([[], [8], [8, 9, 10]])
})

test('frames that are stacked along the channels are not one wide picture', () => {
  const stacked = (row: number) => {
    const picture = scene(row, 40, 40)
    const values = paint((y, x, channel) => picture(y, x, channel % 3), 'HWC', [40, 40, 9])
    return bytes(values, [40, 40, 9])
  }
  expect(diagnose(rowsOf(stacked))).toMatchObject({ layout: { shape: [40, 40, 9] }, kinds: [] })
})
