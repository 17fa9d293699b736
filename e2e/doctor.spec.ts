import { expect, type Page, test } from '@playwright/test'
import { npyBytes } from '../test/npy.ts'
import { fixture } from '../test/paths.ts'
import { paint, photo } from '../test/scenes.ts'
import { canvasPixels, expectAccessible, openFiles, openFixture, preview, upload } from './helpers.ts'

const findings = (page: Page) => page.getByRole('region', { name: 'Findings' })
const drawn = async (page: Page) => (await canvasPixels(preview(page))).data.toString('base64')
const batch = (shape: number[], rows: number[][]) =>
  upload('batch.npy', npyBytes('|u1', [rows.length, ...shape], Uint8Array.from(rows.flat())))

test('a reshape is named, previewed without a change, and repaired in one click', async ({ page }) => {
  await openFiles(page, fixture('../../public/samples/reshaped.parquet'))
  await expect(findings(page)).toContainText('this was reshaped, not transposed')
  await expect(findings(page).locator('canvas')).toHaveCount(2)
  await expectAccessible(page)
  const scrambled = await drawn(page)

  const asFound = findings(page).getByRole('button', { name: 'As found' })
  await asFound.click()
  await expect.poll(() => drawn(page)).not.toBe(scrambled)
  expect(page.url()).not.toContain('as=')
  await asFound.click()
  await expect.poll(() => drawn(page)).toBe(scrambled)

  await page.getByRole('button', { name: 'Repair', exact: true }).click()
  await expect(findings(page)).toContainText('found no problem.')
  await expect.poll(() => decodeURIComponent(page.url())).toContain('as=HWC')
  await expect.poll(() => drawn(page)).not.toBe(scrambled)
})

test('a flat column opens on its pictures, as a preview until it is kept', async ({ page }) => {
  await openFixture(page, 'corpus/binary_raw_bytes.parquet')
  await page.getByRole('button', { name: /^inner_shot_uint8 uint8/ }).click()
  await expect(page.getByText('Previewing H=37 × W=43')).toBeVisible()
  await expect(page.getByRole('img', { name: 'Tensor preview' })).toHaveAttribute('width', '43')
  expect(page.url()).not.toContain('as=')
  await page.getByRole('button', { name: 'Keep this shape' }).click()
  await expect.poll(() => decodeURIComponent(page.url())).toContain('as=H=37,W=43')
  await expect(page.getByRole('button', { name: 'Keep this shape' })).toBeHidden()
})

test('checking every row finds one beyond the sample, and narrows the table to it', async ({ page }) => {
  const usual = Array.from({ length: 20 }, (_, seed) => photo(seed, 'HWC', [32, 32, 3]))
  const rows = Array.from({ length: 400 }, (_, row) => usual[row % 20]).with(350, photo(1, 'CHW', [3, 32, 32]))
  await openFiles(page, batch([32, 32, 3], rows))
  await expect(findings(page)).toContainText('of 400 rows and found no problem in those')

  await page.getByRole('button', { name: 'Check every row' }).click()
  await expect(findings(page)).toContainText('Row 350 holds C=3 × H=32 × W=32')
  await expect(findings(page)).toContainText('Read 400 of 400 rows')
  const table = page.getByRole('region', { name: 'Rows', exact: true })
  await expect(table.getByRole('button', { name: 'Remove: Rows unlike the rest' })).toBeVisible()
  await expect(table.locator('canvas')).toHaveCount(1)
  await expect(table).toContainText('350')
})

test('weak evidence gives candidates and no finding', async ({ page }) => {
  // Too small to be sure of.
  const disc = paint((y, x) => 250 - 18 * Math.hypot(y - 4, x - 3), 'HW', [12, 12])
  await openFiles(page, upload('small.npy', npyBytes('|u1', [144], Uint8Array.from(disc))))
  await expect(findings(page)).toContainText('the evidence is weak')
  await findings(page).getByRole('button', { name: 'Apply', exact: true }).first().click()
  await expect.poll(() => decodeURIComponent(page.url())).toContain('as=H=12,W=12')
})

test('a known normalisation is undone in one click', async ({ page }) => {
  const [mean, deviation] = [
    [0.485, 0.456, 0.406],
    [0.229, 0.224, 0.225],
  ]
  const levels = [0, 1, 2, 3].flatMap((seed) => photo(seed, 'HWC', [32, 32, 3])).map(Math.round)
  const values = Float32Array.from(levels, (level, at) => (level / 255 - mean[at % 3]) / deviation[at % 3])
  await openFiles(page, upload('batch.npy', npyBytes('<f4', [4, 32, 32, 3], new Uint8Array(values.buffer))))
  await findings(page).getByRole('button', { name: 'Show the original colours' }).click()
  const colours = async () => [...(await canvasPixels(preview(page))).data].filter((_, at) => at % 4 < 3)
  await expect.poll(colours).toEqual(levels.slice(0, 32 * 32 * 3))
})
