import { expect, type Page, test } from '@playwright/test'
import { fixture } from '../test/paths.ts'
import { button, canvasPixels, chooseFiles, expectAccessible, field, preview } from './helpers.ts'
import { BLUE, expectPixel, grey, open, safetensors, savedColours, showView, YELLOW } from './viewer-helpers.ts'

const summary = (page: Page) => page.getByRole('group', { name: 'Summary' })
const readOut = (page: Page) => page.getByRole('status', { name: 'Element read-out' })
const select = (page: Page, column: string) =>
  page.getByRole('button', { name: new RegExp(`^${column} (float|uint)`) }).click()
const floats = (length: number, value: (at: number) => number) => Float32Array.from({ length }, (_, at) => value(at))

test('marks a lone NaN at any zoom, and goes to it and to the extremes across slices', async ({ page }) => {
  const values = new Float32Array(2 * 1024 * 1024).fill(0.5)
  const set = (slice: number, y: number, x: number, value: number) => (values[(slice * 1024 + y) * 1024 + x] = value)
  set(0, 751, 352, NaN)
  set(1, 3, 5, NaN)
  set(1, 900, 17, 2)
  await open(page, safetensors({ volume: [[2, 1024, 1024], values] }))
  await expect(page.getByRole('img', { name: 'Rings around 1 marked element' })).toBeVisible()
  const { width, height, at } = await canvasPixels(preview(page))
  expect(width).toBeLessThan(1024)
  expect(at(Math.floor((352.5 * width) / 1024), Math.floor((751.5 * height) / 1024))).toEqual([255, 0, 255, 255])

  await button(page, '2 NaN').click()
  await expect(readOut(page)).toContainText('[0, 751, 352]')
  await expect.poll(async () => (await canvasPixels(preview(page))).width).toBeLessThan(100)
  await button(page, '2 NaN').click()
  await expect(summary(page)).toContainText('NaN at [1, 3, 5]')
  await expect(page.getByLabel('Index along d0')).toHaveValue('1')
  await expectAccessible(page)
  await showView(page, 'Numbers')
  await summary(page).getByTitle('Go to the maximum').click()
  await expect(page.getByRole('gridcell', { selected: true })).toHaveText('2')

  await field(page, 'Colour map').selectOption('Magma')
  await button(page, 'Default display').click()
  await expect(field(page, 'Colour map')).not.toHaveValue('magma')
  await expect(page.getByLabel('Index along d0')).toHaveValue('1')
})

test('opens sound, kernels, bands and CMYK as what they are', async ({ page }) => {
  const file = safetensors({
    stereo: [[4000, 2], floats(8000, (at) => Math.sin(at >> 1) / (1 + (at % 2)))],
    conv: [[4, 5, 3, 3], floats(180, (at) => (at === 2 * 45 + 3 * 9 + 4 ? 1 : at === 0 ? -1 : 0))],
    bands: [[13, 6, 8], Uint8Array.from({ length: 13 * 48 }, (_, at) => 10 * Math.floor(at / 48))],
  })
  await open(page, file, '#file=arrays.safetensors&column=stereo')
  const { width, height, at } = await canvasPixels(preview(page))
  expect([at(width >> 1, height >> 2).slice(0, 3), at(width >> 1, (3 * height) >> 2).slice(0, 3)]).toEqual(
    [BLUE, YELLOW].map((colour) => colour.slice(0, 3).map((level) => expect.closeTo(level, -0.7))),
  )
  const saved = await savedColours(page)
  expect(saved.width).toBeGreaterThan(width)
  expect(saved.height).toBeGreaterThan(height)
  for (const colour of [BLUE, YELLOW]) expect(saved.counts[colour.slice(0, 3).join()]).toBeGreaterThan(100)

  await select(page, 'conv')
  // The ends of ColorBrewer's RdBu. Kernel [2, 3] starts 3 tiles across and 2 down, and tiles are 1 apart.
  await expectPixel(preview(page), 3 * 4 + 1, 2 * 4 + 1, [103, 0, 31, 255])
  await expectPixel(preview(page), 0, 0, [5, 48, 97, 255])

  await select(page, 'bands')
  await button(page, 'False colour').click()
  await expectPixel(preview(page), 0, 0, [30, 20, 10, 255])

  await chooseFiles(page, fixture('annotations/cmyk.parquet'))
  await expect(field(page, 'Colour mode')).toHaveValue('cmyk')
  await expectPixel(preview(page), 0, 0, [187, 105, 0, 255])
})

test('keeps the digits that differ, the mean of a channel alone, and even stripes', async ({ page }) => {
  // Blue, green and red at 0.2 of white, normalised with ImageNet's numbers.
  const bgr = [(0.2 - 0.406) / 0.225, (0.2 - 0.456) / 0.224, (0.2 - 0.485) / 0.229]
  const file = safetensors({
    photo: [[30, 40, 3], floats(3600, (at) => bgr[at % 3])],
    gain: [[3], Float32Array.of(1 - 2 ** -20, 1, 1 + 2 ** -19)],
  })
  await open(page, file, '#file=arrays.safetensors&column=photo&look.photo={"mode":"bgr","range":"imagenet"}')
  await expectPixel(preview(page), 0, 0, grey(51))
  await button(page, 'Channel 0 alone').click()
  await expect(field(page, 'Colour mode')).toHaveValue('single')
  await expect(page.getByRole('region', { name: 'Viewer' })).toContainText('-1.8042.64')
  await expectPixel(preview(page), 0, 0, grey(51))

  const overview = page.getByRole('region', { name: 'Memory' }).locator('canvas').first()
  const stripes = await canvasPixels(overview)
  expect((await overview.boundingBox())!.width).toBe(stripes.width * 4)
  for (let x = 3; x < stripes.width; x++) expect(stripes.at(x, 5).join()).toBe(stripes.at(x % 3, 0).join())

  await select(page, 'gain')
  await expect(summary(page)).toContainText('0.99999905 to 1.0000019')
  const ticks = page.locator('[aria-hidden] > span').filter({ hasText: /^(0\.99999|1\.00000)\d+$/ })
  await expect.poll(async () => new Set(await ticks.allTextContents()).size).toBeGreaterThan(3)
})
