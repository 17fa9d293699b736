import { describe, expect, test } from 'vitest'
import { using } from '../../../test/datasets.ts'
import { fixture } from '../../../test/paths.ts'
import { planRecipe } from '../../core/recipe/plan.ts'
import { DEFAULT_LOOK } from '../../core/render/look.ts'
import { renderPicture } from '../../core/render/picture.ts'
import { exactReader } from '../../core/tensor/dtype.ts'
import { elementCount, tensorAt } from '../../core/tensor/tensor.ts'
import { findColumn, readRuns, readShapes, readTensor } from '../../dataset/rows.ts'
import { uniqueNames } from './find-columns.ts'
import { pickledIntegers } from './ray.ts'

/** Each row as "shape: values", with "_" for a null element; null; or its error. */
function rowsOf(runs) {
  return runs.flatMap((run) =>
    Array.from({ length: run.count }, (_, index) => {
      if (run.kind !== 'tensors') return run.error ?? null
      const { dtype, bytes, valid, shape, padded } = tensorAt(run, index)
      const at = exactReader(dtype, bytes)
      const values = Array.from({ length: elementCount(shape) }, (_, element) =>
        valid?.[element] === 0 ? '_' : at(element),
      )
      return `${shape.join('x')}${padded ? ' padded' : ''}: ${values.join(' ')}`.trim()
    }),
  )
}

const error = (pattern: RegExp) => expect.stringMatching(pattern)

const AWKWARD = {
  holes: ['arrow.fixed_shape_tensor', null, '2: 1 _', '2: 3 4'],
  flags: ['list', '3: 1 _ 0', '0:', null],
  gaps: ['nested_list', '3x2: 1 2 _ _ 5 _', '1x0:', error(/ragged/)],
  regrouped: [error(/Array2D/), '2x2: 1 2 3 4', error(/ragged/), error(/1 × 4.*declares 2 × 2/)],
  uniform: ['arrow.variable_shape_tensor', '1x2: 1 2', error(/declares 1 × \?/), error(/negative/)],
  frames: ['arrow.fixed_shape_tensor', '2x1x2: 1 2 3 4', '2x1x2: _ _ 5 6', '0x1x2:'],
  crops: ['arrow.variable_shape_tensor', '2x2x2 padded: 1 2 _ _ 3 _ 4 _', null, error(/^Frame 1: .*shape/)],
  hf_frames: [error(/Array2D/), '2x1x2: 1 2 _ _', null, null],
  clips: ['huggingface_image', null, '2x1x2: _ _ 1 2', '0x0x0:'],
  png: ['image_bytes', null, '1x2: 300 301', error(/PNG/)],
  like_jpeg: ['raw_bytes', '4: 255 216 255 1', '0:', null],
  resaved: ['huggingface_image', '1x1x3: 0 1 2', null, null],
  paths: ['huggingface_image', error(/only the path "cats\/1.png"/), null, null],
  'audio.bytes': ['raw_bytes', '4: 82 73 70 70', null, null],
  cells: ['npy_bytes', '3x2: 0 3 1 4 2 5', '1: 258', error(/truncated/)],
  resized: ['list', '2: 1 2', '2: 1 2', '2: 1 2'],
  resized_shape: ['list', '2: 480 640', '2: 480 640', '2: 480 640'],
  flat: ['list_with_shape_column', null, '2x1: 1 2', error(/needs 2 elements, but the row has 3/)],
}

