import { expect, type Page, test } from '@playwright/test'
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { npyBytes } from '../test/npy.ts'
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
  preview,
  upload,
} from './helpers.ts'
import { expectPicture, HEIGHT, INTERLEAVED, openBytes, PLANAR, WIDTH } from './layout-helpers.ts'

const title = (page: Page) => page.getByRole('heading', { level: 1 })
const repair = (page: Page) => button(page, 'Reinterpret as HWC')

async function addFilter(page: Page, operator: string, value: string, column = 'label') {
  await button(page, 'Filter').click()
  await field(page, 'Filter column').selectOption(column)
  await field(page, 'Filter operator').selectOption(operator)
  await field(page, 'Filter value').fill(value)
  await page.keyboard.press('Enter')
}

test('Back, the logo and the switcher each find the work as it was left', async ({ page }) => {
  const folder = test.info().outputPath('set')
  mkdirSync(folder, { recursive: true })
  for (const split of ['train', 'test']) cpSync(sample('reshaped.parquet'), `${folder}/${split}.parquet`)
  writeFileSync(`${folder}/validation.parquet`, readFileSync(sample('reshaped.parquet')).subarray(0, 999))
  await page.goto('./')
  await page.locator('input[webkitdirectory]').setInputFiles(folder)
  await expect(title(page)).toHaveText('set/train.parquet')
  await repair(page).click()
  await addFilter(page, '≠', 'coffee')
  await expect(button(page, 'label ≠ coffee')).toBeVisible()
  await addFilter(page, '≠', 'cat')
  await expect(button(page, 'label ≠ cat')).toBeVisible()
  await goToRow(page, 6)
  const expectAsLeft = async () => {
    await expect(page.getByRole('region', { name: 'Rows', exact: true })).toContainText(
      /12 of 24 rows.*Row 6 is outside the filter/,
    )
    await expect(repair(page)).toHaveAttribute('aria-pressed', 'true')
  }
  await expectAsLeft()

  await field(page, 'Split').selectOption('set/validation.parquet')
  await expect(page.getByRole('alert')).toContainText('Cannot open set/validation.parquet')
  await field(page, 'Split').selectOption('set/test.parquet')
  await expect(field(page, 'Go to row')).toHaveValue('0')
  await field(page, 'Split').selectOption('set/train.parquet')
  await expectAsLeft()

  await chooseFiles(page, sample('variable-shapes.arrow'))
  await expect(title(page)).toHaveText('variable-shapes.arrow')
  await page.goBack()
  await expectAsLeft()
  await button(page, 'Stridescope start page').click()
  await expect(page.getByRole('navigation', { name: 'Go back to' })).toContainText('set/train.parquet')
  await page.goBack()
  await expectAsLeft()

  await page.evaluate(() => (location.hash = location.hash.replace('row=6', 'row=9')))
  await expect(field(page, 'Go to row')).toHaveValue('9')
})

test('a correct file of the same name is shown as stored, with an offer', async ({ page }) => {
  const file = (values: number[]) => upload('train.npy', npyBytes('|u1', [3, HEIGHT, WIDTH], Uint8Array.from(values)))
  await page.goto('./')
  await chooseFiles(page, file(INTERLEAVED))
  await repair(page).click()
  await expect(page).toHaveURL(/as=/)
  await page.reload()
  await expect(page.getByRole('status')).toContainText('A view of train.npy is waiting')
  await expectAccessible(page)

  await chooseFiles(page, file(PLANAR))
  await expectPicture(page)
  await expect(page.getByRole('dialog')).toHaveCount(0)
  await button(page, 'Apply the earlier edits').click()
  await expect(repair(page)).toHaveAttribute('aria-pressed', 'true')
  await page.reload()
  await chooseFiles(page, file(INTERLEAVED))
  await expectPicture(page)
  await expect(page.getByText('Your earlier edits are back')).toBeVisible()
})

test('every field previews, commits one step, and restores', async ({ page }) => {
  await openBytes(page, [HEIGHT, WIDTH, 3], INTERLEAVED)
  const type = async (name: string, text: string, key: string) => {
    await field(page, name).focus()
    await page.keyboard.type(text)
    await page.keyboard.press(key)
  }
  await type('Stride of dimension 0', '124', 'Enter')
  await button(page, 'Discard the edit').click()
  await expect(field(page, 'Stride of dimension 0')).toHaveValue('120')
  await type('Offset', '00', 'Escape')
  await button(page, 'Crop and type').click()
  await type('Take from dimension 2', '2,1,3', 'Tab')
  await expect(page.getByRole('alert')).toContainText('Index 3 is outside')
  await expect(field(page, 'Take from dimension 2')).toHaveValue('')
  await expect(button(page, 'Undo')).toBeDisabled()
  await expectPicture(page)

  await type('Take from dimension 0', '10:74', 'Tab')
  await field(page, 'Cast values to').focus()
  await field(page, 'Cast values to').selectOption('int16')
  await page.keyboard.press('Control+z')
  await expect(field(page, 'Cast values to')).toHaveValue('')
  await expect(field(page, 'Take from dimension 0')).toHaveValue('10:74')

  await type('Low end', '300', 'Tab')
  await type('High end', '1500', 'Enter')
  await expect(page).toHaveURL(/fixed%22:%5B300,1500%5D/)
  await page.keyboard.press('Control+z')
  await expect(field(page, 'High end')).toHaveValue('555')

  await field(page, 'Colour mode').selectOption('false')
  await type('Red channel', '13', 'Enter')
  await expect(field(page, 'Red channel')).toHaveValue('0')
  await expect(page.getByText('Type a channel from 0 to 2')).toBeVisible()
})

