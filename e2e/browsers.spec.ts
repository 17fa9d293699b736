// What browsers do each in their own way. These also run in Firefox.
import { expect, type Page } from '@playwright/test'
import { Binary, Table, tableToIPC, vectorFromArray } from 'apache-arrow'
import { readFileSync } from 'node:fs'
import { sha256 } from '../test/datasets.ts'
import { npyBytes } from '../test/npy.ts'
import { fixture } from '../test/paths.ts'
import {
  button,
  canvasPixels,
  chooseFiles,
  field,
  openFiles,
  openFixture,
  preview,
  savedBy,
  upload,
} from './helpers.ts'
import { test } from './static-host.ts'

const PICTURES = ['RGB.png', '420.jpg', 'rgb.webp', 'tiff_lzw.tif', 'orientation-6.webp']
const BY_PILLOW = JSON.parse(readFileSync(fixture('images/expected.json'), 'utf8'))

const cells = PICTURES.map((name) => new Uint8Array(readFileSync(fixture(`images/${name}`))))
const pictures = upload('pictures.arrow', tableToIPC(new Table({ x: vectorFromArray(cells, new Binary()) }), 'file'))

async function expectEveryPicture(page: Page) {
  const drawn = async () => sha256((await canvasPixels(preview(page))).data.filter((_, index) => index % 4 < 3))
  for (const [row, name] of PICTURES.entries()) {
    // Under Firefox's driver, React does not notice `fill`.
    await field(page, 'Go to row').focus()
    await page.keyboard.type(`${row}\n`)
    await expect.poll(drawn, name).toBe(BY_PILLOW[name].sha256)
  }
}

async function savedAsNpy(page: Page) {
  await button(page, 'Export').click()
  await page.getByRole('combobox', { name: 'Format' }).selectOption('NumPy array')
  return savedBy(page, button(page, 'Export file'))
}

/** Pastes as a user does, since Firefox gives a script no lasting permission to read the clipboard. */
async function pasted(page: Page) {
  const box = await page.evaluateHandle(() => document.body.appendChild(document.createElement('textarea')))
  await box.evaluate((node) => node.focus())
  await page.keyboard.press('ControlOrMeta+v')
  return box.evaluate((node) => node.parentElement!.removeChild(node).value)
}

test("draws each kind of picture file with Pillow's pixels", async ({ page }) => {
  await openFiles(page, pictures)
  await expectEveryPicture(page)
})

test('downloads the exact values of an LZ4 file', async ({ page }) => {
  await openFixture(page, 'checksums/lz4.arrow')
  const values = readFileSync(fixture('checksums/values.bin'))
  const saved = await savedAsNpy(page)
  expect(saved.subarray(0, -values.length).toString('latin1')).toMatch(/'<u4'.*\(4, 256\)/)
  expect(sha256(saved.subarray(-values.length))).toBe(sha256(values))
})

test('copies numbers that the worker has to fetch first', async ({ page, context, browserName }) => {
  // Chrome gives this to any page in front; its headless shell does not.
  if (browserName === 'chromium') await context.grantPermissions(['clipboard-write'])
  const values = Float32Array.of(-2, 0.1, 1, 3, -0, 8)
  await openFiles(page, upload('matrix.npy', npyBytes('<f4', [2, 3], new Uint8Array(values.buffer))))
  await button(page, 'Numbers').click()
  await button(page, 'Copy all').click()
  await expect.poll(() => pasted(page)).toBe('-2\t0.1\t1\n3\t-0\t8')
})

test.describe('offline', () => {
  test.use({ serviceWorkers: 'allow' })

  test('loads, decodes and exports after one visit', async ({ page, host }) => {
    await page.goto('./')
    await expect.poll(() => page.evaluate(() => navigator.serviceWorker.controller?.state)).toBe('activated')
    host.isDown = true
    await openFiles(page, pictures)
    await expectEveryPicture(page)
    await chooseFiles(page, fixture('checksums/lz4.arrow'))
    await expect(page.getByRole('heading', { name: 'lz4.arrow' })).toBeVisible()
    const values = readFileSync(fixture('checksums/values.bin'))
    expect(sha256((await savedAsNpy(page)).subarray(-values.length))).toBe(sha256(values))
  })
})
