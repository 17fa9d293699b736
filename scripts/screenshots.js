// @ts-check
// Makes the manual's screenshots from the built app: npm run screenshots
import { chromium } from '@playwright/test'
import { preview } from 'vite'
import { browserArgs, findBrowser } from './find-browser.js'

/** @typedef {import('@playwright/test').Page} Page */

/** @param {Page} page @param {string} name @returns {Promise<void>} */
const click = (page, name) => page.getByRole('button', { name, exact: true }).click()

/** @type {{ name: string, sample: string, dark?: boolean, arrange?: (page: Page) => Promise<void> }[]} */
const SCENES = [
  { name: 'doctor', sample: 'reshaped.parquet' },
  { name: 'compare', sample: 'variable-shapes.arrow', dark: true, arrange: (page) => click(page, 'Compare') },
  {
    name: 'overview',
    sample: 'photos',
    async arrange(page) {
      await click(page, 'Overview')
      await page.getByRole('article', { name: 'mask' }).waitFor()
    },
  },
  {
    name: 'gallery',
    sample: 'photos',
    async arrange(page) {
      await click(page, 'Gallery')
      await page.getByLabel('Overlay').selectOption('mask')
    },
  },
  {
    name: 'repair',
    sample: 'photos',
    async arrange(page) {
      await click(page, 'Repair all…')
      await page.getByRole('region', { name: 'Fixes' }).waitFor()
    },
  },
  {
    name: 'rules',
    sample: 'variable-shapes.arrow',
    async arrange(page) {
      await click(page, 'Gallery')
      await click(page, 'Choose rows')
      for (const tile of [1, 3])
        await page.getByRole('listbox', { name: 'Gallery' }).getByRole('option').nth(tile).click()
      await click(page, 'Flip H')
      await page.getByText('Read 24 of 24 rows and').waitFor()
    },
  },
  {
    name: 'diff',
    sample: 'channels-last.parquet',
    async arrange(page) {
      await click(page, 'Compare with…')
      await page.getByLabel('Files of B').setInputFiles('public/samples/ported.parquet')
      await page.getByText('This row differs by up to').waitFor()
    },
  },
  {
    name: 'export',
    sample: 'reshaped.parquet',
    async arrange(page) {
      await click(page, 'Repair')
      await click(page, 'Export')
      await page.getByText('Do the same elsewhere').click()
      await page.getByText('24 rows · about').waitFor()
    },
  },
]

const server = await preview({ preview: { host: '127.0.0.1', port: 0 } })
const browser = await chromium.launch({ executablePath: findBrowser(), args: browserArgs })
for (const { name, sample, dark, arrange } of SCENES) {
  const page = await browser.newPage({ viewport: { width: 1360, height: 800 }, colorScheme: dark ? 'dark' : 'light' })
  await page.goto(`${server.resolvedUrls?.local[0]}#sample=${sample}`)
  await page.getByText(/Read (\d+) of \1 rows and/).waitFor()
  await arrange?.(page)
  await page.mouse.move(0, 0)
  await page.waitForTimeout(3000)
  await page.screenshot({ path: `docs/images/${name}.png` })
}
await browser.close()
await server.close()
