import { expect, test } from '@playwright/test'
import { arrowFile } from '../test/tensor-files.ts'
import { button, canvasPixels, expectAccessible, openFiles, upload } from './helpers.ts'

test('the sample pair: the verdict, the pictures, a link, and the recipe applied', async ({ page }) => {
  await page.goto('./')
  await page.getByRole('button', { name: 'Before and after a port' }).click()
  await expect(page.getByText('B is A as HWC, in BGR, divided by 255, except rows 4 and 17.')).toBeVisible()
  await expect(page.getByText('2 of 24 rows')).toBeVisible()

  // scripts/make-samples.py blacks out rows 52 to 75 and columns 84 to 115 of row 4.
  const b = page.getByRole('img', { name: 'B', exact: true })
  await expect.poll(async () => (await canvasPixels(b)).at(110, 70)).toEqual([0, 0, 0, 255])
  const { x, y, width, height } = (await b.boundingBox())!
  await page.mouse.move(x + (width * 110.5) / 128, y + (height * 52.5) / 96)
  await expect(page.getByRole('row', { name: '[52, 110, 2]' }).getByRole('cell')).toHaveText([
    '[52, 110, 2]',
    '0.92941177',
    '0',
    '-0.92941177',
  ])
  await expectAccessible(page)

  await button(page, 'Difference').click()
  await expect(page).toHaveURL(/with-view=difference/)
  await page.reload()
  const difference = page.getByRole('img', { name: 'B − A after the recipe' })
  await expect(difference).toBeVisible()
  const { at } = await canvasPixels(difference)
  const [red, , blue] = at(110, 52)
  expect([at(0, 0), blue > red + 50]).toEqual([at(60, 40), true])

  await button(page, 'Apply to A').click()
  await page.keyboard.press('Control+z')
  await button(page, 'Apply to A').click()
  await page.keyboard.press('Escape')
  await expect(page.getByText('float32 H=96 × W=128 × C=3').first()).toBeVisible()
  await expect(page.getByText('2 of 24 rows')).toBeHidden()
})

test('a recipe that is taken back leaves the edits that it replaced', async ({ page }) => {
  await page.goto('./#sample=channels-last.parquet&flip=H&with-sample=ported.parquet')
  await button(page, 'Apply to A').click()
  await expect(page).not.toHaveURL(/flip=H/)
  await page.keyboard.press('Escape')
  await button(page, 'Comparison').click()
  await button(page, 'Take it back').click()
  await expect(page).toHaveURL(/flip=H/)
})

test('columns of other names are paired one after another, and unpaired', async ({ page }) => {
  const column = (first: number) => ({ values: Float32Array.of(first, 2, 3, 4), shape: [2] })
  await openFiles(page, upload('a.arrow', arrowFile({ left: column(1), right: column(9) })))
  await button(page, 'Compare with…').click()
  await page.getByLabel('Files of B').setInputFiles(upload('b.arrow', arrowFile({ p: column(1), q: column(9) })))
  await page.getByLabel('Tensor column of A').selectOption('right')
  await page.getByLabel('Tensor column of B').selectOption('q')
  await button(page, 'Pair').click()
  await expect(page.getByLabel('Tensor column of A').getByRole('option')).toHaveText(['left'])
  await button(page, 'Pair').click()
  await expect(button(page, 'Unpair left=p')).toBeVisible()
  await expect(page.getByText('B equals A.')).toHaveCount(2)
  await button(page, 'Unpair right=q').click()
  await expect(page.getByLabel('Tensor column of B').getByRole('option')).toHaveText(['q'])
})

test('B may be a file with two spaces in its name', async ({ page }) => {
  const file = (name: string, first: number) =>
    upload(name, arrowFile({ x: { values: Float32Array.of(first, 2, 3, 4), shape: [2] } }))
  await openFiles(page, file('train.arrow', 1), file('validation.arrow', 9), file('test  2.arrow', 1))
  await button(page, 'Compare with…').click()
  await page.getByLabel('Split of B').selectOption({ index: 0 })
  await button(page, 'Compare with it').click()
  await page.getByLabel('Data set of B').selectOption({ index: 2 })
  await expect(page.getByText('B equals A.')).toBeHidden()
  await page.getByLabel('Data set of B').selectOption({ index: 0 })
  await expect(page.getByText('B equals A.')).toBeVisible()
})
