import { expect, type Locator, type Page, test } from '@playwright/test'
import { arrowFile } from '../test/tensor-files.ts'
import {
  button,
  expectAccessible,
  field,
  firstPicture,
  goToRow,
  openFiles,
  openFixture,
  preview,
  upload,
} from './helpers.ts'

const ROWS = 4
const column = (shape: number[], names?: string) => {
  const size = shape.reduce((a, b) => a * b)
  // Each row has another range, and so another legend.
  const values = Float32Array.from({ length: ROWS * size }, (_, at) => Math.sin(at) * 37 ** Math.floor(at / size))
  return { values, shape, names }
}
const clips = column([3, 24, 32], 'THW')
clips.values.set([NaN, Infinity, -Infinity], 2 * 3 * 24 * 32)
const MIXED = upload(
  'mixed.arrow',
  arrowFile({
    image: clips,
    depth: column([24, 32], 'HW'),
    weights: column([10, 90]),
    joints: column([6]),
    label: { values: Int32Array.of(7, 8, 9, 5) },
  }),
)

const region = (page: Page, name: string) => page.getByRole('region', { name, exact: true })
const stage = (page: Page) => page.getByRole('group', { name: /^Stage/ })
const boxOf = async (element: Locator) => (await element.boundingBox())!
const showColumn = (page: Page, name: string) => region(page, 'Tensor columns').getByRole('button', { name }).click()

async function shareOfWindow(page: Page) {
  const { width, height } = await boxOf(stage(page))
  return (width * height) / (1440 * 900)
}

test.use({ viewport: { width: 1440, height: 900 } })

test('panels open as the column calls for, fold, resize and are remembered', async ({ page }) => {
  await openFixture(page, 'corpus/hf_images.parquet')
  await firstPicture(page)
  expect(await shareOfWindow(page)).toBeGreaterThan(0.5)
  await expect(button(page, 'Layout')).toHaveAttribute('aria-expanded', 'false')
  await expect(region(page, 'Memory')).toHaveCount(0)
  await expectAccessible(page)

  await page.keyboard.press('z')
  await expect.poll(() => shareOfWindow(page)).toBeGreaterThan(0.85)
  await page.keyboard.press('j')
  await expect(region(page, 'Viewer')).toContainText(', row 1')
  await page.keyboard.press('?')
  await expect(page.getByRole('dialog')).toBeVisible()
  await page.keyboard.press('Escape')
  await page.keyboard.press('Escape')
  await expect(region(page, 'Rows')).toBeVisible()

  await openFiles(page, MIXED)
  await showColumn(page, 'image')
  await expect(field(page, 'Stride of H')).toBeVisible()
  await expect(region(page, 'Memory')).toBeVisible()
  const before = await boxOf(region(page, 'Layout'))
  await page.mouse.move(before.x, 300)
  await page.mouse.down()
  await page.mouse.move(before.x - 100, 300)
  await page.mouse.up()
  await button(page, 'Display').click()
  await page.keyboard.press('m')

  await openFiles(page, MIXED)
  await showColumn(page, 'image')
  expect((await boxOf(region(page, 'Layout'))).width).toBe(before.width + 100)
  await expect(button(page, 'Display')).toHaveAttribute('aria-expanded', 'false')
  await expect(region(page, 'Memory')).toHaveCount(0)
  await showColumn(page, 'joints')
  await expect(button(page, 'Layout')).toHaveAttribute('aria-expanded', 'false')
  await expect(page.getByRole('group', { name: 'View' }).getByRole('button')).toHaveText([
    'Heat map',
    'Plot',
    'Numbers',
    'Gallery',
    'Time',
  ])

  await showColumn(page, 'image')
  await page.setViewportSize({ width: 390, height: 800 })
  await button(page, 'Filter').click()
  await page.keyboard.press('Escape')
  for (const view of ['Channels', 'Numbers', 'Compare', 'Gallery']) {
    await button(page, view).click()
    expect([view, await page.evaluate(() => document.documentElement.scrollWidth)]).toEqual([view, 390])
  }
  await expect(page.getByRole('listbox', { name: 'Gallery' }).getByRole('option').nth(1)).toHaveText('row 1 · 8')
})

test('rows move nothing, the read-out keeps off its element, and keys and zoom go where they belong', async ({
  page,
}) => {
  await openFiles(page, MIXED)
  await showColumn(page, 'image')
  const slider = field(page, 'Index along T')
  const places = () => Promise.all([stage(page), slider, button(page, 'Fit'), region(page, 'Display')].map(boxOf))
  await expect(slider).toBeVisible()
  const first = await places()
  await goToRow(page, 2)
  await expect(page.getByRole('group', { name: 'Marks' })).toContainText('NaN')
  expect(await places()).toEqual(first)

  // A clicked menu or button gives the keys back, and a slider or a grid keeps those that move in it.
  const row = field(page, 'Go to row')
  await field(page, 'Colour map').click()
  await page.keyboard.press('Escape')
  await page.keyboard.press('ArrowUp')
  await expect(row).toHaveValue('1')
  await button(page, 'Fit').click()
  await page.keyboard.press('Space')
  await button(page, 'Pause T').click()
  await field(page, 'Stored element').click()
  await page.keyboard.press('ArrowDown')
  await button(page, 'Numbers').click()
  await page.getByRole('grid', { name: 'Values' }).getByRole('gridcell').first().click()
  for (const key of ['End', 'PageDown', 'ArrowDown', '1']) await page.keyboard.press(key)
  await expect(preview(page)).toBeVisible()
  await expect(row).toHaveValue('1')

  await page.keyboard.press('+')
  await expect(page).toHaveURL(/camera/)
  await showColumn(page, 'depth')
  await expect(page).toHaveURL(/column=depth.*camera/)
  await showColumn(page, 'weights')
  await expect(page).toHaveURL(/column=weights&row=1(?!.*camera)/)

  // In a plot the element is a whole column of the stage, so above and below will not do.
  for (const view of ['Heat map', 'Plot']) {
    await button(page, view).click()
    const { x, y, width, height } = await boxOf(stage(page))
    for (const [across, down] of [
      [0.02, 0.97],
      [0.1, 0.02],
      [0.97, 0.97],
    ]) {
      await page.mouse.move(x + across * width, y + down * height)
      const card = page.getByRole('status', { name: 'Element read-out' })
      await expect(card).toContainText(`${Math.floor(across * 90)}]`)
      const [a, b] = await Promise.all([card, page.locator('[data-probed]')].map(boxOf))
      expect(a.x + a.width <= b.x || b.x + b.width <= a.x || a.y + a.height <= b.y || b.y + b.height <= a.y).toBe(true)
    }
  }
})

test('a null row moves no panel and no view button', async ({ page }) => {
  await openFixture(page, 'corpus/fixed_null_rows.parquet')
  await firstPicture(page)
  const parts = [button(page, 'Gallery'), region(page, 'Display'), region(page, 'Memory')]
  const places = async () => (await Promise.all(parts.map(boxOf))).map(({ x, y }) => [x, y].map(Math.round))
  const first = await places()
  await goToRow(page, 2)
  await expect(page.getByRole('heading', { name: /is null/ })).toBeVisible()
  expect(await places()).toEqual(first)
})
