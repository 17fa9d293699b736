import { expect } from '@playwright/test'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { dist, sample } from '../test/paths.ts'
import { expectExport, view } from './site-helpers.ts'
import { fileAt, type StaticHost, test } from './static-host.ts'

const START_BYTES = 250_000

const scripts = (host: StaticHost) =>
  [...new Set(host.requests.map(({ url }) => fileAt(host, url)))].filter((name) => name.endsWith('.js'))

/** The chunks' names, which are those of their source files, without the hashes. */
const chunks = (host: StaticHost) => scripts(host).map((name) => name.replace(/^assets\/(.*)-.{8}\.js$/, '$1'))

test.beforeEach(async ({ page, host }) => {
  await page.goto('./')
  // The container readers are the last thing that the warmed worker asks for.
  await expect.poll(() => chunks(host)).toContain('open')
  await page.waitForLoadState('networkidle')
})

test('the start page and its worker load at most 250 kB of gzipped script', ({ host }) => {
  const bytes = scripts(host).reduce((sum, name) => sum + gzipSync(readFileSync(join(dist, name))).length, 0)
  expect(bytes).toBeLessThanOrEqual(START_BYTES)
})

test('codecs and writers load when they are needed', async ({ page, host }) => {
  const loaded = () =>
    [...new Set(chunks(host))].filter((name) => /^(brotli|jpeg|lz|tiff|webp|writer|zstd)$/.test(name))
  expect(loaded()).toEqual([])

  await view(page, sample('reshaped.parquet'))
  expect(loaded()).toEqual(['lz'])
  await expectExport(page)
  expect(loaded()).toEqual(['lz', 'writer'])
})

test("no chunk imports a worker's entry, which Safari would run twice", () => {
  const names = readdirSync(join(dist, 'assets')).filter((name) => name.endsWith('.js'))
  const entries = names.filter((name) => /^(pool-)?main-/.test(name))
  expect(entries).toHaveLength(2)
  const importsEntry = (code: string) => entries.some((entry) => code.includes(`./${entry}`))
  expect(names.filter((name) => importsEntry(readFileSync(join(dist, 'assets', name), 'utf8')))).toEqual([])
})
