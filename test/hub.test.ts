import { execFile } from 'node:child_process'
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { afterAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import { listLocations } from '../src/cli/locations.ts'
import { networkReady } from '../src/cli/network.ts'
import { startServer } from '../src/cli/server/server.ts'
import { shareOf } from '../src/cli/server/share.ts'
import { readTensor } from '../src/dataset/rows.ts'
import { httpSource } from '../src/formats/sources/http.ts'
import { setHubToken } from '../src/formats/sources/hub/access.ts'
import { convertArguments } from '../src/jobs/export/order.ts'
import { verdictOf } from '../src/jobs/scan/verdict.ts'
import { UNEDITED } from '../src/state/dataset/edited.ts'
import { defaultOptions } from '../src/state/dataset/export-options.ts'
import { orderOf } from '../src/state/dataset/export-order.ts'
import { inFolder } from './cli.ts'
import { using } from './datasets.ts'
import { openTab } from './fake-shell.ts'
import { standInHub, STRANGER, TOKEN } from './hub.ts'
import { npyBytes } from './npy.ts'
import { cli, dist } from './paths.ts'

const hub = await standInHub()
afterAll(hub.close)
const environment = { HF_ENDPOINT: hub.url, HF_TOKEN: '', http_proxy: '', https_proxy: '', no_proxy: '*' }
for (const [name, value] of Object.entries(environment)) vi.stubEnv(name, value)
await networkReady()

/** Each shard is one picture, filled with the shard's number. */
function shards(prefix: string, count: number) {
  const digits = (number) => String(number).padStart(5, '0')
  return Object.fromEntries(
    Array.from({ length: count }, (_, index) => [
      `${prefix}-${digits(index)}-of-${digits(count)}.npy`,
      npyBytes('|u1', [8, 10, 3], new Uint8Array(240).fill(index)),
    ]),
  )
}

const CARD = `---
configs:
- config_name: small
  data_files:
  - { split: train, path: a/first-* }
  - { split: test, path: a/second-* }
- config_name: large
  data_files: b/*
---
`
const FILES = {
  '.gitattributes': '',
  'README.md': CARD,
  ...shards('a/first', 20),
  ...shards('a/second', 6),
  ...shards('b/all', 100),
}
const SET = 'hf://datasets/o/set'
hub.push('datasets/o/set', FILES)
hub.push('datasets/o/gated', shards('data/train', 3), { access: 'gated' })
hub.push('datasets/o/private', { 'README.md': CARD, ...shards('a/first', 2) }, { access: 'private' })

let signature = 1
beforeEach(() => {
  setHubToken(null)
  Object.assign(hub.settings, { pageSize: 100, nextPageAt: '', limitedUntil: 0, signature: ++signature })
  for (const { requests } of [hub, hub.cdn, hub.proxy]) requests.length = 0
})

const names = async (address) => (await listLocations(address)).map(({ name }) => name)
const firstValues = (address) =>
  using(address, {}, async (dataset) => {
    const values = []
    for (let row = 0; row < dataset.info.rows; row++)
      values.push((await readTensor(dataset, dataset.info.columns[0].name, row, {})).bytes[0])
    return values
  })

describe('listing', () => {
  test('follows every page, and takes folders, patterns and files', async () => {
    expect(await names(`${hub.url}/datasets/o/set`)).toEqual(Object.keys(FILES).slice(1))
    expect(await names('https://huggingface.co/datasets/o/set/tree/main/a')).toHaveLength(26)
    expect(await names(`${SET}/a/second-*`)).toEqual(Object.keys(shards('second', 6)))
    expect(await names(`${SET}/**/*.md`)).toEqual(['README.md'])
    expect(await firstValues(`${SET}/a/first-00007-of-00020.npy`)).toEqual([7])
  })

  test('a push while it is open changes nothing, and a branch is its own', async () => {
    hub.push('datasets/o/moving', shards('train', 2))
    hub.push('datasets/o/moving', shards('my data/#1 100%', 3), { branch: 'refs/pr/1' })
    const locations = await listLocations('hf://datasets/o/moving')
    hub.push('datasets/o/moving', { 'other.npy': '' })
    expect(await firstValues(locations)).toEqual([0, 1])
    expect(await firstValues('hf://datasets/o/moving@refs/pr/1/my data')).toEqual([0, 1, 2])
  })

  test('tells the data sets apart by the card alone', async () => {
    await expect(firstValues(SET)).rejects.toThrow(/3 separate data sets.*\n {2}a\/first-\*-of-00020.npy \(20 files/)
    expect(hub.resolved()).toEqual(['README.md'])
  })

  test('where a suffix says nothing, the first file speaks for its series', async () => {
    const series = (suffix, content) =>
      Array.from({ length: 9 }, (_, index) => [`train/${index}${suffix}`, content(index)])
    const arrays = series('', (index) => npyBytes('|u1', [1], Uint8Array.of(index)))
    const tokens = series('.bin', () => 'no container').map(([name, text]) => [name.replace('train', 'test'), text])
    hub.push('datasets/o/bare', Object.fromEntries([...arrays, ...tokens]))
    expect(await firstValues('hf://datasets/o/bare')).toEqual([...Array(9).keys()])
    expect(hub.resolved().filter((name) => name.endsWith('.bin'))).toEqual(['0.bin'])
  })

  test.each([
    ['hf://datasets/o/mistyped', /HTTP 401.*mistyped, or it is private or gated.*HF_TOKEN/],
    ['hf://datasets/o/gated', /is gated.*HF_TOKEN/],
    [`${SET}@v9`, /no such branch/],
    [`${SET}/none`, /no such file or folder/],
    [`${SET}/none/*.npy`, /No file matches/],
    ['hf://datasets/o/tars', /train\/0.tar.*@refs\/convert\/parquet/],
    ['hf://datasets/o/cut', /^train-00009-of-00010.npy: .*truncated/],
  ])('%s says what is wrong', async (address, message) => {
    hub.push('datasets/o/tars', { 'train/0.tar': 'x' })
    hub.push('datasets/o/cut', { ...shards('train', 10), 'train-00009-of-00010.npy': npyBytes('|u1', [8, 10, 3]) })
    await expect(firstValues(address)).rejects.toThrow(message)
  })
})

describe('limits', () => {
  test('each shard is resolved once, however often it is opened', async () => {
    expect(await firstValues(`${SET}/a/first-*`)).toEqual([...Array(20).keys()])
    expect(hub.resolved()).toHaveLength(20)
  })

  test('a 429 is waited out, unless that would take too long', async () => {
    hub.settings.limitedUntil = Date.now() + 900
    expect(await names(`${SET}/a`)).toHaveLength(26)
    expect(hub.requests.filter(({ url }) => url.includes('/revision/')).length).toBeLessThanOrEqual(2)
    hub.settings.limitedUntil = Date.now() + 3_600_000
    await expect(names(SET)).rejects.toThrow(/limiting requests.*in 60 minutes/)
  })

  test('the relay resolves a file once, adds the token, and passes on why it failed', async () => {
    const server = await startServer(dist, await shareOf('hf://datasets/o/gated/data'), { port: 0 })
    onTestFinished(() => server.close().closeAllConnections())
    const url = `http://127.0.0.1:${server.address().port}/data/train-00002-of-00003.npy`
    await expect(httpSource(url, {})).rejects.toThrow(/is gated.*HF_TOKEN/)
    setHubToken(TOKEN)
    hub.requests.length = 0
    for (let count = 0; count < 5; count++) expect([...(await (await httpSource(url, {})).read(200, 1))]).toEqual([2])
    expect(hub.resolved()).toHaveLength(1)
  })
})

describe('a token', () => {
  test('reaches the hub, and not its CDN or a page of the list elsewhere', async () => {
    setHubToken(` ${TOKEN}\n`)
    expect(await firstValues('hf://datasets/o/private')).toEqual([0, 1])
    expect(JSON.stringify(await listLocations('hf://datasets/o/private'))).not.toContain(TOKEN)
    hub.settings.nextPageAt = hub.cdn.url
    await expect(names(SET)).rejects.toThrow(/403/)
    expect(new Set(hub.requests.map(({ authorization }) => authorization))).toEqual(new Set([`Bearer ${TOKEN}`]))
    expect(new Set(hub.cdn.requests.map(({ authorization }) => authorization))).toEqual(new Set([undefined]))
  })

  test.each([
    [STRANGER, 'gated', /Accept its terms/],
    [STRANGER, 'private', /mistyped, or it is private.*token may not read it/],
    ['hf_revoked', 'gated', /does not accept the token/],
    ['hf_two\nlines', 'gated', /character that no token has/],
  ])('%j is refused for %s data, and not quoted', async (token, name, message) => {
    setHubToken(token)
    const error = await firstValues(`hf://datasets/o/${name}`).catch(String)
    expect(error).toMatch(message)
    expect(error).not.toContain('hf_')
  })
})

describe('the page', () => {
  /** Of the split that opens first. */
  const shardsRead = () => hub.resolved().filter((name) => /^(first|many)-/.test(name)).length

  async function opened(address) {
    vi.stubGlobal('location', { href: 'https://example.org/' })
    const tab = await openTab()
    onTestFinished(() => tab.app.visits.getState().visits.forEach((visit) => visit.dispose()))
    const shown = []
    tab.app.navigation.subscribe(({ current }) => shown.push([current?.info.rows, shardsRead()]))
    tab.app.opening.openLink(['url', address])
    const idle = () => vi.waitUntil(() => tab.app.activity.getState().tasks.length === 0, 20_000)
    await idle()
    return { tab, shown, idle }
  }

  test('shows the first shard, and then its whole split in the same entry of the history', async () => {
    const { tab, shown } = await opened(SET)
    expect(shown).toEqual([
      [1, 1],
      [20, 20],
    ])
    const { members } = tab.current.source.collection
    expect(members.map(({ config, split }) => `${config} ${split}`)).toEqual([
      'small train',
      'small test',
      'large train',
    ])
    expect(tab.history.entries).toHaveLength(2)
    const order = orderOf(tab.current, defaultOptions(tab.current), {
      edited: UNEDITED,
      column: tab.current.firstColumn,
      filtered: null,
    })
    expect(convertArguments(order).slice(2, 4)).toEqual([SET, 'set-fixed'])
  })

  test('does not call a split empty that it has not opened', async () => {
    hub.push('datasets/o/large', {
      ...shards('train', 8),
      'test.npy': npyBytes('|u1', [2 ** 22], new Uint8Array(2 ** 22)),
    })
    const { tab } = await opened('hf://datasets/o/large')
    const { report } = await vi.waitUntil(() => tab.current.scan.getState().result, 20_000)
    expect(verdictOf(report)).toMatchObject({
      tone: 'partial',
      text: expect.stringContaining('test.npy has not been opened'),
    })
  })

  test('compares one revision with another', async () => {
    const changed = npyBytes('|u1', [8, 10, 3], new Uint8Array(240).fill(9))
    hub.push('datasets/o/two', shards('train', 3))
    hub.push('datasets/o/two', { ...shards('train', 3), 'train-00001-of-00003.npy': changed }, { branch: 'new' })
    const { diff } = (await opened('hf://datasets/o/two')).tab.current
    diff.change({ isOpen: true, other: { from: 'link', link: ['url', 'hf://datasets/o/two@new'] } })
    const { columns } = await vi.waitUntil(() => diff.getState().result, 20_000)
    expect(columns).toMatchObject([{ verdict: 'different', maxAbs: 8 }])
  })

  test('opens very many shards only on request, and keeps the edits of the first', async () => {
    hub.push('datasets/o/many', shards('many', 201))
    const { tab, idle } = await opened('hf://datasets/o/many')
    expect([tab.current.info.rows, shardsRead()]).toEqual([1, 1])
    tab.current.edits.setColumn(tab.current.firstColumn, { recipe: { flip: [1] } })
    tab.app.opening.openWhole()
    await idle()
    expect([tab.current.info.rows, ...tab.current.edits.getState().recipes.values()]).toEqual([201, { flip: [1] }])
  })
})

test('the command line uses the saved login and the proxy, and converts a repository', async () => {
  const { cwd, at } = inFolder()
  mkdirSync(at('home'))
  writeFileSync(at('home/token'), `${TOKEN}\n`)
  const env = { HF_ENDPOINT: `${hub.url}/`, HF_HOME: at('home'), HTTP_PROXY: hub.proxy.url.replace('http://', '') }
  const args = ['convert', 'hf://datasets/o/gated', 'out', '--to', '2,0,1']
  const error = await new Promise((resolve) => execFile(process.execPath, [cli, ...args], { cwd, env }, resolve))
  expect(error).toBeNull()
  expect(readdirSync(at('out/data'))).toEqual(Object.keys(shards('train', 3)))
  expect(readFileSync(at('out/data/train-00002-of-00003.npy'), 'latin1')).toMatch(/3, 8, 10\).*\n(.)\1{239}$/s)
  const ownOf = ({ requests }) => requests.filter(({ url }) => url.includes('/o/gated/'))
  expect([ownOf(hub).length, ownOf(hub.proxy).length]).toEqual([5, 5])
})
