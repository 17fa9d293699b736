// Damaged copies of the fixtures must open, check and export, or be refused with a UserError: no other exception, no hang, no huge
// allocation. `npm run test:mutation` tries many more; SEED and MUTATIONS choose which and how many for each file.
import { readdirSync, readFileSync } from 'node:fs'
import fc from 'fast-check'
import { unzipSync, zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { UserError } from '../src/core/errors.ts'
import type { Context } from '../src/formats/context.ts'
import { decodeImage } from '../src/formats/images/index.ts'
import { memorySource } from '../src/formats/sources/source.ts'
import { inspect } from '../src/jobs/inspect/inspect.ts'
import { planExport } from '../src/jobs/export/plan.ts'
import type { ExportRequest } from '../src/jobs/export/request.ts'
import { writeExport } from '../src/jobs/export/write.ts'
import { scanCollection } from '../src/jobs/scan/scan.ts'
import { openCollection } from '../src/dataset/collection.ts'
import { openMember } from '../src/dataset/open.ts'
import { blobAt } from './datasets.ts'
import { fixture } from './paths.ts'

const MUTATIONS = Number(process.env.MUTATIONS ?? (import.meta.env.MODE === 'long' ? 1000 : 8))
const HANG_MS = 30_000
const HUGE_BYTES = 2 ** 29

const EDGES = [0, 1, 0x7f, 0x80, 0xff, 0xffff, 2 ** 24, 2 ** 30, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 1]
/** Where headers, shapes and tensor metadata begin. */
const LANDMARKS =
  /\xff{4}|\x15[\0\x04\x06]\x15|ARROW:|shape|permutation|dtype|descr|PK[\x01\x03\x05]|IHDR|\xff[\xc0-\xc4\xda]/g // oxlint-disable-line no-control-regex

const edit = fc.record({
  aim: fc.constantFrom('head', 'tail', 'landmark', 'landmark', 'anywhere'),
  kind: fc.constantFrom('bit', 'bit', 'byte', 'byte', 'digit', 'word', 'word', 'big-endian word', 'varint', 'cut'),
  place: fc.noBias(fc.nat()),
  value: fc.noBias(fc.nat()),
})
type Edit = typeof edit extends fc.Arbitrary<infer T> ? T : never

function mutate(original: Buffer, landmarks: number[], edits: Edit[]) {
  let bytes = Buffer.from(original)
  for (const { aim, kind, place, value } of edits) {
    const landmark = landmarks[(place >>> 8) % landmarks.length] ?? 0
    const aimed = {
      head: place % 256,
      tail: bytes.length - 1 - (place % 1024),
      landmark: landmark + (place % 64),
      anywhere: place,
    }
    const at = Math.abs(aimed[aim]) % bytes.length || 0
    const word = Buffer.alloc(4)
    word.writeUInt32LE(EDGES[value % EDGES.length])
    if (kind === 'bit') bytes[at] ^= 1 << (value % 8)
    if (kind === 'byte') bytes[at] = value
    if (kind === 'digit') bytes.write('0123456789-e'[value % 12], at)
    if (kind === 'word') word.copy(bytes, at - (at % 4))
    if (kind === 'big-endian word') word.reverse().copy(bytes, at)
    if (kind === 'varint') Buffer.of(0xfe, 0xff, 0xff, 0xff, value % 16).copy(bytes, at)
    if (kind === 'cut') bytes = bytes.subarray(0, at + 1)
  }
  return new Uint8Array(bytes)
}

async function readContainer(bytes: Uint8Array, context: Context) {
  const host = { openSource: async () => memorySource(bytes) }
  const { members } = await openCollection([blobAt('damaged', '')], host, context)
  const dataset = await openMember(members[0], {}, host, context)
  const checkOf = (column: string) => async () =>
    (await scanCollection({ members, options: {}, depth: 'overview', columns: [column] }, host, context)).report()
  const exportOf = (request: ExportRequest) => async () =>
    writeExport(dataset, await planExport(dataset, request, context), async () => {}, undefined, context)
  const jobs = [
    () => inspect(dataset, { head: 20, sha256: () => '' }, context),
    exportOf({ target: 'parquet', edits: [] }),
    exportOf({ target: 'arrow', edits: [] }),
    ...dataset.info.columns.flatMap(({ name }) => [
      checkOf(name),
      exportOf({ target: 'arrows', edits: [{ column: name, recipe: { flip: [0] }, type: 'variable' }] }),
    ]),
  ]
  // One job's refusal must not hide another's crash.
  for (const job of jobs) {
    await job().catch((error) => {
      if (!(error instanceof UserError)) throw error
    })
  }
  await dataset.close()
}

async function readPicture(bytes: Uint8Array) {
  await decodeImage(bytes)
  await decodeImage(bytes, 'RGBA')
}

async function faultOf(read: (context: Context) => Promise<unknown>) {
  const before = process.memoryUsage().arrayBuffers
  try {
    await read({ signal: AbortSignal.timeout(HANG_MS) })
  } catch (error) {
    if (!(error instanceof UserError)) return error instanceof Error ? error.stack : String(error)
  }
  const grown = process.memoryUsage().arrayBuffers - before
  return grown > HUGE_BYTES ? `allocated ${grown} bytes` : null
}

const IMAGE = /\.(png|jpg|tif|webp)$/
const CONTAINER = /\.(parquet|arrows?|feather|np[yz]|safetensors|pt)$/
const names = readdirSync(fixture('.'), { recursive: true, encoding: 'utf8' })

test.each(names.filter((name) => IMAGE.test(name) || CONTAINER.test(name)).sort())(
  'damaged copies of %s',
  async (name) => {
    const original = readFileSync(fixture(name))
    const landmarks = Array.from(original.toString('latin1').matchAll(LANDMARKS), (match) => match.index)
    const read = IMAGE.test(name) ? readPicture : readContainer
    const seed = original.reduce((hash, byte) => (hash * 31 + byte) | 0, fc.readConfigureGlobal().seed!)
    const property = fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 3 }), async (edits) => {
      expect(await faultOf((context) => read(mutate(original, landmarks, edits), context))).toBeNull()
    })
    await fc.assert(property, { numRuns: MUTATIONS, seed, endOnFailure: true })
  },
  MUTATIONS * HANG_MS,
)

// In the files above, a change to the pickle gets no further than its checksum.
test.each(['checkpoint', 'views', 'protocol5'])(
  'damaged pickles in torch/%s.pt',
  async (name) => {
    const members = unzipSync(readFileSync(fixture(`torch/${name}.pt`)))
    const original = Buffer.from(members[`${name}/data.pkl`])
    // A tensor's offset, shape and strides follow the reference to its storage.
    const landmarks = Array.from(original.toString('latin1').matchAll(/Q[KM]/g), (match) => match.index)
    const property = fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 2 }), async (edits) => {
      const bytes = zipSync({ ...members, [`${name}/data.pkl`]: mutate(original, landmarks, edits) }, { level: 0 })
      expect(await faultOf((context) => readContainer(bytes, context))).toBeNull()
    })
    await fc.assert(property, { numRuns: 2 * MUTATIONS, endOnFailure: true })
  },
  MUTATIONS * HANG_MS,
)
