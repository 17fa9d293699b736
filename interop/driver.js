// @ts-check
// Runs many exports in one process and one browser page. Each line of standard input is a request, answered by a line.
import { chromium } from '@playwright/test'
import { join, resolve } from 'node:path'
import { createInterface } from 'node:readline'
import { pathToFileURL } from 'node:url'
import { preview } from 'vite'
import { browserArgs, findTestBrowser } from '../scripts/find-browser.js'

const dist = resolve(process.env.STRIDESCOPE_DIST ?? 'dist')
const cli = pathToFileURL(join(dist, 'cli/stridescope.js')).href
const home = process.cwd()
let runs = 0

/** The command's entry runs again under each new address, and what it imports stays loaded.
 * @param {{ cwd: string, args: string[] }} request */
async function command({ cwd, args }) {
  const printed = { stdout: '', stderr: '' }
  const restores = /** @type {const} */ (['stdout', 'stderr']).map((name) => {
    const write = process[name].write.bind(process[name])
    process[name].write = (text) => Boolean((printed[name] += String(text)))
    return () => (process[name].write = write)
  })
  process.chdir(cwd)
  process.argv = [process.execPath, 'stridescope', ...args]
  process.exitCode = 0
  await import(`${cli}?${++runs}`).finally(() => {
    for (const restore of restores) restore()
    process.chdir(home)
  })
  return { status: process.exitCode, ...printed }
}

async function startSite() {
  const server = await preview({
    root: resolve(import.meta.dirname, '..'),
    logLevel: 'silent',
    build: { outDir: dist },
    preview: { host: '127.0.0.1', port: 0 },
  })
  const browser = await chromium.launch({ executablePath: findTestBrowser(), args: browserArgs })
  const page = await browser.newPage({ serviceWorkers: 'block' })
  page.setDefaultTimeout(60_000)
  page.on('dialog', (dialog) => void dialog.accept())
  return { page, url: server.resolvedUrls?.local[0] ?? '', close: () => Promise.all([browser.close(), server.close()]) }
}

/** @type {Awaited<ReturnType<typeof startSite>> | undefined} */
let site

/** Does as a user does: opens the input, loads a recipe, sets the dialog's fields by their labels, and exports.
 * @param {{ folder?: string, files?: string[], choose?: string, recipe: string, fields: [string, string][], saveIn: string }} request */
async function inPage({ folder, files = [], choose, recipe, fields, saveIn }) {
  const { page, url } = (site ??= await startSite())
  await page.goto('about:blank')
  await page.goto(url)
  await page
    .locator(folder ? 'input[webkitdirectory]' : 'input[type=file]')
    .first()
    .setInputFiles(folder ?? files)
  if (choose) await page.getByRole('dialog').getByRole('button', { name: choose }).click()
  await page.getByRole('button', { name: 'Export', exact: true }).click()
  const dialog = page.getByRole('dialog')
  await dialog.getByText('Do the same elsewhere').click()
  await dialog.locator('input[type=file]').setInputFiles(recipe)
  await dialog.getByText('Loaded ').waitFor()
  for (const [label, value] of fields) {
    const role = ['Format', 'Compression', 'Files', 'Rows'].includes(label) ? 'combobox' : 'textbox'
    const field = dialog.getByRole(role, { name: label, exact: true })
    await (role === 'combobox' ? field.selectOption(value) : field.fill(value))
  }
  await dialog.locator('fieldset[aria-busy=false]').waitFor()
  const [error] = await dialog.getByRole('alert').allInnerTexts()
  if (error) return { error }
  const shown = await dialog.getByRole('code').last().innerText()
  const warnings = () => dialog.getByRole('list', { name: 'Warnings' }).getByRole('listitem').allInnerTexts()
  const before = await warnings()
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    dialog.getByRole('button', { name: 'Export file' }).click(),
  ])
  const name = download.suggestedFilename()
  await download.saveAs(join(saveIn, name))
  await page.getByRole('dialog', { name: 'Exported' }).waitFor()
  return { command: shown, name, before, after: await warnings() }
}

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line)
  const answer = await (request.args ? command(request) : inPage(request)).catch((error) => ({ error: String(error) }))
  console.log(JSON.stringify(answer))
}
await site?.close()
process.exitCode = 0
