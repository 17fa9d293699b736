import { test as base, expect, type Page } from '@playwright/test'
import { unzipSync } from 'fflate'
import { execFileSync } from 'node:child_process'
import { cpSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { writeLargeNpy } from '../test/npy.ts'
import { cli, fixture, sample } from '../test/paths.ts'
import {
  button,
  canvasPixels,
  expectAccessible,
  field,
  firstPicture,
  openFiles,
  preview,
  savedBy,
  upload,
} from './helpers.ts'

// A context with no profile keeps the site's storage in memory, which is what a large export must not need.
const test = base.extend({
  async page({ playwright, launchOptions, baseURL, viewport }, run, info) {
    const options = { ...launchOptions, baseURL, viewport }
    const context = await playwright.chromium.launchPersistentContext(info.outputPath('profile'), options)
    await run(await context.newPage())
    await context.close()
    rmSync(info.outputDir, { recursive: true })
  },
})

const stridescope = (...args: string[]) => execFileSync(process.execPath, [cli, ...args], { encoding: 'utf8' })
const LAST_ROW = Uint8Array.from({ length: 256 * 256 * 3 }, (_, at) => at % 251)

async function openLarge(page: Page, rows: number) {
  const path = test.info().outputPath('large.npy')
  writeLargeNpy(path, [rows, 256, 256, 3], LAST_ROW)
  await openFiles(page, path)
  await firstPicture(page)
  await button(page, 'Reorder to CHW').click()
  await button(page, 'Export').click()
  await page.getByRole('combobox', { name: 'Format' }).selectOption('Arrow IPC file')
}

/** The size of each file in the site's own storage. */
const storedSizes = (page: Page) =>
  page.evaluate(async () => {
    const sizesIn = async (handle) =>
      handle.kind === 'file'
        ? [(await handle.getFile()).size]
        : (await Array.fromAsync(handle.values(), sizesIn)).flat()
    return sizesIn(await navigator.storage.getDirectory())
  })

async function expectResultOpens(page: Page) {
  await button(page, 'Open the result').click()
  await expect(page.getByRole('region', { name: 'Tensor columns' })).toContainText('3 × 256 × 256')
  await firstPicture(page, 2)
  await page.keyboard.press('End')
  const drawn = async () => (await canvasPixels(preview(page))).data.filter((_, at) => at % 4 < 3)
  await expect.poll(async () => Buffer.compare(await drawn(), LAST_ROW)).toBe(0)
}

test('cancels one export of 1.1 GB and finishes another, on disk, without a file picker', async ({ page }) => {
  test.slow()
  await page.addInitScript(() => Object.assign(window, { showSaveFilePicker: undefined }))
  await openLarge(page, 5600)
  await expect(page.getByRole('dialog')).toContainText('about 1.1 GB')

  await button(page, 'Export file').click()
  await expect(page.getByRole('dialog').getByRole('progressbar')).toHaveAttribute('aria-valuenow', /[1-9]/)
  await page.getByRole('dialog').getByRole('button', { name: 'Cancel' }).click()
  await expect(page.getByText('Cancelled. Nothing was saved.')).toBeVisible()
  expect(await storedSizes(page)).toEqual([])

  const saving = page.waitForEvent('download', { timeout: 200_000 })
  await button(page, 'Export file').click()
  const saved = await (await saving).path()
  expect(statSync(saved).size).toBeGreaterThan(5600 * LAST_ROW.length)
  expect(await storedSizes(page)).toEqual([statSync(saved).size])

  const row = test.info().outputPath('row.npy')
  stridescope('extract', saved, '--row=-1', '-o', row)
  const planar = LAST_ROW.map((_, at) => LAST_ROW[(at % 256 ** 2) * 3 + Math.floor(at / 256 ** 2)])
  expect(Buffer.compare(readFileSync(row).subarray(-planar.length), planar)).toBe(0)
  await expectResultOpens(page)
})

test('writes a large export to the file that the user picks', async ({ page }) => {
  // The native picker cannot be driven, so it answers with a real handle from the site's storage.
  await page.addInitScript(() => {
    const showSaveFilePicker = async () =>
      (await navigator.storage.getDirectory()).getFileHandle('picked.arrow', { create: true })
    Object.assign(window, { showSaveFilePicker })
  })
  await openLarge(page, 800)
  await button(page, 'Export file').click()
  await expect(page.getByRole('dialog', { name: 'Exported' })).toContainText('picked.arrow', { timeout: 60_000 })
  expect((await storedSizes(page))[0]).toBeGreaterThan(800 * LAST_ROW.length)
  await expectResultOpens(page)
})

test('exports the filtered rows alone, and gives the command that does the same', async ({ page }) => {
  await openFiles(page, sample('reshaped.parquet'))
  await button(page, 'Repair').click()
  await button(page, 'Filter').click()
  await field(page, 'Filter value').fill('rocket')
  await page.keyboard.press('Enter')
  await button(page, 'Export').click()
  await page.getByRole('dialog').getByRole('combobox', { name: 'Rows' }).selectOption('The 6 filtered')
  await page.getByText('Do the same elsewhere').click()
  await expect(page.getByRole('dialog').getByRole('code').last()).toContainText('3,7,11,15,19,23')
  await expectAccessible(page)

  const path = test.info().outputPath('rockets.parquet')
  writeFileSync(path, await savedBy(page, button(page, 'Export file')))
  const { head } = JSON.parse(stridescope('inspect', path, '--json', '--head', '9'))
  expect(head.map(({ label }) => label)).toEqual(Array(6).fill('rocket'))
})

test('exports a saved data set as a zip of its folder', async ({ page }) => {
  await page.goto('./')
  await page.locator('input[webkitdirectory]').setInputFiles(fixture('corpus/hf_save_to_disk'))
  await button(page, 'Export').click()
  const files = unzipSync(await savedBy(page, button(page, 'Export file')))
  expect(Object.keys(files).toSorted()).toEqual([
    'hf_save_to_disk-fixed/data-00000-of-00002.arrow',
    'hf_save_to_disk-fixed/data-00001-of-00002.arrow',
    'hf_save_to_disk-fixed/dataset_info.json',
    'hf_save_to_disk-fixed/state.json',
  ])
})

test("the dialog's command for shards runs, also a second time, and writes what the page does", async ({ page }) => {
  const cwd = test.info().outputPath('work')
  const shards = [0, 1].map((index) => join(cwd, `train-0000${index}-of-00002.parquet`))
  for (const shard of shards) cpSync(sample('reshaped.parquet'), shard)
  await openFiles(page, ...shards)
  await button(page, 'Flip W').click()
  await button(page, 'Repair').click()
  await page.getByLabel('Colour mode').selectOption('BGR')
  await button(page, 'Export').click()
  await expect(page.getByRole('dialog')).toContainText('BGR changes only the drawing of "image"')
  await expect(page.getByRole('dialog').getByRole('region', { name: 'image' })).toContainText('--flip W')

  await page.getByText('Do the same elsewhere').click()
  const command = await page.getByRole('dialog').getByRole('code').last().innerText()
  const line = command.replace('stridescope', '"$0" "$1"')
  execFileSync('sh', ['-c', `${line} && ${line}`, process.execPath, cli], { cwd, stdio: 'pipe' })
  expect(String(await savedBy(page, button(page, 'Save Python script')))).toContain('OUTPUT = "train-fixed"')
  const files = Object.entries(unzipSync(await savedBy(page, button(page, 'Export file'))))
  expect(files.map(([name]) => basename(name))).toEqual(readdirSync(join(cwd, 'train-fixed')))
  for (const [name, bytes] of files) expect(Buffer.compare(readFileSync(join(cwd, name)), bytes)).toBe(0)
})

test('a loaded recipe replaces the edits, and a saved one keeps the columns that are left out', async ({ page }) => {
  await openFiles(page, sample('variable-shapes.arrow'))
  await button(page, 'Flip W').click()
  await button(page, 'Export').click()
  await page.getByText('Do the same elsewhere').click()
  const command = page.getByRole('dialog').getByRole('code').last()
  await expect(command).toContainText('--column image --flip W')

  const first = { format: 'stridescope-recipe', version: 1, columns: [{ column: 'mask', recipe: { flip: ['0'] } }] }
  await page
    .getByRole('dialog')
    .locator('input[type=file]')
    .setInputFiles(upload('fix.json', JSON.stringify(first)))
  await expect(command).toHaveText(/arrow --column mask --flip 0$/)
  expect(JSON.parse(String(await savedBy(page, button(page, 'Save recipe'))))).toEqual(first)

  await page.getByText('Columns: all kept').click()
  await page.getByRole('checkbox', { name: 'image' }).uncheck()
  await expect(command).toContainText('--drop image')
  const second = JSON.parse(String(await savedBy(page, button(page, 'Save recipe'))))
  expect(second).toEqual({ ...first, version: 2, drop: ['image'] })
})

test('a large export works in a frame of another origin, which may not show the picker', async ({ page, baseURL }) => {
  // The same server under its other name is another site.
  const outer = `${baseURL!.replace('127.0.0.1', 'localhost')}NOTICES.txt`
  await page.goto(outer)
  await page.setContent(`<iframe src="${baseURL}" width="1260" height="700"></iframe>`)
  const frame = page.frameLocator('iframe')
  const path = test.info().outputPath('large.npy')
  writeLargeNpy(path, [800, 256, 256, 3], LAST_ROW)
  await frame.locator('input[type=file]').first().setInputFiles(path)
  await frame.getByRole('button', { name: 'Export', exact: true }).click()
  const saving = page.waitForEvent('download', { timeout: 60_000 })
  await frame.getByRole('button', { name: 'Export file' }).click()
  const saved = readFileSync(await (await saving).path())
  expect(saved.length).toBe(statSync(path).size)
  expect(Buffer.compare(saved.subarray(-LAST_ROW.length), LAST_ROW)).toBe(0)
})
