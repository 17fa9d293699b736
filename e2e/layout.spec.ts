import { expect, test } from '@playwright/test'
import { npyBytes } from '../test/npy.ts'
import { button, expectAccessible, field, openFiles, upload } from './helpers.ts'
import { expectPicture, HEIGHT, INTERLEAVED, openBytes, PADDED, pixel, typeShape, WIDTH } from './layout-helpers.ts'

test('reinterpreting repairs a reshaped picture, and reordering keeps it', async ({ page }) => {
  await openBytes(page, [INTERLEAVED.length], INTERLEAVED)
  await typeShape(page, `C=3,H=${HEIGHT},W=${WIDTH}`)
  const misread = (y: number, x: number) => [0, 1, 2].map((c) => INTERLEAVED[(c * HEIGHT + y) * WIDTH + x])
  await expectPicture(page, misread)

  await button(page, 'Reinterpret as HWC').click()
  await expectPicture(page)
  await button(page, 'Reorder to CHW').click()
  await page.getByLabel('Keep logical order').check()
  await expect(page.getByRole('region', { name: 'Layout', exact: true }).getByRole('definition')).toHaveText([
    'C 3H 24W 40',
    'H 24W 40C 3',
  ])
  await expectPicture(page)

  await button(page, 'Code').click()
  const code = page.getByRole('group', { name: 'Code', exact: true })
  await expect(code).toContainText('--as H=24,W=40,C=3 --to CHW --keep-logical')
  await code.getByRole('button', { name: 'einops' }).click()
  await expect(code).toContainText('"(h w c) -> c h w"')

  for (let step = 0; step < 3; step++) await page.keyboard.press('Control+z')
  await expectPicture(page, misread)
  await page.keyboard.press('Control+Shift+z')
  await expectPicture(page)
  await button(page, 'Reset the layout').click()
  await expect(field(page, 'Size of dimension 0')).toHaveValue(String(INTERLEAVED.length))
})

test('an impossible layout is explained while the last picture stays', async ({ page }) => {
  await openBytes(page, [HEIGHT, WIDTH, 3], INTERLEAVED)
  await button(page, 'Reinterpret as HWC').click()
  await field(page, 'Size of H').fill('48')
  await expect(page.getByRole('alert')).toContainText('needs 5,760 elements, but the row has 2,880')
  await expect(button(page, 'Set W to 20')).toBeVisible()
  await expectPicture(page)
  await expectAccessible(page)

  await field(page, 'Size of W').fill('20')
  await expect(page.getByRole('alert')).toBeHidden()
  await expectPicture(page, (y, x) => pixel(y >> 1, x + (y % 2) * 20), 48, 20)
})

test('a scrubbed width takes the height along, and a drag is undone at once', async ({ page }) => {
  await openBytes(page, [30, 32, 3], INTERLEAVED)
  await button(page, 'Reinterpret as HWC').click()
  const { x, y } = (await field(page, 'Size of W').boundingBox())!
  await page.mouse.move(x + 10, y + 10)
  await page.mouse.down()
  await page.mouse.move(x + 10 + 8 * 4, y + 10, { steps: 8 })
  await page.mouse.up()
  await expectPicture(page)

  await page.keyboard.press('Control+z')
  await expect(field(page, 'Size of W')).toHaveValue('32')
  await field(page, 'Size of W').press('ArrowUp')
  await expect(field(page, 'Size of H')).toHaveValue('29')
  await page.getByRole('group', { name: 'Sizes of W that divide evenly' }).getByText('40').click()
  await expectPicture(page)
})

test('a stride and an offset bring padded lines into line', async ({ page }) => {
  await openBytes(page, [PADDED.length], PADDED)
  await typeShape(page, 'torch.Size([24, 40, 3]) (122, 3, 1)')
  for (let step = 0; step < 2; step++) await field(page, 'Stride of dimension 0').press('ArrowUp')
  await field(page, 'Offset').fill('5')
  await expectPicture(page)
})

test('flips, crops, picks and roles change the picture', async ({ page }) => {
  await openBytes(page, [HEIGHT, WIDTH, 3], INTERLEAVED)
  await button(page, 'Reinterpret as HWC').click()
  await button(page, 'Flip W').click()
  await button(page, 'Crop and type').click()
  await field(page, 'Take from H').fill('2:20:2')
  await field(page, 'Take from C').fill('0,2,1')
  const edited = (y: number, x: number) => [0, 2, 1].map((c) => pixel(2 + 2 * y, WIDTH - 1 - x)[c])
  await expectPicture(page, edited, 9, WIDTH)
  await expectAccessible(page)

  await field(page, 'Role of H').selectOption('X')
  await expectPicture(page, (y, x) => edited(x, y), WIDTH, 9)
})

test('strides show in bytes of the type being read', async ({ page }) => {
  await openBytes(page, [HEIGHT, WIDTH * 3], INTERLEAVED)
  await button(page, 'Crop and type').click()
  await field(page, 'Read bytes as').selectOption('>uint16')
  await expect(field(page, 'Stride of dimension 0')).toHaveValue('60')
  await field(page, 'Unit of strides and offset').selectOption('bytes')
  await expect(field(page, 'Stride of dimension 0')).toHaveValue('120')
  await expect(page.locator('[data-element="1"]')).toHaveText(String(INTERLEAVED[2] * 256 + INTERLEAVED[3]))
})

test("PyTorch's verdicts stay folded, and follow a crop", async ({ page }) => {
  await openFiles(page, 'public/samples/channels-last.parquet')
  const verdicts = page.getByRole('list', { name: "PyTorch's verdicts" }).locator('[data-holds]')
  await expect(button(page, 'PyTorch')).toHaveAttribute('aria-expanded', 'false')
  await button(page, 'PyTorch').click()
  await expect(verdicts).toHaveText(['No', 'Yes', 'Yes', 'Yes'])
  await expect(page.getByText('no copy, as shape 96 × 128 × 3 with permutation (2, 0, 1)')).toBeVisible()
  await expectAccessible(page)

  await button(page, 'Crop and type').click()
  await field(page, 'Take from W').fill(':64')
  await button(page, 'PyTorch').click()
  await expect(verdicts).toHaveText(['No', 'No', 'Yes', 'No'])
})

test('the editor asks what pasted strides count, where either would fit', async ({ page }) => {
  await openFiles(page, upload('a.npy', npyBytes('<f4', [20, 30], new Uint8Array(4 * 600))))
  await typeShape(page, '(4, 5) (120, 4)')
  await page.keyboard.press('Escape')
  await expect(page.getByRole('group', { name: 'What the strides count' })).toBeHidden()
  await typeShape(page, '(4, 5) (120, 4)')
  await button(page, 'Bytes, 4 an element (numpy)').click()
  await expect.poll(() => page.url()).toContain('as=4,5&strides=30,1')
})

test('the calculator reads what numpy printed, with no file', async ({ page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write'])
  await page.goto('./')
  await button(page, 'Layout calculator').click()
  await page.evaluate(() => navigator.clipboard.writeText('(4, 3, 1, 1) (12, 4, 12, 12)'))
  await field(page, 'Shape').press('Control+v')
  await expect(field(page, 'Strides')).toHaveValue('12, 4, 12, 12')
  await expect(page.locator('[data-holds]')).toHaveCount(0)
  await button(page, 'bytes, 4 an element (numpy)').click()
  await expect(page.locator('[data-holds]')).toHaveText(['Yes', 'Yes', 'Yes', 'Yes'])
  await field(page, 'Strides').fill('4')
  await expect(page.getByRole('alert')).toContainText('4 dimensions, but 1 stride')
  await expectAccessible(page)
})
