import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { blobAt, sha256, using } from '../../../test/datasets.ts'
import { fixture, hasShared, shared } from '../../../test/paths.ts'
import { inspect } from './inspect.ts'

const manifestOf = (folder: string) => JSON.parse(readFileSync(`${folder}/manifest.json`, 'utf8'))
const byName = (columns) => columns.toSorted((a, b) => (a.name < b.name ? -1 : 1))
const containing = (term: string) => new RegExp(term, 'i')

// CORPUS=folder checks another seed of the corpus.
const corpora = process.env.CORPUS
  ? [process.env.CORPUS]
  : [fixture('corpus'), ...(hasShared ? [shared('corpus/files'), shared('corpus/static')] : [])]

describe.each(corpora)('%s', (folder) => {
  test.each(manifestOf(folder))('$file matches the manifest, without its name', async (entry) => {
    const nameless = [blobAt('file', readFileSync(`${folder}/${entry.file}`))]
    const inspecting = using(nameless, {}, (dataset) => inspect(dataset, { sha256 }, {}))
    if (entry.error) return expect(inspecting).rejects.toThrow(containing(entry.error))

    const { rows, columns, badColumns } = await inspecting
    expect(badColumns).toEqual(
      (entry.badColumns ?? []).map(({ name, error }) => ({ name, error: expect.stringMatching(containing(error)) })),
    )
    expect(rows).toBe(entry.rows)
    expect(byName(columns).map(({ shape: _shape, ...column }) => column)).toEqual(byName(entry.columns))
    for (const { shape, rows } of columns.filter((column) => column.shape)) {
      for (const row of rows.filter(Boolean)) expect(row.shape).toEqual(shape)
    }
  })
})

describe.skipIf(!hasShared)('public test files', () => {
  test.each(hasShared ? manifestOf(shared('public-files')) : [])('$file has its rows and fields', async (entry) => {
    const inspection = await using(shared(`public-files/${entry.file}`), {}, (dataset) =>
      inspect(dataset, { head: 3 }, {}),
    )
    expect(inspection).toMatchObject({ rows: entry.rows, fields: entry.fields, badColumns: [] })
    expect(inspection.head).toHaveLength(Math.min(3, entry.rows))
    expect(JSON.stringify(inspection.head)).not.toContain('cannot be read')
  })
})

test('the JSON has the documented keys and no others', async () => {
  const file = fixture('corpus/fixed_dim_names.arrow')
  const inspection = await using(file, {}, (dataset) => inspect(dataset, { head: 2 }, {}))
  expect(Object.keys(inspection)).toEqual(['format', 'rows', 'fields', 'columns', 'badColumns', 'head'])
  const [column] = inspection.columns
  expect(Object.keys(column)).toEqual(['name', 'encoding', 'dtype', 'shape', 'dimNames', 'permutation'])
  expect(inspection.head[1]).toMatchObject({ id: '1', [column.name]: `${column.dtype} ${column.shape.join(' × ')}` })
})
