import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { blobAt, using } from '../../../test/datasets.ts'
import { npyBytes } from '../../../test/npy.ts'
import { fixture } from '../../../test/paths.ts'
import type { Entry } from '../../core/recipe/flags.ts'
import { listRows } from '../../core/recipe/ranges.ts'
import { parseCondition, partsOfRows } from '../../core/recipe/rules.ts'
import { elementsOf } from '../../core/tensor/dtype.ts'
import type { Dataset } from '../../dataset/dataset.ts'
import { readShapes, readTensor } from '../../dataset/rows.ts'
import { editsToEntries, mergeEdits, runsFromEntries } from '../export/edit-flags.ts'
import { planExport } from '../export/plan.ts'
import { describeChanges } from '../export/proof.ts'
import { parseRecipeFile, recipeFileText } from '../export/recipe-file.ts'
import type { ColumnEdit } from '../export/request.ts'
import { touchedRanges } from './apply.ts'
import { bindRules } from './bind.ts'
import { requireFiles } from './files.ts'
import { withFingerprints } from './fingerprint.ts'
import { withRecipes, withRules } from './view.ts'

const editsFromEntries = (entries: Iterable<Entry>) => mergeEdits(runsFromEntries(entries))
const edits = (query: string) => editsFromEntries(new URLSearchParams(query)) as ColumnEdit[]
const reread = (text: string) => parseRecipeFile(new TextEncoder().encode(text), 'fix.json')

/** Four rows of the numbers from `first` on, with the labels 0, 1, 1, 0. */
function withRows<T>(shape: number[], work: (dataset: Dataset) => Promise<T>, first = 0) {
  const values = Uint8Array.from({ length: 4 * shape.reduce((a, b) => a * b) }, (_, index) => first + index)
  const file = zipSync({
    'array.npy': npyBytes('|u1', [4, ...shape], values),
    'label.npy': npyBytes('|u1', [4], Uint8Array.of(0, 1, 1, 0)),
  })
  return using([blobAt('in.npz', file)], { rowsAxis: 0, rowsOf: 'array' }, work)
}

async function rowsOf(dataset: Dataset) {
  const rows = await Promise.all([0, 1, 2, 3].map((row) => readTensor(dataset, 'array', row, {})))
  return rows.map((row) => Array.from(elementsOf(row!.dtype, row!.bytes) as Uint8Array).join(' '))
}

test('a view gives rows after their rules, in order, and leaves the data set as it was', () =>
  withRows([2, 2], async (dataset) => {
    const wanted = edits('column=array&at=1,-1&flip=1&column=array&where=label=1&to=1,0&column=array&flip=0')
    const view = await withRules(dataset, wanted, {})
    expect(await rowsOf(view)).toEqual(['0 1 2 3', '5 7 4 6', '8 10 9 11', '13 12 15 14'])
    expect([...listRows(touchedRanges(view.rules[0].rules))]).toEqual([1, 2, 3])
    expect((await rowsOf(await withRecipes(dataset, wanted, {})))[1]).toBe('4 6 5 7')
    expect(await rowsOf(dataset)).toEqual(['0 1 2 3', '4 5 6 7', '8 9 10 11', '12 13 14 15'])
  }))

test('a view declares what its rules make of the column', () =>
  withRows([2, 3], async (dataset) => {
    const some = await withRules(dataset, edits('column=array&at=1&take=1=0:2'), {})
    expect(some.info.columns[0]).toMatchObject({ shape: null, uniformShape: [2, null] })
    expect((await readShapes(some, 'array', 0, 3, {})).map(String)).toEqual(['2,3', '2,2', '2,3'])
    const all = await withRules(dataset, edits('column=array&in=in.*&as=HW&to=WH&scale=2'), {})
    expect(all.info.columns[0]).toMatchObject({ dtype: 'float32', shape: [3, 2], dimNames: ['W', 'H'] })
  }))

test('a row that its rule does not fit is invalid, and its neighbours are not', () =>
  withRows([2], async (dataset) => {
    const view = await withRules(dataset, edits('column=array&at=1:3&scale=60&cast=uint8'), {})
    expect([...(await readTensor(view, 'array', 1, {}))!.bytes]).toEqual([120, 180])
    await expect(readTensor(view, 'array', 2, {})).rejects.toThrow(/Rule 1 does not fit. Cannot cast to uint8: 300/)
  }))

test.each([
  ['at=4', /row 4, but there are only 4 rows/],
  ['where=site=B', /no ordinary column "site"/],
  ['where=label=cat', /label holds numbers/],
])('%s is refused', (selector, message) =>
  withRows([2], (dataset) =>
    expect(bindRules(dataset, edits(`column=array&${selector}&flip=0`)[0], {})).rejects.toThrow(message),
  ),
)

