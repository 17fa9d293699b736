import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { request } from 'node:http'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { text } from 'node:stream/consumers'
import { afterAll, expect, onTestFinished, test } from 'vitest'
import { CONTENT_POLICY } from '../../core/site/content-policy.ts'
import { httpSource } from '../../formats/sources/http.ts'
import { startServer } from './server.ts'
import { shareOf } from './share.ts'

const root = mkdtempSync(join(tmpdir(), 'stridescope-'))
afterAll(() => rmSync(root, { recursive: true }))

const ODD_NAME = 'café 100% #1?&+.npy'
const SNAPSHOT = '.cache/datasets--a--b/snapshots/abc'
const at = (name) => join(root, name)

function put(name, write = (path) => writeFileSync(path, `contents of ${name}`)) {
  mkdirSync(dirname(at(name)), { recursive: true })
  write(at(name))
}
const link = (name, target) => put(name, (path) => symlinkSync(target, path))

for (const name of ['site/index.html', 'site/assets/app.js', 'site/cli/main.js', 'private.txt', 'set-old/private.txt'])
  put(name)
for (const name of ['a.npy', `deep/${ODD_NAME}`, '.hidden', 'page.html']) put(`set/${name}`)
link('set/inside.npy', 'a.npy')
link('set/outside.npy', '../private.txt')
link('set/sibling.npy', '../set-old/private.txt')
link('set/up', '..')
put('.cache/datasets--a--b/blobs/123')
link(`${SNAPSHOT}/data/train.parquet`, '../../../blobs/123')
link(`${SNAPSHOT}/outside.parquet`, at('private.txt'))
const SHARED = `blobs/ab/${'ab'.repeat(32)}`
for (const cache of ['.cache', 'unmarked']) {
  for (const name of [SHARED, `${SHARED}.refs`]) put(`${cache}/${name}`)
  link(`${cache}/datasets--a--b/blobs/456`, `../../${SHARED}`)
  link(`${cache}/datasets--a--b/snapshots/abc/shared.parquet`, '../../blobs/456')
}
put('.cache/blobs/.huggingface-shared-blobs')
link(`${SNAPSHOT}/refs.parquet`, at(`.cache/${SHARED}.refs`))

async function start(target, wantedPort = 0, allowHost = []) {
  const server = await startServer(at('site'), target ? await shareOf(target) : null, { port: wantedPort, allowHost })
  onTestFinished(() => server.close().closeAllConnections())
  const { address, port } = server.address()
  /** Unlike `fetch`, sends the path and the Host as they are. */
  const get = (path, headers = {}, method = 'GET') =>
    new Promise((resolve, reject) => {
      const answered = (response) =>
        void text(response).then(
          (body) => resolve({ status: response.statusCode, headers: response.headers, body }),
          reject,
        )
      request({ host: address, port, path, headers, method }, answered).on('error', reject).end()
    })
  /** What the page is told to open when the bare address is visited. */
  const opened = async (key) => {
    const { url } = await fetch(`http://${address}:${port}/`)
    return new URL(new URL(url).searchParams.get(key), url).href
  }
  return { address, port, get, opened }
}

async function readAll(url) {
  const source = await httpSource(url, {})
  return Buffer.from(await source.read(0, source.length)).toString()
}

test('serves the site on the loopback address, with its content policy', async () => {
  const { address, get } = await start()
  expect(address).toBe('127.0.0.1')
  expect(await get('/')).toMatchObject({
    body: 'contents of site/index.html',
    headers: { 'content-security-policy': CONTENT_POLICY },
  })
  expect((await get('/assets/app.js')).headers['content-type']).toMatch(/javascript/)
  expect((await get('/cli/main.js')).status).toBe(404)
  expect((await get('/%')).status).toBe(400)
  expect((await get('/', {}, 'PUT')).status).toBe(405)
})

test('leads to the named file, and serves it by range', async () => {
  const { get, opened } = await start(at(`set/deep/${ODD_NAME}`))
  const url = await opened('url')
  expect(await readAll(url)).toBe(`contents of set/deep/${ODD_NAME}`)
  expect(await get(new URL(url).pathname, { range: 'bytes=9-10' })).toMatchObject({ status: 206, body: 'of' })
  for (const path of ['/data/', '/data/a.npy', '/data/../a.npy']) expect((await get(path)).status).toBe(404)
})

