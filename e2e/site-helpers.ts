import { expect, type Page } from '@playwright/test'
import { button, chooseFiles, firstPicture, savedBy } from './helpers.ts'

export async function view(page: Page, path: string) {
  await chooseFiles(page, path)
  await firstPicture(page)
}

/** Exports the open Parquet file. */
export async function expectExport(page: Page) {
  await button(page, 'Export').click()
  const exported = await savedBy(page, button(page, 'Export file'))
  expect(exported.subarray(-4).toString()).toBe('PAR1')
}
