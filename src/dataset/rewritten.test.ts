import { renameSync, utimesSync, writeFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { inFolder } from '../../test/cli.ts'
import { using } from '../../test/datasets.ts'
import { openSource } from '../cli/open-source.ts'
import { npyHeader } from '../formats/arrays/npy-header.ts'
import { concatBytes } from '../formats/arrow/concat.ts'
import { shardOpener } from './open-file.ts'
import { readTensor } from './rows.ts'
import { SourcePool } from './shards/source-pool.ts'

const filled = (value: number) => concatBytes([npyHeader('uint8', [2, 4]), new Uint8Array(8).fill(value)])

test.each([
  ['rewritten in place', /has changed/],
  ['replaced', /^1$/],
])('a file that is %s never gives old and new rows together', (how, second) => {
  const { at } = inFolder()
  writeFileSync(at('x.npy'), filled(1))
  utimesSync(at('x.npy'), 1000, 1000)
  return using(at('x.npy'), { rowsAxis: 0 }, async (dataset) => {
    const valueAt = (row) => readTensor(dataset, 'array', row, {}).then(({ bytes }) => String(bytes[0]), String)
    expect(await valueAt(0)).toBe('1')
    writeFileSync(at(how === 'replaced' ? 'new.npy' : 'x.npy'), filled(2))
    if (how === 'replaced') renameSync(at('new.npy'), at('x.npy'))
    expect(await valueAt(1)).toMatch(second)

    // A pool worker opens the file for itself.
    const pool = new SourcePool(openSource)
    await expect(shardOpener(pool, 1)(structuredClone(dataset.shards[0].file), {})).rejects.toThrow(/has changed/)
    await pool.close()
  })
})
