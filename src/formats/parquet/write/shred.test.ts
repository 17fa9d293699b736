import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readFields } from '../../../../test/parquet.ts'
import { fixture } from '../../../../test/paths.ts'
import { openIpc } from '../../ipc/open.ts'
import { memorySource } from '../../sources/source.ts'
import { Encoding } from '../format.ts'
import { decodeRuns } from '../read/levels.ts'
import { planSchema } from './schema.ts'
import { shred } from './shred.ts'

function expanded(bytes, max, entries) {
  const { levels, counts } = decodeRuns(bytes, Encoding.rle, max, entries)
  return Array.from(counts).flatMap((count, run) => Array(count).fill(levels[run]))
}

const joined = (pages, leaf) => ({
  repetitions: pages.flatMap((page) => expanded(page.repetitions, leaf.repetition, page.entries)),
  definitions: pages.flatMap((page) => expanded(page.definitions, leaf.defined, page.entries)),
  slots: pages.flatMap(({ present }) =>
    present.flatMap((start, at) => (at % 2 ? [] : Array.from({ length: present[at + 1] }, (_, n) => start + n))),
  ),
})

test('pages that end within rows hold the levels and values of one whole page', async () => {
  const table = await openIpc(memorySource(readFileSync(fixture('parquet/expected.arrow'))), {})
  const fields = await readFields(table, 0, table.rows)
  const lists = planSchema(table.schema).columns.filter(({ nodes }) => nodes.at(-1).repetition > 0)
  expect(lists.length).toBeGreaterThan(3)
  fc.assert(
    fc.property(fc.constantFrom(...lists), fc.integer({ min: 1, max: 30 }), ({ nodes, route }, entries) => {
      let array = { children: fields }
      const steps = nodes.map((node, depth) => ({ node, array: (array = array.children[route[depth]]) }))
      const pages = shred(steps, 0, table.rows, entries)
      expect(joined(pages, nodes.at(-1))).toEqual(joined(shred(steps, 0, table.rows), nodes.at(-1)))
      for (const page of pages) expect(page.entries).toBeLessThan(3 * entries)
    }),
  )
})
