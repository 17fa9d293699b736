import { chromium, expect, type Page } from '@playwright/test'
import { execSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { cli, dist, fixture, sample } from '../test/paths.ts'
import { button, expectAccessible, firstPicture } from './helpers.ts'
import { expectExport, expectPooledExport, view } from './site-helpers.ts'
import { fileAt, test } from './static-host.ts'

test.use({ serviceWorkers: 'allow' })

async function visit(page: Page) {
  await page.goto('./')
  await expect.poll(() => page.evaluate(() => navigator.serviceWorker.controller?.state)).toBe('activated')
}

test('can be installed', async ({ host, launchOptions }) => {
  // Chromium installs nothing from a private window, which the usual context is.
  const context = await chromium.launchPersistentContext('', launchOptions)
  const page = await context.newPage()
  await page.goto(host.url)
  const browser = await context.newCDPSession(page)
  expect((await browser.send('Page.getAppManifest')).manifest.startUrl).toBe(host.url)
  expect(await browser.send('Page.getInstallabilityErrors')).toEqual({ installabilityErrors: [] })
  await context.close()
})

test('stores the site once the page has loaded, and not the command line', async ({ page, host }) => {
  let releasePicture = () => {}
  const held = new Promise<void>((resolve) => (releasePicture = resolve))
  // A picture that is slow to come holds back the load event.
  await page.route('**/slow.png', (route) => held.then(() => route.abort()))
  await page.addInitScript(() => addEventListener('DOMContentLoaded', () => (new Image().src = 'slow.png')))
  await page.goto('./', { waitUntil: 'commit' })
  await button(page, 'Layout calculator').click()
  await expect(page.getByRole('dialog').getByRole('textbox').first()).toBeVisible()
  expect(host.requests.filter(({ url }) => /sw\.js|workbox/.test(url))).toEqual([])
  releasePicture()

  const stored = await page.evaluate(async () => {
    await navigator.serviceWorker.ready
    const cache = await caches.open((await caches.keys())[0])
    return (await cache.keys()).map(({ url }) => url.split('?')[0])
  })
  const files = readdirSync(dist, { recursive: true, encoding: 'utf8' }).map((name) => name.replaceAll('\\', '/'))
  const site = files.filter((name) => name.includes('.') && !/^(cli\/|sw\.js|NOTICES)/.test(name))
  expect(stored.map((url) => fileAt(host, url)).sort()).toEqual(site.sort())
})

test('works offline after one visit, in the same tab and in a new one', async ({ page, context, host }) => {
  await visit(page)
  host.isDown = true
  await view(page, fixture('corpus/hf_images.parquet'))
  await expectExport(page)

  const tab = await context.newPage()
  await tab.goto('./?sample=reshaped.parquet')
  await firstPicture(tab)
  await expectExport(tab)
  await expectPooledExport(tab)
})

test('leaves ranges and other addresses to the network', async ({ page, host }) => {
  await visit(page)
  host.requests = []
  await page.goto('./?url=samples/reshaped.parquet')
  await firstPicture(page)
  expect(host.requests.some(({ url, headers }) => url.endsWith('reshaped.parquet') && headers.range)).toBe(true)

  expect((await page.goto('NOTICES.txt'))!.fromServiceWorker()).toBe(false)
})

test('keeps no offline copy under the local server', async ({ page }) => {
  const server = spawn(process.execPath, [cli, sample('reshaped.parquet'), '--no-open', '--port', '0'])
  try {
    await page.goto(String(await once(server.stdout, 'data')).trim(), { waitUntil: 'networkidle' })
    await firstPicture(page)
    expect(await page.evaluate(() => navigator.serviceWorker.getRegistrations())).toEqual([])
  } finally {
    server.kill()
  }
})

test.describe('a new release', () => {
  let next: string
  const scriptOf = (page: Page) => page.locator('script[src]').getAttribute('src') as Promise<string>
  const offer = (page: Page) => page.getByRole('status').filter({ hasText: 'A new version is ready' })

  test.beforeAll(() => {
    next = test.info().outputPath('next')
    // Every script differs, and so has another name.
    execSync('npx vite build --minify false', { env: { ...process.env, STRIDESCOPE_DIST: next }, stdio: 'pipe' })
  })

  test('is offered, and takes over only when no other tab needs the old files', async ({ page, context, host }) => {
    await visit(page)
    const old = await scriptOf(page)
    expect(existsSync(join(next, old))).toBe(false)
    host.folderFor = () => next
    await page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')))
    await expect(offer(page)).toBeVisible()
    await expectAccessible(page)

    const tab = await context.newPage()
    await tab.goto('./')
    expect(await scriptOf(tab)).toBe(old)
    await button(tab, 'Reload').click()
    await expect(offer(tab)).toContainText('Close them')

    await view(page, sample('reshaped.parquet'))
    await expectExport(page)
    await page.close()

    await expect.poll(() => tab.evaluate(async () => (await navigator.locks.query()).held)).toHaveLength(1)
    await Promise.all([tab.waitForEvent('load'), button(tab, 'Reload').click()])
    expect(readFileSync(join(next, 'index.html'), 'utf8')).toContain(await scriptOf(tab))
    host.isDown = true
    await view(tab, sample('reshaped.parquet'))
    await expect(offer(tab)).toBeHidden()
  })

  test('is refused while the host still serves the old page with it', async ({ page, host }) => {
    await visit(page)
    host.folderFor = (path) => (path === '/index.html' ? dist : next)
    const outcome = await page.evaluate(async () => {
      const registration = await navigator.serviceWorker.ready
      await registration.update()
      const worker = registration.installing!
      await new Promise((changed) => worker.addEventListener('statechange', changed))
      return worker.state
    })
    expect(outcome).toBe('redundant')
  })
})
