import { once } from 'node:events'
import { createServer } from 'node:http'
import fc from 'fast-check'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { downloadUrl, urlLocation } from './address.ts'
import { httpSource } from './http.ts'

const MiB = 2 ** 20
const file = Buffer.from(Uint32Array.from({ length: 2 * MiB }, (_, at) => Math.imul(at, 0x9e3779b1)).buffer)

function sendRange(request, response, { bytes = file, headers = {}, hidden = false, most = Infinity } = {}) {
  const [, first, last] = /bytes=(\d+)-(\d*)/.exec(request.headers.range)
  if (+first >= bytes.length) return response.writeHead(416).end()
  const body = bytes.subarray(+first, Math.min(last ? +last + 1 : Infinity, +first + most))
  const range = hidden ? {} : { 'content-range': `bytes ${first}-${+first + body.length - 1}/${bytes.length}` }
  response.writeHead(206, { 'content-length': body.length, ...range, ...headers }).end(body)
}

/** `answer` also gets the request's number, from 1. */
async function serve(answer = (request, response) => sendRange(request, response)) {
  const requests = []
  const server = createServer((request, response) => answer(request, response, requests.push(request)))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  return { url: `http://127.0.0.1:${server.address().port}/data.parquet`, requests }
}

async function expectRead(source, offset, length, context) {
  expect(Buffer.compare(await source.read(offset, length, context), file.subarray(offset, offset + length))).toBe(0)
}

afterEach(() => vi.unstubAllGlobals())

test('reads any ranges, together and in turn', async () => {
  const { url } = await serve()
  const range = fc.tuple(fc.integer({ min: 0, max: 128 }), fc.nat(70_000), fc.nat(400_000))
  const rounds = fc.array(fc.array(range, { maxLength: 8 }), { maxLength: 4 })
  const property = fc.asyncProperty(rounds, async (all) => {
    const source = await httpSource(url, {})
    for (const round of all) {
      const offsets = round.map(([block, within]) => Math.min(file.length, block * 2 ** 16 + within))
      await Promise.all(offsets.map((at, index) => expectRead(source, at, Math.min(round[index][2], file.length - at))))
    }
  })
  await fc.assert(property, { numRuns: 15 })
})

test('a header and a footer take two requests; neighbours share one; a repeat takes none', async () => {
  const { url, requests } = await serve()
  const source = await httpSource(url, {})
  await expectRead(source, 0, 8)
  await expectRead(source, file.length - 8, 8)
  await expectRead(source, file.length - 50_000, 49_992)
  expect(requests).toHaveLength(2)
  const neighbours = () =>
    Promise.all([3, 0, 1, 2].map((index) => expectRead(source, 4 * MiB + index * 20_000, 10_000)))
  await neighbours()
  await neighbours()
  expect(requests).toHaveLength(3)
})

test('reads ahead of small steps through the file', async () => {
  const { url, requests } = await serve()
  const source = await httpSource(url, {})
  for (let at = 0; at < file.length; at += 2 ** 14) await expectRead(source, at, 100)
  expect(requests.length).toBeLessThan(10)
})

test("one reader's cancellation leaves another's read of the same range alone", async () => {
  const { url, requests } = await serve()
  const source = await httpSource(url, {})
  const controller = new AbortController()
  const [cancelled, kept] = [source.read(MiB, MiB, { signal: controller.signal }), expectRead(source, MiB, MiB)]
  controller.abort()
  await expect(cancelled).rejects.toMatchObject({ name: 'AbortError' })
  await kept
  expect(requests).toHaveLength(2)
})

test('a download that nobody wants is ended, and can be made again', async () => {
  const controller = new AbortController()
  const closings = []
  const { url } = await serve((request, response, number) => {
    if (number !== 2) return sendRange(request, response)
    closings.push(once(response, 'close'))
    controller.abort()
  })
  const source = await httpSource(url, {})
  await expect(source.read(MiB, 9, { signal: controller.signal })).rejects.toMatchObject({ name: 'AbortError' })
  expect(await Promise.all(closings)).toHaveLength(1)
  await expectRead(source, MiB, 9)
})