test('a pattern that matches no file is refused, with a path that it may have meant', () => {
  const paths = ['README.md', 'data/validation-0.parquet']
  expect(() => requireFiles(edits('in=validation*'), paths)).toThrow(/such as data\/validation-0.parquet/)
  for (const pattern of ['*validation*', './data/', 'data']) requireFiles(edits(`in=${pattern}`), paths)
})

test('an export says what it changes', () =>
  withRows([2], async (dataset) => {
    const proof = async (query: string, slice: [number, null, null] = [0, null, null]) =>
      describeChanges([await planExport(dataset, { edits: edits(query), target: 'arrow', rows: { slice } }, {})])
    expect(await proof('column=array&at=0,2&flip=0', [1, null, null])).toEqual([
      '"array" changed in 1 of 3 rows; the other 2 are untouched.',
      'Left out: 1 row.',
      'Every other column is untouched.',
    ])
    expect((await proof('column=array&where=label=7&flip=0'))[0]).toMatch(/its rules pick no row/)
    expect((await proof('column=array&flip=0'))[0]).toBe('"array" changed in all 4 rows.')
    expect(await proof('')).toEqual(['No value changed.'])
    expect(await proof('', [1, null, null])).toEqual(['Left out: 1 row.', 'Every other row is untouched.'])
  }))

test('a recipe saved in version 2 gives the same result, and only for its own data', async () => {
  const text = readFileSync(fixture('recipe-v2.json'), 'utf8')
  const saved = reread(text)
  expect(saved.drop).toEqual(['label'])
  await withRows([6], async (dataset) => {
    const rows = await rowsOf(await withRecipes(dataset, saved.edits, {}))
    expect(rows).toEqual(['1 14 0 8 1 14', '2 17 4 23 2 17', '7 50 6 44 7 50', '10 68 9 62 10 68'])
    const again = await withFingerprints([dataset], [{ ...saved.edits[0], madeFor: undefined }], {})
    expect(JSON.parse(recipeFileText(again, saved.drop))).toEqual(JSON.parse(text))
  })
  const refused = (dataset: Dataset) => expect(withRules(dataset, saved.edits, {})).rejects.toThrow(/another data set/)
  await withRows([6], refused, 1)
})

test.each([
  ['column=x&take=C=2,1,0&cast=uint8', 1],
  ['column=x&take=C=0:2,2', 2],
  ['column=x&round', 2],
  ['column=x&skip-bytes=0', 2],
  ['column=x&in=a&flip=0', 2],
])('%s is saved in version %i', (query, version) => {
  expect(JSON.parse(recipeFileText(edits(query))).version).toBe(version)
})

test('edits come back from their entries and from their file, whatever the names', () => {
  const text = fc.string({ unit: fc.constantFrom('a', ' ', '"', "'", '=', '!', '<', '\\', ',', '“', '”', '\n', '*') })
  const operator = fc.constantFrom('=', '≠', '<', '≤', '>', '≥' as const)
  const rows = fc.record({
    at: fc.uniqueArray(fc.nat(12), { minLength: 1 }).map((list) => partsOfRows(list.sort((a, b) => a - b))),
    where: fc.array(fc.record({ field: text, operator, text }), { minLength: 1, maxLength: 2 }),
    in: fc.array(text, { minLength: 1, maxLength: 2 }),
  })
  const rules = fc.array(fc.record({ rows, recipe: fc.constant({ flip: ['W'] }) }), { minLength: 1, maxLength: 2 })
  const edit = fc.record({ column: text, rules, recipe: fc.constantFrom({}, { shift: [0, 5], round: true }) })
  const property = fc.property(fc.uniqueArray(edit, { selector: ({ column }) => column, maxLength: 3 }), (given) => {
    const entries: Entry[] = editsToEntries(given as ColumnEdit[])
    expect(editsFromEntries(entries)).toEqual(given)
    expect(reread(recipeFileText(given as ColumnEdit[])).edits).toEqual(given)
  })
  fc.assert(property, { seed: 1, numRuns: 200 })
})

test.each([
  ['site=B', 'site', '=', 'B'],
  [' label == "tabby cat" ', 'label', '=', 'tabby cat'],
  ['meta.step>=-3', 'meta.step', '≥', '-3'],
  ["name!='it=s'", 'name', '≠', 'it=s'],
  ['split ≤ “b”', 'split', '≤', 'b'],
])('%j is a test', (typed, field, operator, text) => expect(parseCondition(typed)).toEqual({ field, operator, text }))