test('lists a folder, and serves what it lists', async () => {
  const url = await (await start(at('set'))).opened('folder')
  const { name, files } = await (await fetch(url)).json()
  expect(name).toBe('set')
  expect(files.map((file) => file.name)).toEqual(['a.npy', `deep/${ODD_NAME}`, 'inside.npy', 'page.html'])
  expect(await readAll(new URL(files[1].url, url).href)).toBe(`contents of set/deep/${ODD_NAME}`)
  expect(await readAll(new URL(files[2].url, url).href)).toBe('contents of set/a.npy')
  expect((await fetch(new URL(files[3].url, url))).headers.get('content-security-policy')).toMatch(/^sandbox/)
  expect((await shareOf(at('set'))).withheld).toEqual(['outside.npy', 'sibling.npy'])
})

test('serves nothing outside the folder', async () => {
  put('set/swapped.npy')
  const { get } = await start(at('set'))
  rmSync(at('set/swapped.npy'))
  link('set/swapped.npy', '../private.txt')
  onTestFinished(() => rmSync(at('set/swapped.npy')))
  const escapes = ['../private.txt', '..%2Fprivate.txt', '%2e%2e/private.txt', at('private.txt'), 'up/private.txt']
  for (const name of [...escapes, 'outside.npy', 'sibling.npy', 'swapped.npy', '.hidden']) {
    expect((await get(`/data/${name}`)).status, name).toBe(404)
    expect((await get(`/${name}`)).status, name).toBe(404)
  }
})

test("follows a Hugging Face snapshot's links to its blobs, and no further", async () => {
  const { get } = await start(at(SNAPSHOT))
  expect((await get('/data/data/train.parquet')).body).toBe('contents of .cache/datasets--a--b/blobs/123')
  expect((await get('/data/shared.parquet')).body).toBe(`contents of .cache/${SHARED}`)
  for (const name of ['outside.parquet', 'refs.parquet', `../../../${SHARED}`])
    expect((await get(`/data/${name}`)).status).toBe(404)
  expect((await shareOf(at('unmarked/datasets--a--b/snapshots/abc'))).withheld).toEqual(['shared.parquet'])
})

test.each([
  [200, { host: 'localhost:9000', origin: 'http://localhost:9000' }],
  [200, { host: '[::1]:9000' }],
  [403, { host: 'example.org' }],
  [403, { host: '127.0.0.1.example.org' }],
  [403, { origin: 'http://example.org' }],
  [403, { origin: 'null' }],
  [403, { host: 'localhost:9000', origin: 'http://localhost:9001' }],
])('answers %d to %o', async (status, headers) => {
  const { get } = await start(at('set/a.npy'))
  expect((await get('/data/a.npy', headers)).status).toBe(status)
})

test.each([
  [200, { host: 'lab.example.org', origin: 'https://lab.example.org' }],
  [200, { host: '127.0.0.1:7423', origin: 'https://lab.example.org:8443' }],
  [403, { host: 'example.org' }],
  [403, { host: 'lab.example.org', origin: 'https://example.org' }],
])('behind a named proxy, answers %d to %o', async (status, headers) => {
  const { get } = await start(at('set/a.npy'), 0, ['lab.example.org'])
  expect((await get('/data/a.npy', headers)).status).toBe(status)
})

test("every address stays below a proxy's prefix", async () => {
  const { get } = await start(at('set'))
  const page = new URL((await get('/')).headers.location, 'https://lab.example.org/proxy/7423/')
  const list = new URL(page.searchParams.get('folder'), page)
  const [{ url }] = JSON.parse((await get('/data/')).body).files
  expect([page.pathname, new URL(url, list).pathname]).toEqual(['/proxy/7423/', '/proxy/7423/data/a.npy'])
})

test('relays a named address, and no other', async () => {
  const upstream = `http://127.0.0.1:${(await start(at('set'))).port}/data`
  const { get, opened } = await start(`${upstream}/a.npy`)
  expect(await readAll(await opened('url'))).toBe('contents of set/a.npy')
  expect((await get('/data/inside.npy')).status).toBe(404)
  await expect(readAll(await (await start(`${upstream}/none.npy`)).opened('url'))).rejects.toThrow(/404/)
})

test('says when the port is busy or the path is missing', async () => {
  const { port } = await start()
  await expect(start(undefined, port)).rejects.toThrow(`Port ${port} is already in use`)
  await expect(shareOf(at('none'))).rejects.toThrow(/no such file/)
})
