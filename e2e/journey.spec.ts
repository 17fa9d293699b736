import { expect, type Page, test } from '@playwright/test'
import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { sha256 } from '../test/datasets.ts'
import { cli, sample } from '../test/paths.ts'
import { button, canvasPixels, preview, savedBy } from './helpers.ts'

// By numpy, from the sample's first row: x.transpose(1, 2, 0), and x.reshape(96, 128, 3).
const AS_DECLARED = 'e85294706bc512301027f18a54ed85ad29fd21a21b3d6c8668cf5c9239b83788'
const REPAIRED = 'f0e4501593151031d5611548d4cd034c9f8654ccc5a50b7768d63425ed590222'

async function expectDrawn(page: Page, digest: string) {
  const drawn = async () => sha256((await canvasPixels(preview(page))).data.filter((_, index) => index % 4 < 3))
  await expect.poll(drawn).toBe(digest)
}

test('opens the reshaped sample, repairs it in the editor, exports it and opens the export', async ({ page }) => {
  await page.goto('./')
  await page.getByRole('button', { name: 'Reshaped by mistake' }).click()
  await expectDrawn(page, AS_DECLARED)
  await expect(page.getByRole('heading', { name: 'Reshaped, not transposed' })).toBeVisible()

  await button(page, 'Reinterpret as HWC').click()
  await expectDrawn(page, REPAIRED)
  await button(page, 'Reorder to CHW').click()

  await button(page, 'Export').click()
  await expect(page.getByRole('dialog')).toContainText('Bytes move')
  const exported = await savedBy(page, button(page, 'Export file'))

  // The interop suite checks this command's file with pyarrow and numpy.
  const converted = test.info().outputPath('converted.parquet')
  execFileSync(process.execPath, [cli, 'convert', sample('reshaped.parquet'), converted, '--as=HWC', '--to=CHW'], {
    stdio: 'pipe',
  })
  expect(sha256(exported)).toBe(sha256(readFileSync(converted)))

  await button(page, 'Open the result').click()
  await expect(page.getByRole('heading', { name: 'reshaped-fixed.parquet' })).toBeVisible()
  await expectDrawn(page, REPAIRED)
  await expect(page.getByRole('region', { name: 'Memory' })).toContainText('Planar')
  await expect(page.getByRole('region', { name: 'Findings' })).toContainText('found no problem')
})