test('Escape restores a field in a dialog, and only then closes the dialog', async ({ page }) => {
  await openFiles(page, sample('reshaped.parquet'))
  await button(page, 'Export').click()
  const dialog = page.getByRole('dialog')
  await dialog.getByRole('combobox', { name: 'Rows' }).selectOption('typed')
  await field(page, 'Row numbers').fill('0:5')
  await page.keyboard.press('Enter')
  await field(page, 'Row numbers').fill('1,2')
  await expect(dialog).toContainText('2 rows · 22 left out')
  await page.keyboard.press('Escape')
  await expect(dialog).toContainText('5 rows · 19 left out')
  await page.keyboard.press('Escape')
  await expect(dialog).toBeHidden()
})

test('a row that is flipped before or after a repair is the mirror of the repaired one', async ({ page }) => {
  const flipRow = async () => {
    await field(page, 'Rows that edits are for').selectOption('row')
    await button(page, 'Flip W').click()
  }
  const line = async () => {
    const { at } = await canvasPixels(preview(page))
    return Array.from({ length: 128 }, (_, x) => at(x, 40))
  }
  await openFiles(page, sample('reshaped.parquet'))
  await firstPicture(page)
  const scrambled = await line()
  await button(page, 'Repair').click()
  await expect.poll(line).not.toEqual(scrambled)
  const mirrored = (await line()).toReversed()
  await flipRow()
  await expect.poll(line).toEqual(mirrored)

  await button(page, 'Reset the layout').click()
  await expect.poll(line).toEqual(scrambled)
  await flipRow()
  await button(page, 'Repair').click()
  await expect.poll(line).toEqual(mirrored)
})

test('a pasted Normalize call fills both fields as one step', async ({ page }) => {
  await openFiles(page, sample('channels-last.parquet'))
  await button(page, 'Values').click()
  await field(page, 'Mean of the normalisation').fill('Normalize(mean=[0.5, 0.4, 0.3], std=[0.2, 0.3, 0.4])')
  await page.keyboard.press('Enter')
  await expect(field(page, 'Deviation of the normalisation')).toHaveValue('0.2,0.3,0.4')
  await page.keyboard.press('Control+z')
  await expect(field(page, 'Mean of the normalisation')).toHaveValue('0.485,0.456,0.406')
})

test('a failed filter keeps its form, and a message shows above a dialog', async ({ page }) => {
  await openFiles(page, sample('reshaped.parquet'))
  await addFilter(page, '>', 'many', 'brightness')
  await expect(page.getByRole('alert')).toContainText('holds numbers')
  await field(page, 'Filter value').fill('20')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('alert')).toBeHidden()
  await expect(button(page, 'Remove: brightness > 20')).toBeVisible()

  await button(page, 'Open').click()
  await chooseFiles(page, upload('table.csv', 'a,b\n1,2\n3,4\n'))
  await button(page, 'Open as raw bytes').click()
  await expect(page.getByRole('banner')).toContainText('Raw bytes')
})

test('a double click exports once, and another file during the export is a question', async ({ page }) => {
  await openFiles(page, sample('reshaped.parquet'))
  await firstPicture(page)
  await button(page, 'Export').click()
  await expect(button(page, 'Export file')).toBeEnabled()
  // Holds back the worker's answer to the export.
  await page.workers()[0].evaluate(() => {
    const channel = new BroadcastChannel('go on')
    const held = new Promise((resolve) => (channel.onmessage = resolve))
    const post = self.postMessage.bind(self)
    self.postMessage = (message, ...rest) =>
      message.value?.file ? void held.then(() => post(message, ...rest)) : post(message, ...rest)
  })
  await button(page, 'Export file').dblclick()
  await expect(page.getByRole('dialog').getByRole('progressbar')).toBeVisible()

  await chooseFiles(page, sample('variable-shapes.arrow'))
  await button(page, 'Keep exporting and open').click()
  await expect(title(page)).toHaveText('variable-shapes.arrow')
  const download = page.waitForEvent('download')
  await page.evaluate(() => new BroadcastChannel('go on').postMessage(null))
  expect((await download).suggestedFilename()).toBe('reshaped-fixed.parquet')
  await expect(page.getByText('Exported reshaped-fixed.parquet')).toBeVisible()
  await expect(page.getByRole('dialog')).toHaveCount(0)
})

test('a signed address stays out of the query, and what failed with the network can be retried', async ({
  page,
  context,
}) => {
  const rows = 4000
  const bytes = npyBytes('|u1', [rows, 32, 32, 3], new Uint8Array(rows * 3072).fill(77))
  let isDown = false
  await context.route('**/data.npy?*', async (route) => {
    if (isDown) return route.fulfill({ status: 403 })
    const [, first, last] = /(\d*)-(\d*)/.exec(route.request().headers().range)!
    const start = first ? Number(first) : bytes.length - Number(last)
    const body = bytes.subarray(start, first && last ? Number(last) + 1 : undefined)
    const range = `bytes ${start}-${start + body.length - 1}/${bytes.length}`
    return route.fulfill({ status: 206, body, headers: { 'content-range': range } })
  })
  await page.goto(`./?url=${encodeURIComponent('data.npy?signature=a&b')}`)
  await firstPicture(page)
  await expect(page).toHaveURL(/stridescope\/#url=data.npy%3Fsignature=a%26b&/)
  isDown = true
  await goToRow(page, 2000)
  await expect(button(page, 'Try again').first()).toBeVisible()
  const retry = page.getByRole('button', { name: /^Retry \d+ cell/ })
  await expect(retry).toBeVisible()
  isDown = false
  await retry.click()
  await expect(retry).toBeHidden()
  await expect(page.getByRole('row', { selected: true }).locator('canvas')).toBeVisible()
  expect((await canvasPixels(preview(page))).at(0, 0)).toEqual([77, 77, 77, 255])
})