describe.each(['awkward.arrow', 'awkward.parquet'])('%s', (name) => {
  const withFile = (work) => using(fixture(`encodings/${name}`), {}, work)

  test('lists of strings and of bytes, and shape columns, are not tensors', () =>
    withFile(({ info }) => {
      expect(info.columns.map((column) => column.name)).toEqual(Object.keys(AWKWARD))
      expect(info.badColumns).toEqual([])
    }))

  test.each(Object.entries(AWKWARD))('%s reads alike together and row by row', (column, [encoding, ...rows]) =>
    withFile(async (dataset) => {
      expect(findColumn(dataset.info, column).encoding).toEqual(encoding)
      expect(rowsOf(await readRuns(dataset, column, 0, 3, {}))).toEqual(rows)
      const singly = await Promise.all([0, 1, 2].map((row) => readRuns(dataset, column, row, row + 1, {})))
      expect(rowsOf(singly.flat())).toEqual(rows)
    }),
  )

  test('frames put a dimension in front of the names and the permutation', () =>
    withFile(async (dataset) => {
      const layout = { dimNames: ['T', 'H', 'W'], permutation: [0, 2, 1] }
      expect(findColumn(dataset.info, 'frames')).toMatchObject({
        ...layout,
        shape: null,
        uniformShape: [null, 1, 2],
        frameDims: 1,
      })
      for (const row of [0, 1]) expect(await readTensor(dataset, 'frames', row, {})).toMatchObject(layout)
    }))

  test('the dtype of file cells is that of the first that is not null', () =>
    withFile(({ info }) => expect(findColumn(info, 'png').dtype).toBe('uint16')))

  test('an invalid row names its column and number', () =>
    withFile((dataset) =>
      expect(readTensor(dataset, 'regrouped', -2, {})).rejects.toThrow(/Row 1 of "regrouped".*ragged/),
    ))

  test('shapes come without the values', () =>
    withFile(async (dataset) => expect(await readShapes(dataset, 'uniform', 0, 3, {})).toEqual([[1, 2], [2, 1], null])))

  test('neighbours of one shape are one run', () =>
    withFile(async (dataset) => expect(await readRuns(dataset, 'resized', 0, 3, {})).toMatchObject([{ count: 3 }])))
})

test('invalid columns are refused one by one, and columns that share a name can each be read', () =>
  using(fixture('encodings/refused.arrow'), {}, async (dataset) => {
    expect(dataset.info.badColumns).toEqual([
      { name: 'pickle', error: error(/never run/) },
      { name: 'deep', error: error(/40 dimensions/) },
      { name: 'huge', error: error(/above the limit/) },
    ])
    expect(rowsOf(await readRuns(dataset, 'x', 0, 1, {}))).toEqual(['1: 1'])
    expect(rowsOf(await readRuns(dataset, 'x (2)', 0, 1, {}))).toEqual(['1: 2'])
  }))

test('made-up names avoid real ones', () => {
  expect(uniqueNames(['x', 'x', 'x (2)', 'x'])).toEqual(['x', 'x (3)', 'x (2)', 'x (4)'])
})

test("a pickled shape's integers have each width", () => {
  // pickle.dumps((3, 300, 70000, 1), 5)
  const pickle = Buffer.from('8005951000000000000000284b034d2c014a701101004b0174942e', 'hex')
  expect(pickledIntegers(pickle)).toEqual([3, 300, 70000, 1])
  expect(() => pickledIntegers(pickle.subarray(0, -1))).toThrow(/pickle/)
})

test.each([
  ['images.parquet', 'spark', 'spark_image', '1x2x3: 0 1 2 3 4 5', null, error(/could not decode/)],
  ['images.parquet', 'spark.data', 'raw_bytes', '6: 0 1 2 3 4 5', null, '0:'],
  ['images.parquet', 'lance', 'lance.arrow.fixed_shape_image_tensor', '2x1x1: 1 2', '2x1x1: 3 4', '2x1x1: 5 6'],
  ['images.parquet', 'encoded', 'lance.arrow.encoded_image', error(/not a picture/), '1x2: 0 1', null],
  ['images.parquet', 'steps.action', 'list', '2x2: 1 2 3 4', null, '2x1: _ 5'],
  [
    'pixels.arrow',
    'pixel',
    'pixel_columns',
    '16: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15',
    '16: 100 101 102 _ 104 105 106 107 108 109 110 111 112 113 114 115',
  ],
])('%s has the column %s', (file, name, encoding, ...rows) =>
  using(fixture(`encodings/${file}`), {}, async (dataset) => {
    expect(findColumn(dataset.info, name).encoding).toBe(encoding)
    expect(rowsOf(await readRuns(dataset, name, 0, dataset.info.rows, {}))).toEqual(rows)
  }),
)

test("Spark's pictures are drawn with blue first, until an edit turns the channels", () =>
  using(fixture('encodings/images.parquet'), {}, async (dataset) => {
    const tensor = await readTensor(dataset, 'spark', 0, {})
    const look = { ...DEFAULT_LOOK, range: 'fixed', fixed: [0, 255] }
    for (const recipe of [{}, { to: ['C', 'H', 'W'] }, { flip: ['C'] }, { take: [{ dim: 'C', indices: [2, 1, 0] }] }])
      expect([...renderPicture(tensor, planRecipe(tensor, recipe), look).rgba]).toEqual([2, 1, 0, 255, 5, 4, 3, 255])
  }))
