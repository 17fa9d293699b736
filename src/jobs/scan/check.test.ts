import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { inFolder } from '../../../test/cli.ts'
import { findingsIn, scanOf } from '../../../test/scans.ts'
import { fixture, hasShared, shared } from '../../../test/paths.ts'
import { photo } from '../../../test/scenes.ts'
import { arrowFile, storedRows } from '../../../test/tensor-files.ts'
import { listLocations } from '../../cli/locations.ts'
import { isProblem } from '../../core/doctor/finding.ts'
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

  test('prints the keys that scripts read', () => {
    const { stdout, stderr } = inFolder().run('check', fixture('../../public/samples/reshaped.parquet'), '--json')
    const { columns, ...rest } = JSON.parse(stdout)
    expect(rest).toEqual({ badColumns: [] })
    expect(columns).toEqual([
      {
        name: 'image',
        layout: { shape: [96, 128, 3], dimNames: ['H', 'W', 'C'], dtype: 'uint8' },
        findings: [
          {
            kind: 'layout-mismatch',
            severity: 'problem',
            message: expect.any(String),
            rows: null,
            fix: ['--as', 'HWC'],
          },
        ],
        candidates: [],
        dataset: 'reshaped.parquet',
        rows: expect.any(Number),
        rowsRead: columns[0].rows,
      },
    ])
    expect(stderr).toMatch(/^Read (\d+) of \1 rows and found 1 problem/)
  })

  test('mends a numbered shard of another dtype with a saved recipe, and with its flags', () => {
    const { at, run } = inFolder()
    const pixels = Uint8Array.from([0, 1, 2, 3, 4, 5].flatMap((seed) => photo(seed, 'HWC', [24, 32, 3])))
    const file = (values) => arrowFile({ x: { values, shape: [24, 32, 3], names: 'HWC' } })
    mkdirSync(at('in'))
    for (const [shard, values] of [pixels, Float32Array.from(pixels, (level) => level / 255), pixels].entries())
      writeFileSync(at(`in/train-0000${shard}-of-00003.arrow`), file(values))
    const { status, stdout } = run('check', 'in', '--json', '--save-recipe', 'fix.json')
    const [problem, ...more] = JSON.parse(stdout).columns.flatMap(({ findings }) => findings.filter(isProblem))
    expect([status, problem.kind, more]).toEqual([1, 'parts-differ', []])
    for (const [out, ...flags] of [
      ['a/', '--recipe', 'fix.json'],
      ['b/', '--column', 'x', ...problem.fix],
    ]) {
      expect(run('convert', 'in', out, ...flags).status).toBe(0)
      expect(storedRows(readFileSync(at(`${out}train-00001-of-00003.arrow`)), 'x').flat()).toEqual([...pixels])
    }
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
  test.skipIf(!isThere)('has no problem but NaN and the inverted permutation', async () => {
    const entries = JSON.parse(readFileSync(`${folder}/manifest.json`, 'utf8'))
    const alarms: string[] = []
    for (const { file, columns = [] } of entries) {
      if (columns.length === 0 || file.startsWith('bad_') || file.includes('inverse_permutation')) continue
      const { datasets } = (await scanOf(await listLocations(`${folder}/${file}`))).report()
      const problems = findingsIn({ datasets }).filter((found) => isProblem(found) && found.kind !== 'non-finite')
      alarms.push(...problems.map(({ column, message }) => `${file} ${column}: ${message}`))
    }
    expect(alarms).toEqual([])
  })
})
