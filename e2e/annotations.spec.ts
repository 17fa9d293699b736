import { expect, type Page, test } from '@playwright/test'
import { fixture } from '../test/paths.ts'
import { button, canvasPixels, chooseFiles, expectAccessible, field, goToRow, preview } from './helpers.ts'
import { BLUE, CLEAR, expectPixel, grey, open, RED, savedColours, showView, YELLOW } from './viewer-helpers.ts'

// test/fixtures/generate/annotations.py says what the files hold. The picture of row n is grey 100 + n all over.

const compared = (page: Page) => page.getByRole('img', { name: 'Compared column' })
const legend = (page: Page) => page.getByRole('group', { name: 'Legend' })
const choose = (page: Page, column: string) => page.getByRole('combobox', { name: 'With' }).selectOption(column)

/** The colour of a gallery tile, or of a layer over the whole stage, at a place in the picture's own pixels. */
async function tileAt(page: Page, row: number, x: number, y: number) {
  const tile = page.getByRole('listbox', { name: 'Gallery' }).getByRole('option').nth(row).locator('canvas')
  const { width, at } = await canvasPixels(tile)
  return at(Math.floor((x * width) / 32), Math.floor((y * width) / 32))
}

async function layerAt(page: Page, x: number, y: number) {
  const [layer, picture] = [(await compared(page).boundingBox())!, (await preview(page).boundingBox())!]
  const [left, top] = [picture.x - layer.x + (x * picture.width) / 32, picture.y - layer.y + (y * picture.height) / 24]
  return compared(page).evaluate(
    (canvas: HTMLCanvasElement, [x, y]) => [...canvas.getContext('2d')!.getImageData(x, y, 1, 1).data],
    [Math.round(left), Math.round(top)],
  )
}

test('draws a mask alike in every row, with its names, and never over another row', async ({ page }) => {
  await open(page, fixture('annotations/segmentation.parquet'))
  await button(page, 'Show mask').click()
  await expectPixel(compared(page), 8, 8, BLUE)
  await expectPixel(compared(page), 0, 0, CLEAR)
  await expect(legend(page)).toHaveText('0 ground1 cat2 dog')
  await expectAccessible(page)
  // Half of BLUE on grey 100, over 12 × 8 of the 32 × 24 elements.
  const { counts } = await savedColours(page)
  const covered = Object.entries(counts).find(([colour]) => /^8[23],10[23],15[34]$/.test(colour))!
  expect(covered[1] / counts['100,100,100']).toBeCloseTo(96 / (768 - 192), 1)

  // Records the picture and the mask together, whenever either changes.
  await page.evaluate(() => {
    const level = (name: string) =>
      document.querySelector<HTMLCanvasElement>(`[aria-label="${name}"]`)?.getContext('2d')!.getImageData(8, 8, 1, 1)
        .data
    const seen = (window['seen'] = new Set())
    const put = CanvasRenderingContext2D.prototype['putImageData']
    CanvasRenderingContext2D.prototype.putImageData = function (...given: unknown[]) {
      Reflect.apply(put, this, given)
      queueMicrotask(() =>
        seen.add(`${level('Tensor preview')?.[0]} ${level('Compared column')?.[3] ? 'covered' : 'clear'}`),
      )
    }
  })
  await goToRow(page, 1)
  await expectPixel(preview(page), 0, 0, grey(101))
  await expect(legend(page)).toHaveText('0 ground')
  expect((await canvasPixels(compared(page))).data.some(Boolean)).toBe(false)
  await goToRow(page, 2)
  await expect(legend(page).getByRole('button')).toHaveCount(43)
  await expectPixel(compared(page), 12, 4, BLUE)
  await expectPixel(compared(page), 0, 0, CLEAR)
  await goToRow(page, 3)
  await expect(legend(page)).toHaveText('This row is null in mask')
  const seen = await page.evaluate(() => [...window['seen']])
  expect(seen).toContain('102 covered')
  expect(seen.filter((pair) => /10[13] covered/.test(pair))).toEqual([])

  await showView(page, 'Gallery')
  await expect.poll(() => tileAt(page, 0, 8, 8)).toEqual([83, 102, 154, 255])
  await expect.poll(() => tileAt(page, 1, 8, 8)).toEqual(grey(101))
  await button(page, 'Outlines').click()
  await expect.poll(() => tileAt(page, 0, 4, 8)).toEqual(BLUE)
  expect(await tileAt(page, 0, 8, 8)).toEqual(grey(100))
  await expectAccessible(page)
})

