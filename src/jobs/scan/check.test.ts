import { copyFileSync, readFileSync } from 'node:fs'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { inFolder } from '../../../test/cli.ts'
import { using } from '../../../test/datasets.ts'
import { localHost } from '../../../test/scans.ts'
import { fixture, hasShared, shared } from '../../../test/paths.ts'
import { checkColumn } from './check.ts'
import { spreadRanges } from './sample.ts'

const INVERSE = fixture('corpus/pyarrow_inverse_permutation.arrow')

test('a sample has the rows asked for, once each, from the first to the last', () => {
  fc.assert(
    fc.property(fc.integer({ min: 2, max: 500 }), fc.integer({ min: 2, max: 600 }), (rows, wanted) => {
      const picked = spreadRanges(rows, wanted).flatMap(({ start, end }) =>
        Array.from({ length: end - start }, (_, index) => start + index),
      )
      expect([picked.length, new Set(picked).size]).toEqual([Math.min(rows, wanted), Math.min(rows, wanted)])
      expect([picked[0], picked.at(-1)]).toEqual([0, rows - 1])
    }),
  )
})

describe('the check command', () => {
  test.each([
    [INVERSE, 'inverse-permutation'],
    [fixture('../../public/samples/reshaped.parquet'), 'layout-mismatch'],
    [fixture('corpus/binary_raw_bytes.parquet'), 'shape-missing'],
  ])('its fix for %s gives a file with nothing to fix', (file, kind) => {
    const { run } = inFolder()
    const first = run('check', file, '--json')
    const { name, findings } = JSON.parse(first.stdout).columns.find((column) => column.findings[0]?.fix)
    expect([first.status, findings[0].kind]).toEqual([kind === 'shape-missing' ? 0 : 1, kind])
    expect(run('convert', file, 'fixed.arrow', '--column', name, ...findings[0].fix).status).toBe(0)
    const second = run('check', 'fixed.arrow', '--column', name, '--json')
    expect([second.status, JSON.parse(second.stdout).columns[0].findings]).toEqual([0, []])
  })

  test('says how many rows it read', () => {
    const { status, stdout } = inFolder().run('check', fixture('corpus/fixed_permuted.parquet'), '--sample', '2')
    expect(status).toBe(0)
    expect(stdout).toMatch(/Read 2 of \d+ rows and found no problem/)
  })

  test('covers every data set in a folder', () => {
    const { at, run } = inFolder()
    copyFileSync(INVERSE, at('wrong.arrow'))
    copyFileSync(fixture('corpus/variable_plain.parquet'), at('right.parquet'))
    const { status, stdout } = run('check', '.')
    expect(status).toBe(1)
    expect(stdout).toMatch(/inverse-permutation.* of wrong\.arrow[^]*right\.parquet: \d+ rows/)
  })

  test.each([
    ['bad_column_permutation.arrow', 'cannot be read'],
    ['bad_column_ragged_list.parquet', 'invalid-rows'],
  ])('fails on %s', (file, words) => {
    const { status, stdout } = inFolder().run('check', fixture(`corpus/${file}`))
    expect([status, stdout]).toEqual([1, expect.stringContaining(words)])
  })
})

describe.each([
  ['fixture', fixture('corpus'), true],
  ['shared', shared('corpus/files'), hasShared],
])('the %s corpus', (_, folder, isThere) => {
  test.skipIf(!isThere)('has no layout problem but the inverted permutation', async () => {
    const entries = JSON.parse(readFileSync(`${folder}/manifest.json`, 'utf8'))
    const alarms: string[] = []
    for (const { file, columns = [] } of entries) {
      if (columns.length === 0 || file.includes('inverse_permutation')) continue
      await using(`${folder}/${file}`, {}, async (dataset) => {
        for (const { name } of columns) {
          const { findings } = await checkColumn(dataset, name, localHost(), {})
          const wrong = findings.filter(({ kind }) => /mismatch|odd|inverse|invalid/.test(kind))
          alarms.push(...wrong.map(({ message }) => `${file} ${name}: ${message}`))
        }
      })
    }
    expect(alarms).toEqual([])
  })
})
