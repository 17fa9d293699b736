import { expect, test } from '@playwright/test'
import { fixture } from '../test/paths.ts'
import { button, chooseFiles, field, openFixture, preview, savedBy } from './helpers.ts'

test('a PyTorch file shows its strides, and one recipe goes to every column that it fits', async ({ page }) => {
  await openFixture(page, 'torch/views.pt')
  await page.getByRole('button', { name: /^last/ }).click()
  await expect(page.getByRole('group', { name: 'As PyTorch saved it' })).toContainText(
    'channels-last: shape (4, 3, 5, 6), strides (90, 1, 18, 3), offset 0',
  )
  await expect(page.getByRole('region', { name: 'Memory', exact: true })).toContainText('d1 changes every element')

  await button(page, 'Reorder to HWC').click()
  await button(page, 'Other columns').click()
  await field(page, 'Columns that match').fill('*a*')
  await expect(page.getByRole('group', { name: 'Other columns' })).toContainText('does not fit "expanded"')
  await button(page, 'Apply to 2 columns').click()
  await button(page, 'Export').click()
  const file = await savedBy(page, button(page, 'Export file'))
  const { last, batch, tail, crop } = JSON.parse(file.subarray(8, 8 + file.readUInt32LE()).toString())
  expect([last, batch, tail, crop].map(({ shape }) => shape.join())).toEqual([
    '4,5,6,3',
    '4,5,6,3',
    '2,5,6,2',
    '4,3,3,4',
  ])
})

test('picture files are rows', async ({ page }) => {
  await page.goto('./')
  await chooseFiles(page, fixture('images/RGB.png'), fixture('images/420.jpg'))
  await expect(preview(page)).toBeVisible()
  await expect(page.getByRole('region', { name: 'Rows', exact: true })).toContainText(/420\.jpg.*RGB\.png/)
})