test('draws one-hot and probability masks, and keeps their settings in the address', async ({ page }) => {
  const file = fixture('annotations/segmentation.parquet')
  await open(
    page,
    file,
    '#file=segmentation.parquet&column=image&view=compare&compare={"column":"one_hot","overlay":true}',
  )
  await expectPixel(compared(page), 8, 8, BLUE)
  await expectPixel(compared(page), 20, 16, YELLOW)
  await expectPixel(compared(page), 0, 0, CLEAR)
  await legend(page).getByRole('button', { name: '1' }).click()
  await expectPixel(compared(page), 8, 8, CLEAR)

  await choose(page, 'scores')
  await expectPixel(compared(page), 8, 8, BLUE)
  await field(page, 'At least').fill('0.75')
  await expectPixel(compared(page), 8, 8, CLEAR)
  await field(page, 'At least').fill('0.5')
  await field(page, 'Class shown').selectOption('Probability of 2')
  await expect.poll(() => decodeURIComponent(page.url())).toContain('"heat":2')
  await page.reload()
  await chooseFiles(page, file)
  // 0.7 is just under level 178.5 in float32, and this is entry 178 of matplotlib's viridis.
  await expectPixel(compared(page), 20, 16, [66, 190, 113, 255])
  await expectPixel(compared(page), 8, 8, CLEAR)
})

test('draws boxes and key points with their classes, in the format that fits', async ({ page }) => {
  await open(page, fixture('annotations/struct-of-lists.parquet'))
  await button(page, 'Show objects.bbox').click()
  await expect(legend(page)).toHaveText('2 boxescatdog')
  await expect(field(page, 'Box format')).toHaveValue('xywh')
  await expect(field(page, 'Units')).toHaveValue('pixels')
  await expect.poll(() => layerAt(page, 16, 8)).toEqual(BLUE)
  expect(await layerAt(page, 10, 8)).toEqual(CLEAR)
  await expectAccessible(page)
  await field(page, 'Box format').selectOption('xyxy')
  await expect(legend(page)).toContainText('1 does not fit the picture')
  await expect.poll(() => layerAt(page, 12, 6)).toEqual(BLUE)
  await showView(page, 'Picture')
  await button(page, 'objects.keypoints float32').click()
  await button(page, 'Show on image').click()
  await expect(legend(page)).toHaveText('2 pointscatdog')
  await expect.poll(() => layerAt(page, 24, 18)).toEqual(YELLOW)

  await chooseFiles(page, fixture('annotations/list-of-structs.parquet'))
  await expect(button(page, 'Show objects.bbox').or(field(page, 'Box format'))).toBeVisible()
  await showView(page, 'Compare')
  await expect(field(page, 'Box format')).toHaveValue('centred')
  await expect(field(page, 'Units')).toHaveValue('fractions')
  // Classes that are only names are numbered by the alphabet: bird, cat, dog, ground.
  await expect.poll(() => layerAt(page, 30, 18)).toEqual(RED)
  await goToRow(page, 1)
  await expect(legend(page)).toHaveText('0 boxes')
  await showView(page, 'Gallery')
  await page.getByRole('combobox', { name: 'Overlay' }).selectOption('objects.bbox')
  await expect.poll(() => tileAt(page, 3, 2, 15)).toEqual(BLUE)
})
