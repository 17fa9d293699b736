// The app in Chromium, with a profile on disk as users have.
import { chromium } from '@playwright/test'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { browserArgs, findBrowser } from '../scripts/find-browser.js'
import { scrollGallery, untilDrawn, untilFigures, watchPage, watchReads } from './probes.js'
import { LATENCY_MS, serveSite } from './server.js'
import { dir, freshOutput, isWanted, median, printHead, printRow, runs } from './settings.js'

/** @typedef {import('@playwright/test').Page} Page */

const MAIN_FILES = ['u8_hwc.parquet', 'f32_chw.parquet', 'u8_hwc.arrow', 'f32_chw.arrow']
const OTHER_FILES = [
  'u8_tenth.parquet',
  'u8_tenth.arrow',
  'u8_zstd.parquet',
  'u8_lz4.feather',
  'variable.parquet',
  'nested.parquet',
  'tiny.parquet',
  'masks.parquet',
]
/** About how long a person looks before the next step. */
const PAUSE_MS = 1500
const SCRUB_MS = 3000
const MOUSE_MS = 12
const PLAY_MS = 10_000
const CAMERAS = 2

const site = await serveSite()

/** The median of each figure that `work` gives, each time in a new browser. @param {(page: Page) => Promise<number[]>} work @returns {Promise<number[]>} */
async function medians(work) {
  const rounds = []
  while (rounds.length < runs) {
    const options = { executablePath: findBrowser(), args: browserArgs, viewport: { width: 1920, height: 1080 } }
    const context = await chromium.launchPersistentContext(freshOutput('profile'), options)
    await context.addInitScript(watchPage)
    await sleep(PAUSE_MS)
    rounds.push(await work(context.pages()[0]).finally(() => context.close()))
  }
  return rounds[0].map((_, figure) => median(rounds.map((round) => round[figure])))
}

/** @param {Page} page @returns {Promise<number>} */
async function drawn(page) {
  const time = await (await page.waitForFunction(untilDrawn, null, { polling: 200, timeout: 0 })).jsonValue()
  await sleep(PAUSE_MS)
  return time
}

/** @param {Page} page @param {string} name @returns {Promise<number>} */
async function open(page, name) {
  const [worker] = await Promise.all([page.waitForEvent('worker'), page.goto(site.address)])
  // A returning visitor has the offline copy already.
  await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}))
  await sleep(PAUSE_MS)
  await worker.evaluate(watchReads)
  await page.locator('input[type=file]').first().setInputFiles(join(dir, name))
  return drawn(page)
}

/** The first picture and the Overview's first figures, with nothing cached and no pause before either. @param {Page} page @param {string} name @returns {Promise<number[]>} */
async function visitFirst(page, name) {
  await page.goto(site.address)
  await page.locator('input[type=file]').first().setInputFiles(join(dir, name))
  const first = await (await page.waitForFunction(untilDrawn, null, { polling: 50 })).jsonValue()
  return [first, await page.getByRole('button', { name: 'Overview' }).evaluate(untilFigures)]
}

/** @param {Page} page @param {number} row @returns {Promise<number>} */
async function jump(page, row) {
  await page.getByLabel('Go to row').fill(String(row))
  await page.keyboard.press('Enter')
  return drawn(page)
}

/** @param {Page} page @param {string} name @returns {Promise<number[]>} */
async function browse(page, name) {
  const first = await open(page, name)
  const last = await jump(page, -1)
  const bytes = await page.workers()[0].evaluate(() => globalThis.bytesRead)
  const back = await jump(page, 333)
  await page.getByRole('button', { name: 'Gallery' }).click()
  await sleep(PAUSE_MS)
  const gallery = page.getByRole('listbox', { name: 'Gallery' })
  return [first, last, back, await gallery.evaluate(scrollGallery), await gallery.getByRole('option').count(), bytes]
}

/** @param {Page} page @returns {Promise<number[]>} */
async function scrub(page) {
  await open(page, 'full_hd.arrow')
  const { x, y } = await page.getByLabel('Stride of H').boundingBox()
  await page.mouse.move(x + 20, y + 10)
  await page.mouse.down()
  await page.evaluate(() => Object.assign(globalThis.benchLog, { draws: [], longTasks: [] }))
  const began = performance.now()
  // As from a real mouse, the moves do not wait for the page.
  const moves = []
  while (performance.now() - began < SCRUB_MS) {
    moves.push(page.mouse.move(x - 4 * moves.length, y + 10))
    await sleep(MOUSE_MS)
  }
  await Promise.all(moves)
  const [pictures, longest] = await page.evaluate(() => [
    globalThis.benchLog.draws.length,
    Math.max(0, ...globalThis.benchLog.longTasks.map(({ duration }) => duration)),
  ])
  return [(1000 * pictures) / (performance.now() - began), longest]
}

