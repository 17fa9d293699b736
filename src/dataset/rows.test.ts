import { expect, test } from 'vitest'
import { blobAt, using } from '../../test/datasets.ts'
import { fixture } from '../../test/paths.ts'
import { npyHeader } from '../formats/arrays/npy-header.ts'
import { concatBytes } from '../formats/arrow/concat.ts'
import { likeliestPicture } from './likeliest.ts'
import { findColumn, resolveRow, scanRuns } from './rows.ts'

const info = (...names: string[]) => ({
  columns: names.map((name) => ({ name })),
  badColumns: [{ name: 'broken', error: 'The shape is wrong' }],
  fields: [{ name: 'label', type: 'int64' }],
})

test('a column is found by name, or as the only one', () => {
  expect(findColumn(info('image')).name).toBe('image')
  expect(findColumn(info('image', 'mask'), 'mask').name).toBe('mask')
})

test.each([
  [undefined, /--column: "image", "mask"/],
  ['imgae', /Did you mean "image"/],
  ['velocity', /columns are "image", "mask"/],
  ['label', /int64, not a tensor/],
  ['broken', /The shape is wrong/],
])('asking for %s says why not', (name, message) => {
  expect(() => findColumn(info('image', 'mask'), name)).toThrow(message)
})

test('rows count from either end', () => {
  expect([0, 3, -1, -4].map((row) => resolveRow({ rows: 4 }, row))).toEqual([0, 3, 3, 0])
  for (const row of [4, -5]) expect(() => resolveRow({ rows: 4 }, row)).toThrow(/out of range.*4 rows/)
})

test('a scan covers its range in bounded batches, and can be cancelled', () => {
  const file = concatBytes([npyHeader('uint8', [40, 2 ** 20]), new Uint8Array(40 * 2 ** 20)])
  return using([blobAt('x', file)], { rowsAxis: 0 }, async (dataset) => {
    let next = 3
    for await (const { firstRow, runs } of scanRuns(dataset, 'array', {}, { start: 3, end: 39 })) {
      expect(firstRow).toBe(next)
      expect(runs[0].bytes.length).toBeLessThanOrEqual(2 ** 24)
      next += runs[0].count
    }
    expect(next).toBe(39)
    await expect(scanRuns(dataset, 'array', { signal: AbortSignal.abort() }).next()).rejects.toThrow(/abort/)
  })
})

test.each([
  ['hf_lists.parquet', 'brisk_frame_uint8'],
  ['safetensors_dtypes.safetensors', 'dusk_patch_uint8'],
  ['hf_save_to_disk', 'brisk_scan_uint8'],
])('the colour picture of %s is shown first', (file, name) =>
  using(fixture(`corpus/${file}`), {}, async (dataset) =>
    expect((await likeliestPicture(dataset, {})).name).toBe(name),
  ),
)
