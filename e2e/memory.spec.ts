import { expect, type Page, test } from '@playwright/test'
import { button, canvasPixels, field, preview } from './helpers.ts'
import { HEIGHT, INTERLEAVED, openBytes, pixel, PLANAR, typeShape, WIDTH } from './layout-helpers.ts'

const strip = (page: Page) => page.getByRole('region', { name: 'Memory', exact: true })

/** A letter for each slot of a bar: the strongest channel of its colour, or "." where nothing is drawn. */
async function slots(page: Page, bar = 0) {
  const { width, at } = await canvasPixels(strip(page).locator('canvas').nth(bar))
  const letter = ([r, g, b, alpha]: number[]) => (alpha === 0 ? '.' : 'RGB'[[r, g, b].indexOf(Math.max(r, g, b))])
  return Array.from({ length: width }, (_, x) => letter(at(x, 0))).join('')
}

test('interleaved bytes are stripes, and become blocks when reordered', async ({ page }) => {
  await openBytes(page, [HEIGHT, WIDTH, 3], INTERLEAVED)
  await expect.poll(() => slots(page)).toMatch(/^(RGB){20,}R?G?$/)
  await expect(strip(page)).toContainText('Interleaved')
  await button(page, 'Reorder to CHW').click()
  await expect.poll(() => slots(page, 1)).toMatch(/^R{20,}G{20,}B{20,}$/)
  expect(await slots(page)).toMatch(/^(RGB){20}/)
})

test('planar bytes are blocks, with gaps where the view skips', async ({ page }) => {
  await openBytes(page, [PLANAR.length], PLANAR)
  await typeShape(page, `C=3,H=${HEIGHT},W=${WIDTH}`)
  await expect.poll(() => slots(page)).toMatch(/^R{20,}G{20,}B{20,}$/)
  await button(page, 'Crop and type').click()
  await field(page, 'Take from H').fill(':12')
  await expect.poll(() => slots(page)).toMatch(/^R{10,}\.{10,}G{10,}\.{10,}B{10,}\.{10,}$/)
  await expect(strip(page)).toContainText('1,440 of 2,880 skipped')
})

test('repeated elements are barred', async ({ page }) => {
  await openBytes(page, [HEIGHT, WIDTH, 3], INTERLEAVED)
  await field(page, 'Stride of dimension 0').fill('0')
  await expect(strip(page).locator('[data-element="0"]')).toHaveAttribute('data-times', '2')
  const { at } = await canvasPixels(strip(page))
  expect(at(0, 0)[0]).toBeLessThan(at(0, 2)[0])
})

test('pointing is linked both ways', async ({ page }) => {
  await openBytes(page, [PLANAR.length], PLANAR)
  await typeShape(page, `C=3,H=${HEIGHT},W=${WIDTH}`)
  await expect.poll(async () => (await canvasPixels(preview(page))).width).toBe(WIDTH)
  const box = (await preview(page).boundingBox())!
  const size = box.width / WIDTH
  await page.mouse.move(box.x + 7.5 * size, box.y + 5.5 * size)
  await expect(strip(page).locator('[data-pointed]')).toHaveText(pixel(5, 7).map(String))

  await strip(page)
    .locator(`[data-element="${(HEIGHT + 5) * WIDTH + 8}"]`)
    .hover()
  await expect(strip(page)).toContainText('[C=1, H=5, W=8] · value 48')
  const mark = (await page.locator('[data-linked=true]').boundingBox())!
  expect(
    [mark.x + mark.width / 2 - box.x, mark.y + mark.height / 2 - box.y].map((at) => Math.floor(at / size)),
  ).toEqual([8, 5])

  await page.getByRole('slider', { name: 'Stored element' }).press('End')
  await expect(strip(page)).toContainText('Element 2,879 · byte 2,879 · [C=2, H=23, W=39]')
})