/** Rows drawn a second, and the longest wait for one. @param {Page} page @param {string} speed @returns {Promise<number[]>} */
async function play(page, speed) {
  await open(page, 'robot.parquet')
  await page.getByRole('button', { name: 'Time', exact: true }).click()
  await page.getByLabel('Rows a second').selectOption(speed)
  await sleep(PAUSE_MS)
  await page.evaluate(() => (globalThis.benchLog.frames = []))
  await page.getByRole('button', { name: 'Play', exact: true }).click()
  await sleep(PLAY_MS)
  const times = await page.evaluate(() => globalThis.benchLog.frames)
  const waits = times.slice(1).map((time, index) => time - times[index])
  return [(1000 * (times.length / CAMERAS - 1)) / (times.at(-1) - times[0]), Math.max(...waits)]
}

/** @param {Page} page @param {string} name @param {boolean} hasPicker @returns {Promise<number>} */
async function exportFile(page, name, hasPicker) {
  await open(page, name)
  if (!hasPicker) await page.evaluate(() => delete globalThis.showSaveFilePicker)
  await page.getByLabel(name.startsWith('u8') ? 'Reorder to CHW' : 'Reorder to HWC').click()
  await page.getByRole('button', { name: 'Export', exact: true }).click()
  await sleep(PAUSE_MS)
  const saved = hasPicker
    ? page.getByRole('dialog', { name: 'Exported' }).waitFor({ timeout: 0 })
    : page.waitForEvent('download', { timeout: 0 }).then((download) => download.path())
  await page.getByRole('button', { name: 'Export file' }).click()
  await saved
  return page.evaluate(() => performance.now() - globalThis.benchLog.acted)
}

/** @param {Page} page @param {string} name @returns {Promise<number[]>} */
async function openRemote(page, name) {
  site.requests.length = 0
  await page.goto(`${site.address}?url=data/${name}`)
  const first = await drawn(page)
  const shownAt = await page.evaluate((time) => performance.timeOrigin + time, first)
  return [first, site.requests.filter((time) => time < shownAt).length, await jump(page, -1)]
}

/** @param {number} time @returns {string} */
const ms = (time) => `${Math.round(time)} ms`

/** @returns {Promise<void>} */
export async function benchBrowser() {
  const wanted = (work, names) => names.filter((name) => isWanted(`${work} ${name}`))
  printHead('A first visit', 'First picture', "The Overview's first figures")
  for (const name of wanted('visit', [...MAIN_FILES, 'tiny.parquet'])) {
    printRow(name, ...(await medians((page) => visitFirst(page, name))).map(ms))
  }
  console.log()
  printHead('File', 'First picture', 'Last row', 'Row 333', 'A screen of thumbnails', 'Read until the last row')
  for (const name of wanted('browse', [...MAIN_FILES, ...OTHER_FILES])) {
    const [first, last, back, screen, tiles, bytes] = await medians((page) => browse(page, name))
    printRow(name, ms(first), ms(last), ms(back), `${ms(screen)} for ${tiles}`, `${(bytes / 1e6).toFixed(1)} MB`)
  }
  console.log()
  printHead('Export', 'To a picked file', 'As a download')
  for (const name of wanted('export', MAIN_FILES)) {
    const [picked] = await medians(async (page) => [await exportFile(page, name, true)])
    const [downloaded] = await medians(async (page) => [await exportFile(page, name, false)])
    printRow(name, ...[picked, downloaded].map((time) => `${(time / 1000).toFixed(2)} s`))
  }
  console.log()
  printHead(`URL with ${LATENCY_MS} ms of latency`, 'Page load to first picture', 'Requests until then', 'Last row')
  for (const name of wanted('url', ['u8_hwc.parquet', 'u8_hwc.arrow'])) {
    const [first, requests, last] = await medians((page) => openRemote(page, name))
    printRow(name, ms(first), String(requests), ms(last))
  }
  console.log()
  printHead('Two 480 × 640 JPEG cameras', 'Rows drawn a second', 'Longest wait for a row')
  for (const name of wanted('play', ['30 rows a second', '60 rows a second'])) {
    const [rate, longest] = await medians((page) => play(page, String(parseInt(name) / 30)))
    printRow(name, rate.toFixed(1), ms(longest))
  }
  if (isWanted('scrub')) {
    const [rate, longest] = await medians(scrub)
    console.log(`\nScrubbing a stride on 1080p RGB: ${Math.round(rate)} pictures a second`)
    console.log(longest > 0 ? `Longest main-thread task: ${ms(longest)}` : 'No main-thread task over 50 ms')
  }
  site.close()
}
