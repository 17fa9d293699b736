import { expect, test } from '@playwright/test'
import { Binary, Table, tableToIPC, vectorFromArray } from 'apache-arrow'
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { colourOf, ROBOT } from '../test/robot.ts'
import { button, canvasPixels, chooseFiles, expectAccessible, field, preview, upload } from './helpers.ts'

test('plays an episode with its cameras and named joints, and names what it cannot decode', async ({ page }, info) => {
  for (const [name, content] of Object.entries(ROBOT)) {
    const path = info.outputPath('robot', name)
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, content)
  }
  await page.goto('./')
  await page.locator('input[webkitdirectory]').setInputFiles(info.outputPath('robot'))
  await button(page, 'Time').click()

  const action = page.getByRole('region', { name: 'action' })
  const cursorOf = async (name: string) =>
    (await page.getByRole('region', { name }).locator('canvas ~ i').boundingBox())!.x
  const colourIn = async (camera: string) =>
    (await canvasPixels(page.getByRole('img', { name: `Camera ${camera}` }))).at(3, 3)
  const expectRow = async (row: number) => {
    for (const camera of ['top', 'wrist'] as const) {
      await expect.poll(() => colourIn(camera)).toEqual([...colourOf(camera, row), 255])
    }
    await expect(action).toContainText(`pan ${row}lift ${100 + row}grip -${row}`)
    await expect(field(page, 'Go to row')).toHaveValue(String(row))
    expect(await cursorOf('reward')).toBe(await cursorOf('action'))
  }
  await expectRow(0)
  const rows = page.getByRole('region', { name: 'Rows', exact: true })
  expect((await rows.boundingBox())!.width, 'the folded row table').toBeGreaterThan(1000)
  await expect(page.getByText('The frames of side are in video files')).toBeVisible()
  await expect(field(page, 'Rows a second').locator(':checked')).toHaveText('20 fps · 1×')
  const plot = await canvasPixels(action)
  expect(plot.at(Math.floor((plot.width * 4.5) / 6), 2), 'the NaN of row 4').toEqual([255, 0, 255, 255])

  // The Time button still has the focus.
  await page.keyboard.press('Space')
  await expectRow(5)
  await expect(page.getByText('0.25 s · row 5')).toBeVisible()
  await field(page, 'Episode').selectOption('1 · 4 rows')
  await expectRow(6)
  await action.getByRole('img').click({ position: { x: (plot.width * 2.5) / 4, y: 20 } })
  await expectRow(8)
  await expect(page).toHaveURL(/row=8&view=time&episode=1/)
  await field(page, 'Episodes by').selectOption('task_index')
  await expect(field(page, 'Episode')).toContainText('0 · 6 rows')
  await expectRow(8)
  await page.keyboard.press('ArrowRight')
  await expectRow(10)
  await page.keyboard.press('l')
  await field(page, 'Flip C').click()
  await expect.poll(() => colourIn('top')).toEqual([...colourOf('top', 10).reverse(), 255])
  await expectAccessible(page)
  await page.setViewportSize({ width: 390, height: 800 })
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390)

  const wav = Buffer.from(`RIFF$\0\0\0WAVEfmt ${'\x10\x80'.repeat(40)}`, 'latin1')
  const speech = new Table({ audio: vectorFromArray([wav, wav], new Binary()) })
  await chooseFiles(page, upload('speech.arrow', tableToIPC(speech, 'file')))
  await expect(page.getByRole('heading', { name: 'Row 0 holds sound' })).toBeVisible()
  await expect(preview(page)).toHaveCount(0)
  await expect(page.getByRole('grid', { name: 'Row table' })).toContainText('WAV')
  await page.keyboard.press('8')
  await expect(page.getByText('The cells of audio hold sound as WAV files')).toBeVisible()
  await expect(page.getByRole('region', { name: 'Viewer' }).locator('canvas')).toHaveCount(0)
})
