import { expect, type Page, test } from '@playwright/test'
import { tableFromArrays, tableToIPC } from 'apache-arrow'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { cli, fixture, sample } from '../test/paths.ts'
import {
  button,
  chooseFiles,
  expectAccessible,
  field,
  firstPicture,
  openFiles,
  openFixture,
  preview,
  upload,
} from './helpers.ts'

const title = (page: Page) => page.getByRole('heading', { level: 1 })

test('the start page is accessible, and each sample shows a picture', async ({ page }) => {
  await page.goto('./')
  await expectAccessible(page)
  for (const name of ['Channels-last', 'Variable shapes']) {
    await page.getByRole('button', { name }).click()
    await expect(preview(page)).toBeVisible()
    await expect(page.getByRole('region', { name: 'Findings' })).toContainText('found no problem')
    await button(page, 'Stridescope start page').click()
  }
  await page.getByRole('button', { name: 'Three hidden faults' }).click()
  await expect(page.getByText('Read 48 of 48 rows and found 3 problems')).toBeVisible()
})

for (const [what, path, facts] of [
  ['file', sample('channels-last.parquet'), 'Parquet'],
  ['folder', fixture('corpus/hf_save_to_disk'), '2 files'],
]) {
  test(`opens a dropped ${what}`, async ({ page }) => {
    await page.goto('./')
    const session = await page.context().newCDPSession(page)
    const data = { items: [], files: [path], dragOperationsMask: 1 }
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
      await session.send('Input.dispatchDragEvent', { type, x: 900, y: 40, data })
    await firstPicture(page)
    await expect(page.getByRole('banner')).toContainText(facts)
  })
}

test('lists unrelated files to choose from', async ({ page }) => {
  await page.goto('./')
  await chooseFiles(page, sample('reshaped.parquet'), sample('variable-shapes.arrow'))
  await page.getByRole('dialog').getByRole('button', { name: 'variable-shapes.arrow' }).click()
  await expect(title(page)).toHaveText('variable-shapes.arrow')
  await field(page, 'Data set').selectOption('reshaped.parquet')
  await expect(title(page)).toHaveText('reshaped.parquet')
})

test('opens the second of two shards of one name', async ({ page }) => {
  const shard = (rows: number) =>
    upload('data.arrow', tableToIPC(tableFromArrays({ x: Array.from({ length: rows }, () => [1, 2, 3, 4]) })))
  await page.goto('./')
  await chooseFiles(page, shard(2), shard(3))
  await expect(page.getByRole('banner')).toContainText('5 rows')
  await field(page, 'Shard').selectOption({ index: 2 })
  await expect(page.getByRole('banner')).toContainText('3 rows')
  await expect(field(page, 'Shard')).toHaveValue('1')
})

test('a bad file names its cause and leaves the open one, or opens as raw bytes', async ({ page }) => {
  await openFiles(page, sample('reshaped.parquet'))
  const causes = { empty: /empty/, truncated: /cut short|truncated/, lfs_pointer: /Git LFS/, html_page: /HTML/ }
  for (const [name, cause] of Object.entries(causes)) {
    await chooseFiles(page, fixture(`corpus/invalid_${name}.parquet`))
    await expect(page.getByRole('alert').locator('p')).toContainText(cause)
    await expect(title(page)).toHaveText('reshaped.parquet')
  }
  await button(page, 'Next row').click()
  await expect(page.getByRole('group', { name: 'Summary' })).toContainText('mean 12')
  await button(page, 'Open as raw bytes').click()
  await expect(page.getByRole('banner')).toContainText('Raw bytes')
})

test('a column that cannot be read says why', async ({ page }) => {
  await openFixture(page, 'corpus/bad_column_permutation.arrow')
  await expect(page.getByRole('region', { name: 'Tensor columns' })).toContainText('permutation')
})

test("a file with no tensor shows its table, and the file's text stays text", async ({ page }) => {
  const markup = '<img src=x onerror=alert(1)>'
  await openFiles(page, upload(`${markup}.arrow`, tableToIPC(tableFromArrays({ [markup]: [`<b>${markup}</b>`] }))))
  await expect(page.getByText('This file has no tensor column')).toBeVisible()
  await expect(title(page)).toHaveText(`${markup}.arrow`)
  await expect(page.getByRole('columnheader').last()).toContainText(markup)
  await expect(page.getByRole('gridcell')).toHaveText(`<b>${markup}</b>`)
  await expect(page.locator('img[src=x]')).toHaveCount(0)
})

test('a crashed worker gives a message and a way on, with the edits kept', async ({ page }) => {
  await openFiles(page, upload('reshaped.parquet', readFileSync(sample('reshaped.parquet'))))
  await firstPicture(page)
  await button(page, 'Reinterpret as HWC').click()
  await page.workers()[0].evaluate(() => void setTimeout(() => reportError(new Error('out of order'))))
  await expect(page.getByRole('alert').filter({ hasText: 'Your file is unchanged' })).toContainText(
    'The background worker stopped',
  )
  await button(page, 'Reopen the file').click()
  await firstPicture(page, 2)
  await expect(button(page, 'Reinterpret as HWC')).toHaveAttribute('aria-pressed', 'true')
  await button(page, 'Next row').click()
  await expect(page.getByRole('group', { name: 'Summary' })).toContainText('H=96 × W=128 × C=3 0 to 255')
})

for (const path of [sample('reshaped.parquet'), fixture('corpus/hf_save_to_disk')]) {
  test(`the command serves ${path.split(/[/\\]/).at(-1)}, and a link reproduces the view`, async ({ page }) => {
    const server = spawn(process.execPath, [cli, path, '--port', '0', '--no-open'])
    try {
      const [address] = /http:\S+/.exec(String(await once(server.stdout, 'data')))!
      await page.goto(address)
      await firstPicture(page)
      await button(page, 'Next row').click()
      await expect(page).toHaveURL(/row=1/)
      await page.reload()
      await firstPicture(page)
      await expect(field(page, 'Go to row')).toHaveValue('1')

      await page.goto(new URL('/?url=data/missing.parquet', address).href)
      await expect(page.getByRole('alert')).toContainText('404')
    } finally {
      server.kill()
    }
  })
}

test('calls a column permuted only when its permutation moves a dimension', async ({ page }) => {
  await openFixture(page, 'corpus/fixed_permuted.parquet')
  const columns = page.getByRole('region', { name: 'Tensor columns' })
  await expect(columns.getByRole('button', { name: 'calm_frame_int16' })).toContainText('permuted 1,0')
  await expect(columns.getByRole('button', { name: 'dusk_field_uint8' })).toHaveText(/Fixed-shape tensor$/)
})
