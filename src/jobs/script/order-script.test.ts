import { expect, test } from 'vitest'
import { blobAt } from '../../../test/datasets.ts'
import { openSource } from '../../cli/open-source.ts'
import { npyHeader } from '../../formats/arrays/npy-header.ts'
import { concatBytes } from '../../formats/arrow/concat.ts'
import type { Location } from '../../formats/sources/source.ts'
import { openInput, prepare } from '../export/prepare.ts'
import { sourceOf } from '../export/source.ts'
import { code } from './literal.ts'
import { orderScript } from './order-script.ts'
import { scriptText } from './script.ts'
import { Recipes } from './steps.ts'

// The interop suite runs the scripts. These cases cover the files that a page's script names.
const array = concatBytes([npyHeader('uint8', [2, 3]), new Uint8Array(6)])
const shards = [blobAt('data/1.npy', array), blobAt('data/2.npy', array), blobAt('data/notes.txt', 'notes')]

async function scriptFor(files: Location[], toFolder = false) {
  const conversion = { edits: [{ column: 'array', recipe: { to: [1, 0] } }], target: 'arrow' as const }
  const order = { source: sourceOf(files), options: {}, conversion, output: 'out', toFolder }
  // An address is answered from memory.
  const host = {
    openSource: (location, context) => openSource(location.kind === 'url' ? shards[0] : location, context),
  }
  return orderScript(order, await prepare(await openInput(order, host, {}), order, host, {}), openSource, {})
}

test('one file is read by its name, or from its address', async () => {
  const local = await scriptFor([blobAt('a.npy', array)])
  const remote = await scriptFor([{ kind: 'url', name: 'a.npy', url: 'http://127.0.0.1/a.npy' }])
  expect(local).toContain('INPUT = "a.npy"')
  expect(local).not.toMatch(/urlopen|PIL|parquet as pq/)
  expect(remote).toContain('INPUT = "http://127.0.0.1/a.npy"')
  expect(remote).toContain('def read_downloaded')
})

test('shards are named from the folder that was picked', async () => {
  const joined = await scriptFor(shards)
  const folder = await scriptFor(shards, true)
  for (const script of [joined, folder]) expect(script).toContain('INPUT = "data"')
  expect(joined).toContain('shards=["1.npy", "2.npy"]')
  expect(folder).toContain('names=["1.npy", "2.npy", "notes.txt"]')
})

test("a script downloads the file, and not Hugging Face's page about it", () => {
  const input = 'https://huggingface.co/datasets/owner/name/blob/main/data.parquet'
  const script = scriptText({ input, output: 'out.parquet', force: false }, new Recipes(), code('[]'))
  expect(script).toContain('INPUT = "https://huggingface.co/datasets/owner/name/resolve/main/data.parquet"')
})
