import { expect, type Page, test } from '@playwright/test'
import { zipSync } from 'fflate'
import { shardedSplits } from '../test/faulty.ts'
import { npyBytes } from '../test/npy.ts'
import { button, expectAccessible, field, firstPicture, openFiles, preview, upload } from './helpers.ts'

const overview = (page: Page) => page.getByRole('main', { name: 'Overview' })

function normalizeOf(rows: number[][]) {
  const channels = [0, 1, 2].map((channel) => rows.flatMap((row) => row.filter((_, at) => at % 3 === channel)))
  const mean = (values: number[]) => values.reduce((a, b) => a + b) / values.length
  const std = (values: number[]) => Math.sqrt(mean(values.map((value) => value ** 2)) - mean(values) ** 2)
  return [...channels.map(mean), ...channels.map(std)].map((figure) => expect.closeTo(figure, 3))
}

test('the Overview goes from a sample to every row, leads to rows, and follows a repair', async ({ page }) => {
  const { files, train, oddRow } = shardedSplits()
  await openFiles(page, ...Object.entries(files).map(([name, bytes]) => upload(name, bytes)))
  await firstPicture(page)
  await button(page, 'Overview').click()
  const verdict = overview(page).getByRole('status')
  const problems = overview(page).getByRole('region', { name: 'Problems' }).getByRole('listitem')
  await expect(verdict).toHaveText(/Read 280 of 324 rows and found 1 problem/)
  await expect(problems).toContainText(['image in validation'])
  await expect(problems.locator('canvas')).toHaveCount(3)

  await button(page, 'Check every row').click()
  await expect(problems).toContainText([`Row ${oddRow} runs from`, 'image in validation'])
  const card = page.getByRole('article', { name: 'image' })
  await expect(card.getByRole('img', { name: 'The mean of' })).toHaveCount(2)
  await expect(card.getByRole('img', { name: 'Histogram' }).locator('path')).toHaveCount(3 * 2)
  await expectAccessible(page)

  await card.getByTitle('train-1.arrow starts at row 150').dispatchEvent('click')
  await expect(field(page, 'Go to row')).toHaveValue('150')
  await expect(preview(page)).toBeVisible()
  await button(page, 'Figures').click()
  await page.getByRole('slider', { name: 'Figures of image' }).press('PageDown')
  await expect(field(page, 'Go to row')).toHaveValue('200')
  await button(page, 'Filter').click()
  await field(page, 'Filter column').selectOption('max(image)')
  await field(page, 'Filter operator').selectOption('>')
  await field(page, 'Filter value').fill('1')
  await page.keyboard.press('Enter')
  await expect(field(page, 'Go to row')).toHaveValue(String(oddRow))

  await button(page, 'Overview').click()
  await button(page, 'Repair all…').click()
  await button(page, 'Apply 2 fixes').click()
  await expect(page.getByRole('dialog')).toContainText('checked again')
  await button(page, 'Done').click()
  await expect(verdict).toHaveAttribute('data-tone', 'sound')
  const call = await card.locator('code').textContent()
  expect(call!.match(/[\d.]+/g)!.map(Number)).toEqual(normalizeOf(train))
  await button(page, 'Undo').click()
  await expect(problems).toHaveCount(2)
})

test('a checkpoint is a list of tensors, with its problem first', async ({ page }) => {
  const tensor = (layer: number) => {
    const values = Float32Array.from({ length: 60 }, (_, at) => (layer === 17 && at === 5 ? NaN : layer * 100 + at))
    return [`layer${layer}.weight.npy`, npyBytes('<f4', [6, 10], new Uint8Array(values.buffer))]
  }
  await openFiles(
    page,
    upload('model.npz', zipSync(Object.fromEntries(Array.from({ length: 40 }, (_, at) => tensor(at))))),
  )
  await button(page, 'Overview').click()
  const names = page.getByRole('table', { name: 'Tensors' }).getByRole('rowheader')
  await expect(names.first()).toContainText('layer17.weight')
  await expect(overview(page).getByRole('button', { name: 'Leave out' })).toBeHidden()
  await button(page, 'Maximum').dblclick()
  await expect(page.getByRole('row', { name: 'layer39.weight' })).toContainText('3959')
  await expect(names.first()).toHaveText('layer39.weight')
  await expectAccessible(page)

  await field(page, 'Find a tensor').fill('layer2 weight')
  await expect(names).toHaveCount(11)
  await button(page, 'layer25.weight').click()
  await expect.poll(() => page.url()).toContain('column=layer25.weight')
  await button(page, 'Overview').click()
  await expect(names.first()).toHaveText('layer29.weight')
})
