import { expect, test } from 'vitest'
import { blobAt, using } from '../../../test/datasets.ts'
import { openSource } from '../../cli/open-source.ts'
import { npyHeader } from '../../formats/arrays/npy-header.ts'
import { concatBytes } from '../../formats/arrow/concat.ts'
import type { Location } from '../../formats/sources/source.ts'
import { datasetScript } from './dataset-script.ts'
import { code } from './literal.ts'
import { scriptText } from './script.ts'
import { Recipes } from './steps.ts'

// The interop suite runs the scripts. These cases cover the files that a page's script names.
const array = concatBytes([npyHeader('uint8', [2, 3]), new Uint8Array(6)])
const shards = [blobAt('data/1.npy', array), blobAt('data/2.npy', array), blobAt('data/notes.txt', 'notes')]

function scriptFor(files: Location[], input: string, folder = false) {
  const request = { edits: [{ column: 'array', recipe: { to: [1, 0] } }], target: 'arrow' as const, folder }
  return using(files, {}, (dataset) => datasetScript(dataset, request, { input, output: 'out' }, openSource, {}))
}

test('one file is read by its name, or from its address', async () => {
  const files = [blobAt('a.npy', array)]
  const [local, remote] = [await scriptFor(files, 'a.npy'), await scriptFor(files, 'http://127.0.0.1/a.npy')]
  expect(local).toContain('INPUT = "a.npy"')
  expect(local).not.toMatch(/urlopen|PIL|parquet as pq/)
  expect(remote).toContain('INPUT = "http://127.0.0.1/a.npy"')
  expect(remote).toContain('def read_downloaded')
})

test('shards are named from the folder that they were picked in', async () => {
  expect(await scriptFor(shards, 'data')).toContain('shards=["data/1.npy", "data/2.npy"]')
  const folder = await scriptFor(shards, 'data', true)
  expect(folder).toContain('INPUT = "data"')
  expect(folder).toContain('names=["1.npy", "2.npy", "notes.txt"]')
})

test("a script downloads the file, and not Hugging Face's page about it", () => {
  const input = 'https://huggingface.co/datasets/owner/name/blob/main/data.parquet'
  const script = scriptText({ input, output: 'out.parquet', force: false }, new Recipes(), code('[]'))
  expect(script).toContain('INPUT = "https://huggingface.co/datasets/owner/name/resolve/main/data.parquet"')
})
