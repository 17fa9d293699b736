import { expect, type Page, test } from '@playwright/test'
import { writeLargeNpy } from '../test/npy.ts'
import { button, chooseFiles, firstPicture, savedBy } from './helpers.ts'

export async function view(page: Page, path: string) {
  await chooseFiles(page, path)
  await firstPicture(page)
}

/** Exports the open Parquet file. */
export async function expectExport(page: Page) {
  await button(page, 'Export').click()
  await expectParquetSaved(page)
}

/** Exports a file large enough to be shared among the pool's workers. */
export async function expectPooledExport(page: Page) {
  const path = test.info().outputPath('large.npy')
  writeLargeNpy(path, [64, 256, 256, 3], new Uint8Array(256 * 256 * 3))
  await page.goto('./')
  await view(page, path)
  await button(page, 'Export').click()
  await page.getByRole('combobox', { name: 'Format' }).selectOption('Parquet')
  await Promise.all([
    page.waitForEvent('worker', (worker) => worker.url().includes('pool-main')),
    expectParquetSaved(page),
  ])
}

async function expectParquetSaved(page: Page) {
  const exported = await savedBy(page, button(page, 'Export file'))
  expect(exported.subarray(-4).toString()).toBe('PAR1')
}
