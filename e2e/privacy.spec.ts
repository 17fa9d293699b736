import { expect, type Page } from '@playwright/test'
import { readdirSync } from 'node:fs'
import { CONTENT_POLICY } from '../src/core/site/content-policy.ts'
import { dist, sample } from '../test/paths.ts'
import { button } from './helpers.ts'
import { expectExport, expectPooledExport, view } from './site-helpers.ts'
import { fileAt, test } from './static-host.ts'

async function repairAndExport(page: Page) {
  await expectPooledExport(page)
  await page.goto('./')
  await view(page, sample('reshaped.parquet'))
  await button(page, 'Reinterpret as HWC').click()
  await button(page, 'Reorder to CHW').click()
  await expectExport(page)
}

/** The policy forbids this and it needs no network, so it shows that violations are noticed. */
const breakPolicy = () => fetch('data:,').then(String, () => 'refused')

test('the page carries the content policy, and works under it', async ({ page }) => {
  const violations: string[] = []
  await page.exposeFunction('report', (directive: string) => violations.push(directive))
  await page.addInitScript('addEventListener("securitypolicyviolation", (event) => report(event.effectiveDirective))')
  await repairAndExport(page)
  await expect(page.locator('meta[http-equiv=Content-Security-Policy]')).toHaveAttribute('content', CONTENT_POLICY)
  expect(violations).toEqual([])

  expect(await page.evaluate(breakPolicy)).toBe('refused')
  await expect.poll(() => violations).toEqual(['connect-src'])
})

test('the workers work under the policy as a header', async ({ page, host }) => {
  host.headers = { 'content-security-policy': `${CONTENT_POLICY}; report-uri /violation` }
  const reports = () => host.requests.filter(({ url }) => url === '/violation')
  await repairAndExport(page)
  expect(reports()).toHaveLength(0)

  expect(await page.workers()[0].evaluate(breakPolicy)).toBe('refused')
  await expect.poll(reports).toHaveLength(1)
})

test.describe(() => {
  test.use({ serviceWorkers: 'allow' })

  test("opening, repairing and exporting ask only for the app's own files", async ({ page, context, host }) => {
    const addresses: string[] = []
    context.on('request', (request) => addresses.push(request.url()))
    page.on('websocket', (socket) => addresses.push(socket.url()))
    await repairAndExport(page)

    const own = readdirSync(dist, { recursive: true, encoding: 'utf8' }).map((name) => name.replaceAll('\\', '/'))
    const asked = [...addresses, ...host.requests.map(({ url }) => url)].map((address) => fileAt(host, address))
    expect(addresses.join()).toContain('assets/writer-')
    expect(asked.filter((name) => !own.includes(name))).toEqual([])
    expect(host.requests.filter(({ method }) => method !== 'GET')).toEqual([])
    expect(page.url()).toContain('reshaped')
    expect(JSON.stringify(host.requests.map(({ headers }) => headers))).not.toContain('reshaped')
  })
})
