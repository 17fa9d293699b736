import { mkdtempSync, openAsBlob, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, describe, expect, onTestFinished, test } from 'vitest'
import { openSource } from './open-source.ts'

const folder = mkdtempSync(join(tmpdir(), 'stridescope-'))
afterAll(() => rmSync(folder, { recursive: true }))
const bytes = Uint8Array.from({ length: 200_000 }, (_, at) => at % 251)

describe.each(['path', 'blob'])('a %s', (kind) => {
  const path = join(folder, kind)
  async function open() {
    writeFileSync(path, bytes)
    const source = await openSource({ kind, name: kind, path, blob: await openAsBlob(path) }, {})
    onTestFinished(() => source.close?.())
    return source
  }

  test('gives short and long ranges, and none outside the file', async () => {
    const source = await open()
    for (const length of [0, 7, 199_995]) {
      expect(Buffer.compare(await source.read(5, length), bytes.subarray(5, 5 + length))).toBe(0)
    }
    await expect(source.read(5, 199_996)).rejects.toThrow(/truncated/)
  })

  test('says when the file changed after it was opened', async () => {
    const source = await open()
    truncateSync(path, 10)
    await expect(source.read(5, 100)).rejects.toThrow(/changed/)
  })
})

test('a missing file and a folder get plain messages', async () => {
  const open = (path) => openSource({ kind: 'path', name: 'x', path }, {})
  await expect(open(join(folder, 'none'))).rejects.toThrow(/none: no such file/)
  await expect(open(folder)).rejects.toThrow(/is a folder/)
})
