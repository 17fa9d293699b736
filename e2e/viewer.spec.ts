import { expect, test } from '@playwright/test'
import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { fixture } from '../test/paths.ts'
import { canvasPixels, chooseFiles, expectAccessible, preview, savedBy } from './helpers.ts'
import { expectPixel, grey, open, safetensors, showView } from './viewer-helpers.ts'

const ramp = (length: number) => Uint8Array.from({ length }, (_, index) => index)
/** Channel c of pixel (x, y) is 30c + 6y + x. */
const planar = safetensors({ image: [[3, 5, 6], ramp(90)] })

test('draws a permuted Parquet column from pyarrow in logical order, with its exact values', async ({ page }) => {
  const manifest = JSON.parse(readFileSync(fixture('corpus/manifest.json'), 'utf8'))
  const [column] = manifest.find(({ file }) => file === 'fixed_permuted.parquet').columns
  await open(page, fixture('corpus/fixed_permuted.parquet'), `#file=fixed_permuted.parquet&column=${column.name}`)
  const { width, height, data } = await canvasPixels(preview(page))
  expect([height, width, 3]).toEqual(column.rows[0].logicalShape)
  const rgb = data.filter((_, index) => index % 4 < 3)
  expect(createHash('sha256').update(rgb).digest('hex')).toBe(column.rows[0].logicalSha256)
})

test('shows colour orders, each channel alone and all channels in a grid', async ({ page }) => {
  await open(page, planar)
  await expect(page.getByText('Roles guessed: Colour, Y, X')).toBeVisible()
  await expectPixel(preview(page), 2, 1, [8, 38, 68, 255])
  await page.getByLabel('Colour mode').selectOption('BGR')
  await expectPixel(preview(page), 2, 1, [68, 38, 8, 255])
  await page.getByRole('button', { name: 'Channel 1 alone' }).click()
  await expectPixel(preview(page), 2, 1, grey(38))
  await expectAccessible(page)
  await showView(page, 'Channels')
  await expectPixel(preview(page), 2 * (6 + 1) + 2, 1, grey(68))
})

test('reads out the element under the pointer, and draws only what is in view when zoomed', async ({ page }) => {
  const values = BigInt64Array.from({ length: 40 * 50 }, (_, index) => 2n ** 62n + BigInt(index))
  await open(page, safetensors({ ids: [[40, 50], values] }))
  const box = (await preview(page).boundingBox())!
  await page.mouse.move(box.x + (box.width * 7.5) / 50, box.y + (box.height * 3.5) / 40)
  const cells = page.getByRole('status', { name: 'Element read-out' }).locator('td')
  await expect(cells).toHaveText(['[3, 7]', '[3, 7]', '157', '1,256', '4611686018427388061'])
  await page.mouse.wheel(0, -720)
  await expect.poll(async () => (await canvasPixels(preview(page))).width).toBeLessThan(25)
  await page.keyboard.press('0')
  await expect.poll(async () => (await canvasPixels(preview(page))).width).toBe(50)
})

test('steps and plays through slices, and keeps the view in the address', async ({ page }) => {
  const file = safetensors({ volume: [[1, 5, 6, 7], ramp(210)] })
  await open(page, file)
  await page.keyboard.press(']')
  await expectPixel(preview(page), 1, 0, grey(43))
  await expect.poll(() => page.url()).toContain('look.volume')
  await page.reload()
  await chooseFiles(page, file)
  await expectPixel(preview(page), 1, 0, grey(43))
  await page.getByRole('button', { name: 'Play d1' }).click()
  await expect(page.getByLabel('Index along d1')).not.toHaveValue('1')
})

test('marks NaN, infinity and clipped values, and follows the range', async ({ page }) => {
  await open(page, safetensors({ field: [[2, 4], Float32Array.of(-10, 0, 10, 40, NaN, Infinity, -9999, 20)] }))
  await expect(page.getByRole('group', { name: 'Summary' })).toHaveText(
    'float32 2 × 4 -9999 to 40 mean -1657 1 NaN 1 inf',
  )
  await expectPixel(preview(page), 0, 1, [255, 0, 255, 255])
  await page.getByLabel('No data').fill('-9999')
  await expectPixel(preview(page), 1, 0, grey(51))
  await expectPixel(preview(page), 2, 1, [0, 0, 0, 0])
  await expect(page.getByLabel('Low end')).toHaveValue('-10')
  await page.getByLabel('High end').fill('15')
  await expectPixel(preview(page), 1, 0, grey(102))
  await expect(page.getByRole('group', { name: 'Marks' })).toHaveText('NaN+∞No dataAbove range')

  await page.getByRole('slider', { name: 'High handle' }).hover()
  await page.mouse.down()
  await page.mouse.move(1279, 400)
  await page.mouse.up()
  await expect(page.getByLabel('High end')).toHaveValue('40')
})

