import { expect, type Page, test } from '@playwright/test'
import { writeLargeNpy } from '../test/npy.ts'
import { sample } from '../test/paths.ts'
import {
  button,
  canvasPixels,
  chooseFiles,
  expectAccessible,
  field,
  firstPicture,
  goToRow,
  openFiles,
  openFixture,
  preview,
} from './helpers.ts'

const table = (page: Page) => page.getByRole('grid', { name: 'Row table' })
const rowNumbers = (page: Page) => table(page).getByRole('rowheader')
const drawn = async (page: Page) => (await canvasPixels(preview(page))).data

test('filters and sorts by an ordinary column, in the table and the gallery', async ({ page }) => {
  await openFiles(page, sample('reshaped.parquet'))
  await button(page, 'Filter').click()
  await field(page, 'Filter column').selectOption('label')
  await field(page, 'Filter value').fill('coffee')
  await page.keyboard.press('Enter')
  await expect(page.getByText('6 of 24 rows')).toBeVisible()
  await expect(rowNumbers(page).first()).toHaveText('2')

  await page.getByRole('button', { name: 'Gallery' }).click()
  const tiles = page.getByRole('listbox', { name: 'Gallery' }).getByRole('option')
  await expect(tiles).toHaveText([2, 6, 10, 14, 18, 22].map((row) => `row ${row} · coffee`))
  await expectAccessible(page)

  await page.getByRole('button', { name: 'Remove: label' }).click()
  await table(page).getByRole('button', { name: 'label' }).click()
  await expect(tiles.first()).toHaveText('row 1 · astronaut')
  await expect(tiles.nth(1)).toHaveText('row 5 · astronaut')
})

test("a thumbnail and a gallery tile have their row's colours", async ({ page }) => {
  const path = test.info().outputPath('batch.npy')
  const colour = [200, 100, 50]
  writeLargeNpy(
    path,
    [5, 32, 32, 3],
    Uint8Array.from({ length: 32 * 32 * 3 }, (_, at) => colour[at % 3]),
  )
  await openFiles(page, path)
  await expect(page.getByLabel('First dimension as rows')).toBeChecked()
  await page.keyboard.press('End')
  await page.getByRole('button', { name: 'Gallery' }).click()
  for (const holder of [
    table(page).getByRole('row', { selected: true }),
    page.getByRole('option', { name: 'row 4' }),
  ]) {
    await expect(holder.locator('canvas')).toBeVisible()
    expect((await canvasPixels(holder)).at(3, 3)).toEqual([...colour, 255])
  }
})

test('counts variable shapes, and filters on a click', async ({ page }) => {
  await openFixture(page, 'corpus/variable_null_and_empty.arrow')
  await page.getByRole('button', { name: 'null or invalid' }).click()

  await expect(rowNumbers(page)).toHaveText(['1', '3', '5'])
})

test('a view survives a visit to the start page', async ({ page }) => {
  await openFiles(page, sample('reshaped.parquet'))
  await button(page, 'Flip W').click()
  await button(page, 'Stridescope start page').click()
  await chooseFiles(page, sample('reshaped.parquet'))
  await expect(button(page, 'Flip W')).toHaveAttribute('aria-pressed', 'true')
})

test('scrolls to the last of ten million rows, in a file above 4 GB', async ({ page }) => {
  const path = test.info().outputPath('many.npy')
  const last = Uint8Array.from({ length: 24 * 24 }, (_, at) => at % 256)
  writeLargeNpy(path, [10_000_000, 24, 24], last)
  await openFiles(page, path)
  await expect(rowNumbers(page).first()).toHaveText('0')
  await table(page).evaluate((element) => element.scrollTo(0, element.scrollHeight))
  await expect(rowNumbers(page).last()).toHaveText('9,999,999')
  await expect(rowNumbers(page).last()).toBeInViewport({ ratio: 0.9 })
  await rowNumbers(page).last().click()
  const greys = async () => (await drawn(page)).filter((_, at) => at % 4 === 0)
  await expect.poll(async () => Buffer.compare(await greys(), last)).toBe(0)

  await goToRow(page, 5_000_001)
  await expect(table(page).getByRole('row', { selected: true })).toContainText('5,000,001')
  await goToRow(page, 10_000_000)
  await expect(page.getByRole('alert')).toContainText('There is no row 10000000')
})

test('keys step through rows and are listed, and the address brings the view back', async ({ page }) => {
  await openFiles(page, sample('reshaped.parquet'))
  await firstPicture(page)
  await button(page, 'Reinterpret as HWC').click()
  await page.keyboard.press('j')
  await page.keyboard.press('j')
  await expect(page).toHaveURL(/row=2.*as=/)
  await page.keyboard.press('?')
  await expect(page.getByRole('dialog')).toContainText('Next row')
  await expectAccessible(page)
  const before = await drawn(page)

  await page.reload()
  await chooseFiles(page, sample('reshaped.parquet'))
  await expect(field(page, 'Go to row')).toHaveValue('2')
  await expect.poll(async () => before.equals(await drawn(page))).toBe(true)
})
