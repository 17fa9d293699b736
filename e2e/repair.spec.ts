import { expect, type Page, test } from '@playwright/test'
import { unzipSync } from 'fflate'
import { FAULTY, withNaN, wrongRows } from '../test/faulty.ts'
import { photo } from '../test/scenes.ts'
import { arrowFile, storedRows } from '../test/tensor-files.ts'
import {
  button,
  canvasPixels,
  expectAccessible,
  field,
  firstPicture,
  openFiles,
  preview,
  savedBy,
  upload,
} from './helpers.ts'

test.beforeEach(({ page }) => page.addInitScript(() => Object.assign(window, { showSaveFilePicker: undefined })))

async function open(page: Page, files: Record<string, Uint8Array>) {
  await openFiles(page, ...Object.entries(files).map(([name, bytes]) => upload(name, bytes)))
  await firstPicture(page)
}

/** The exported file or folder, by the input's names. */
async function exported(page: Page, names: string[]) {
  await button(page, 'Export').click()
  const saved = await savedBy(page, button(page, 'Export file'))
  if (names.length === 1) return { [names[0]]: saved }
  return Object.fromEntries(Object.entries(unzipSync(saved)).map(([path, bytes]) => [path.split('/').at(-1), bytes]))
}

const proof = (page: Page) => page.getByRole('list', { name: 'What changed' })

for (const [kind, make] of Object.entries(FAULTY)) {
  test(`clicks alone repair ${kind}`, async ({ page }) => {
    const { files, column, clean } = make()
    await open(page, files)
    await button(page, 'Repair all…').click()
    await page.getByRole('button', { name: /^Apply \d fix(es)?$/ }).click()
    await expect(page.getByRole('dialog')).toContainText('found no problem.')
    await button(page, 'Done').click()
    const result = await exported(page, Object.keys(files))
    for (const name of Object.keys(files)) expect(wrongRows(storedRows(result[name], column), clean[name])).toEqual([])
    await expect(proof(page)).toContainText(`"${column}" changed in`)
  })
}

test('an episode with a NaN is left out only when ticked, and the last screen says what changed', async ({ page }) => {
  const { files, clean } = withNaN()
  await open(page, files)
  await button(page, 'Repair all…').click()
  const leaveOut = page.getByRole('checkbox', { name: 'Leave out 1 row' })
  await expect(leaveOut).not.toBeChecked()
  await leaveOut.check()
  await page.getByRole('checkbox', { name: 'whole episodes' }).check()
  await expectAccessible(page)
  await button(page, 'Apply 1 fix and leave out the episodes of 1 row').click()
  await expect(page.getByRole('dialog')).toContainText('1 problem lies only in rows that exports leave out')
  await button(page, 'Done').click()
  await expect(page.getByRole('list', { name: 'Rules' })).toContainText('6 rows left out')
  const result = await exported(page, ['data.arrow'])
  expect(wrongRows(storedRows(result['data.arrow'], 'image'), clean['data.arrow'].toSpliced(6, 6))).toEqual([])
  await expect(proof(page)).toContainText('changed in 1 of 42 rows; the other 41 are untouched')
})

test('tiles are chosen for a rule, and BGR and a scale join the recipe', async ({ page }) => {
  const shape = [12, 16, 3]
  const rows = [0, 1, 2, 3].map((seed) => photo(seed, 'HWC', shape))
  await open(page, { 'a.arrow': arrowFile({ image: { values: Uint8Array.from(rows.flat()), shape, names: 'HWC' } }) })
  await button(page, 'Gallery').click()
  await button(page, 'Choose rows').click()
  const tiles = page.getByRole('listbox', { name: 'Gallery' }).getByRole('option')
  await tiles.nth(1).click()
  await expect(page.getByRole('group', { name: 'Chosen rows' })).toContainText('Edits are for row 1 alone')
  await button(page, 'Flip H').click()
  await tiles.nth(3).click()
  await expect(page.getByRole('list', { name: 'Rules' })).toHaveText('Rows 1, 3 --flip H')
  await expect(tiles.getByRole('img', { name: 'A rule changes image' })).toHaveCount(2)
  await button(page, 'Values').click()
  await expectAccessible(page)

  await field(page, 'Rows that edits are for').selectOption('all')
  await button(page, '0–255 to 0–1').click()
  await button(page, 'Picture').click()
  const rgb = (await canvasPixels(preview(page))).data
  await page.getByRole('combobox', { name: 'Colour mode' }).selectOption('BGR')
  await button(page, 'Swap red and blue in the recipe').click()
  await expect(button(page, 'Flip C')).toHaveAttribute('aria-pressed', 'true')
  await expect.poll(async () => (await canvasPixels(preview(page))).data.equals(rgb)).toBe(false)

  const expected = rows.map((row, at) =>
    row.map((_, place) => {
      const y = Math.floor(place / 48)
      return row[(at % 2 === 1 ? 11 - y : y) * 48 + (place % 48) + 2 - 2 * (place % 3)] / 255
    }),
  )
  expect(wrongRows(storedRows((await exported(page, ['a.arrow']))['a.arrow'], 'image'), expected)).toEqual([])
})
