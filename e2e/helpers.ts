import AxeBuilder from '@axe-core/playwright'
import { expect, type Locator, type Page, test } from '@playwright/test'
import { mkdirSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fixture } from '../test/paths.ts'

export type Upload = string | { name: string; mimeType: string; buffer: Buffer }

export const preview = (page: Page) => page.getByRole('img', { name: 'Tensor preview' })
export const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true })
export const field = (page: Page, name: string) => page.getByLabel(name, { exact: true })

export const upload = (name: string, bytes: Uint8Array | string) => ({
  name,
  mimeType: 'application/octet-stream',
  buffer: Buffer.from(bytes),
})

/** Chooses files, by path or content, in the page as it is. */
export async function chooseFiles(page: Page, ...files: Upload[]) {
  await page
    .locator('input[type=file]')
    .first()
    .setInputFiles(files as string[])
}

/** Loads the app afresh, opens the files and waits for the workspace. */
export async function openFiles(page: Page, ...files: Upload[]) {
  await page.goto('./')
  await chooseFiles(page, ...files)
  await expect(page.getByRole('region', { name: 'Rows', exact: true })).toBeVisible()
}

/** Opens a file of test/fixtures. */
export const openFixture = (page: Page, name: string) => openFiles(page, fixture(name))

/** Waits for the first picture of the page's `nth` data set. */
export const firstPicture = (page: Page, nth = 1) =>
  expect
    .poll(() => page.evaluate(() => performance.getEntriesByName('stridescope:first-tensor').length))
    .toBeGreaterThanOrEqual(nth)

/** The RGBA pixels of a canvas, or of the first one inside the element. */
export async function canvasPixels(element: Locator) {
  const { width, height, base64 } = await element.evaluate((node) => {
    const canvas = node instanceof HTMLCanvasElement ? node : node.querySelector('canvas')!
    const { width, height } = canvas
    const copy = new OffscreenCanvas(width, height).getContext('2d')!
    copy.drawImage(canvas, 0, 0)
    const bytes = copy.getImageData(0, 0, width, height).data
    return { width, height, base64: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join('')) }
  })
  const data = Buffer.from(base64, 'base64')
  const at = (x: number, y: number) => [...data.subarray((y * width + x) * 4, (y * width + x + 1) * 4)]
  return { width, height, data, at }
}

/** Firefox sends Playwright no download event, so this watches the folder. It writes a `.part` beside an empty file. */
async function savedToFolder(control: Locator) {
  const folder = test.info().project.use.launchOptions!.downloadsPath!
  mkdirSync(folder, { recursive: true })
  const earlier = readdirSync(folder)
  await control.click()
  const finished = () =>
    readdirSync(folder)
      .filter((name) => !earlier.includes(name) && !name.endsWith('.part'))
      .map((name) => readFileSync(join(folder, name)))
      .filter(({ length }) => length > 0)
  await expect.poll(finished).toHaveLength(1)
  return finished()[0]
}

/** Clicks, and gives the file that the page then saves. */
export async function savedBy(page: Page, control: Locator) {
  if (test.info().project.name === 'firefox') return savedToFolder(control)
  const [download] = await Promise.all([page.waitForEvent('download'), control.click()])
  return readFileSync(await download.path())
}

export async function goToRow(page: Page, row: number) {
  await field(page, 'Go to row').fill(String(row))
  await page.keyboard.press('Enter')
}

/** No serious or critical axe finding, in either theme. */
export async function expectAccessible(page: Page) {
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme })
    const { violations } = await new AxeBuilder({ page }).analyze()
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')
    expect(serious.map(({ id, nodes }) => [colorScheme, id, nodes.map(({ html }) => html)])).toEqual([])
  }
}