test('gets past a failing server, a dropped connection and a broken download', async () => {
  const { url } = await serve((request, response, number) => {
    if (number === 1) return response.writeHead(503).end()
    if (number === 3) return response.destroy()
    if (number !== 4) return sendRange(request, response)
    response.writeHead(206, { 'content-length': MiB }).write(file.subarray(MiB, MiB + 999), () => response.destroy())
  })
  await expectRead(await httpSource(url, {}), MiB, MiB)
})

test.each([
  ['hides Content-Range', { hidden: true }],
  ['sends short ranges', { most: 100_000 }],
])('reads from a server that %s', async (_, options) => {
  const { url } = await serve((request, response) => sendRange(request, response, options))
  const source = await httpSource(url, {})
  expect(source.length).toBe(file.length)
  await expectRead(source, 5, MiB)
})

test('follows a redirect once, and again when its target expires', async () => {
  let ticket = '/first'
  const { url, requests } = await serve((request, response) => {
    if (request.url === ticket) return sendRange(request, response)
    response.writeHead(request.url === '/data.parquet' ? 302 : 403, { location: ticket }).end()
  })
  const source = await httpSource(url, {})
  await expectRead(source, MiB, 9)
  ticket = '/second'
  await expectRead(source, 3 * MiB, 9)
  expect(requests.map((request) => request.url).join(' ')).toBe(
    '/data.parquet /first /first /first /data.parquet /second',
  )
})

test.each([
  [401, {}, /login.*401/],
  [403, {}, /forbids.*403/],
  [404, {}, /not found.*404/],
  [500, {}, /failing.*500/],
  [200, {}, /does not support range requests/],
  [200, { 'content-type': 'text/html' }, /HTML page/],
])('says what an answer of %d %o means', async (status, headers, message) => {
  const { url } = await serve((_, response) => response.writeHead(status, headers).end('Some text'))
  await expect(httpSource(url, {})).rejects.toThrow(message)
})

test.each([
  ['ETag', { headers: { etag: '"a"' } }, { headers: { etag: '"b"' } }],
  [
    'date',
    { hidden: true, headers: { 'last-modified': 'Mon' } },
    { hidden: true, headers: { 'last-modified': 'Tue' } },
  ],
  ['length', {}, { bytes: file.subarray(1) }],
  ['end', {}, { bytes: file.subarray(0, 9) }],
])('notices a change of the file by its %s', async (_, before, after) => {
  let options = before
  const { url } = await serve((request, response) => sendRange(request, response, options))
  const source = await httpSource(url, {})
  options = after
  await expect(source.read(MiB, 9)).rejects.toThrow(/changed/)
})

test('an empty file has no bytes', async () => {
  const { url } = await serve((request, response) => sendRange(request, response, { bytes: Buffer.alloc(0) }))
  expect((await httpSource(url, {})).length).toBe(0)
})

test('tells a CORS refusal from a server that does not answer', async () => {
  const { url } = await serve((_, response) => response.destroy())
  await expect(httpSource(url, {})).rejects.toThrow(/Cannot reach 127.0.0.1/)
  vi.stubGlobal('fetch', async (_, { mode }) =>
    mode === 'no-cors' ? { type: 'opaque' } : Promise.reject(new TypeError()),
  )
  await expect(httpSource(url, {})).rejects.toThrow(/CORS/)
})

test.each([
  ['huggingface.co/datasets/a/b/blob/main/blob/x.parquet', 'huggingface.co/datasets/a/b/resolve/main/blob/x.parquet'],
  ['huggingface.co/datasets/a/blob/blob/main/x', 'huggingface.co/datasets/a/blob/resolve/main/x'],
  ['hf.co/gpt2/blob/main/x?download=true', 'huggingface.co/gpt2/resolve/main/x'],
  ['github.com/a/b/blob/main/c/x.npy?raw=true', 'raw.githubusercontent.com/a/b/main/c/x.npy'],
  ['huggingface.co/datasets/a/b/resolve/main/blob/x', 'huggingface.co/datasets/a/b/resolve/main/blob/x'],
  ['example.org/a/b/blob/main/x', 'example.org/a/b/blob/main/x'],
])('%s is downloaded from %s', (address, expected) => {
  expect(downloadUrl(`https://${address}`).href).toBe(`https://${expected}`)
})

test('an address is named by its file', () => {
  expect(urlLocation('https://example.org/a/caf%C3%A9%20a+b%.npy?x=1').name).toBe('café a+b%.npy')
  expect(() => urlLocation('file:///x.npy')).toThrow(/not a web address/)
})