test('shows a matrix as a heat map and as numbers that can be copied', async ({ page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write'])
  await open(page, safetensors({ weights: [[2, 3], Float32Array.of(-2, 0.1, 1, 3, -0, 8)] }))
  await showView(page, 'Heat map')
  // The ends of matplotlib's viridis.
  await expectPixel(preview(page), 0, 0, [68, 1, 84, 255])
  await expectPixel(preview(page), 2, 1, [253, 231, 37, 255])
  await showView(page, 'Numbers')
  const cells = page.getByRole('grid', { name: 'Values' }).getByRole('gridcell')
  await expect(cells).toHaveText(['-2', '0.1', '1', '3', '-0', '8'])
  await cells.nth(1).click()
  await cells.nth(5).click({ modifiers: ['Shift'] })
  await page.keyboard.press('ControlOrMeta+c')
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe('0.1\t1\n-0\t8')
  await expectAccessible(page)
})

test('plots a vector without losing a single spike', async ({ page }) => {
  await open(page, safetensors({ signal: [[100_003], new Float32Array(100_003).with(75_000, 1)] }))
  const { width, height, at } = await canvasPixels(preview(page))
  const inked = [...Array(width).keys()].filter((x) => at(x, Math.round(height * 0.35))[3] > 100)
  expect(inked.length).toBeGreaterThan(0)
  for (const x of inked) expect(x / width).toBeCloseTo(0.75, 2)
  await expectAccessible(page)
})

test('compares a picture with its mask, beside it and over it', async ({ page }) => {
  await open(page, safetensors({ image: [[3, 5, 6], ramp(90)], mask: [[5, 6], new Uint8Array(30).with(8, 1)] }))
  await showView(page, 'Compare')
  const mask = page.getByRole('img', { name: 'Compared column' })
  // The first colour of Observable 10.
  await expectPixel(mask, 2, 1, [0x42, 0x69, 0xd0, 255])
  await page.getByRole('button', { name: 'Overlay' }).click()
  await expectPixel(mask, 0, 0, [0, 0, 0, 0])
  await expectPixel(preview(page), 2, 1, [8, 38, 68, 255])
  expect(await mask.boundingBox()).toEqual(await preview(page).boundingBox())
})

test('saves the row as .npy and the picture as PNG', async ({ page }) => {
  await open(page, planar)
  const save = (name: string) => savedBy(page, page.getByRole('button', { name }))
  const npy = await save('Save as .npy')
  expect(npy.toString('latin1')).toContain('(3, 5, 6)')
  expect([...npy.subarray(-90)]).toEqual([...ramp(90)])
  const pixel = await page.evaluate(
    async (bytes) => {
      const context = new OffscreenCanvas(6, 5).getContext('2d')!
      context.drawImage(await createImageBitmap(new Blob([Uint8Array.from(bytes)])), 0, 0)
      return [...context.getImageData(2, 1, 1, 1).data]
    },
    [...(await save('Save as PNG'))],
  )
  expect(pixel).toEqual([8, 38, 68, 255])
})

test('keeps the last good picture, marked, on a row that the recipe does not fit', async ({ page }) => {
  const manifest = JSON.parse(readFileSync(fixture('corpus/manifest.json'), 'utf8'))
  const [{ name, rows }] = manifest.find(({ file }) => file === 'variable_plain.parquet').columns
  await open(
    page,
    fixture('corpus/variable_plain.parquet'),
    `#file=variable_plain.parquet&column=${name}&as=${rows[0].shape}`,
  )
  await page.keyboard.press('j')
  await expect(page.getByText('This is still row 0')).toBeVisible()
  expect((await canvasPixels(preview(page))).height).toBe(rows[0].shape[0])
})
