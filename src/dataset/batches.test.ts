import fc from 'fast-check'
import { expect, test } from 'vitest'
import { blobAt, using } from '../../test/datasets.ts'
import { openSource } from '../cli/open-source.ts'
import { npyHeader } from '../formats/arrays/npy-header.ts'
import { concatBytes } from '../formats/arrow/concat.ts'
import { planExport } from '../jobs/export/plan.ts'
import { createTasks } from '../jobs/pool/tasks.ts'
import { batchesOf, picked } from './batches.ts'
import { scalesOf } from './rows.ts'
import { rowList, rowRange } from './selection.ts'

const WIDTH = 100
/** Each row is filled with its number in the data set. */
const shard = (name, first, rows) => {
  const values = Uint8Array.from({ length: rows * WIDTH }, (_, at) => first + Math.floor(at / WIDTH))
  return blobAt(name, concatBytes([npyHeader('uint8', [rows, WIDTH]), values]))
}

test('batches hold just the selected rows, in order and within their bound', () => {
  const files = [shard('0.npy', 0, 30), shard('1.npy', 30, 0), shard('2.npy', 30, 1), shard('3.npy', 31, 49)]
  return using(files, { rowsAxis: 0 }, (dataset) =>
    fc.assert(
      fc.asyncProperty(fc.subarray([...Array(80).keys()]), fc.integer({ min: 1, max: 5000 }), async (rows, bound) => {
        const found = []
        for await (const batch of batchesOf(dataset, rowList(rows), scalesOf(['array']), {}, bound)) {
          const before = found.length
          let bytes = 0
          for (const { shard: index, start, end, picks, firstRow } of batch.pieces) {
            const { columns } = await dataset.shards[index].open({})
            bytes += (end - start) * WIDTH
            for (const [run, at] of picked(await columns[0].read(start, end, {}), picks)) {
              expect(run.bytes[0]).toBe(firstRow + at)
              for (let row = 0; row < run.count; row++) found.push(run.bytes[row * WIDTH])
            }
          }
          expect(batch.rows).toBe(found.length - before)
          expect(bytes).toBeLessThan(bound + WIDTH)
        }
        expect(found).toEqual(rows)
      }),
      { numRuns: 60 },
    ),
  )
})

test('a pool worker tells apart two shards of one name', () =>
  using([shard('x.npy', 0, 1), shard('x.npy', 1, 1)], { rowsAxis: 0 }, async (dataset) => {
    const { spec } = await planExport(dataset, { edits: [], target: 'npy' }, {})
    const { value } = await batchesOf(dataset, rowRange(0, 2), scalesOf(['array']), {}).next()
    const input = structuredClone({ job: { id: 1, spec, model: dataset.shards[0].file }, pieces: value.pieces })
    const { encoded } = await createTasks(openSource).exportBatch(input, {})
    expect([...encoded.chunks[0]]).toEqual([...Array(WIDTH).fill(0), ...Array(WIDTH).fill(1)])
  }))
