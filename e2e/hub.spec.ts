import { expect, test as base } from '@playwright/test'
import { readFileSync } from 'node:fs'
import { browserArgs, findTestBrowser } from '../scripts/find-browser.js'
import { standInHub, TOKEN } from '../test/hub.ts'
import { sample } from '../test/paths.ts'
import { button, field, firstPicture, preview } from './helpers.ts'

const SITE = 'https://huggingface.co'

const test = base.extend<{ hub: Awaited<ReturnType<typeof standInHub>> }>({
  async hub({ context }, provide) {
    const hub = await standInHub()
    hub.settings.nextPageAt = SITE
    await context.route(`${SITE}/**`, async (route) => {
      const url = route.request().url().replace(SITE, hub.url)
      // A route does not see the request that follows a redirect, so only the one to the CDN is left to the browser.
      await route.fulfill({ response: await route.fetch({ url, maxRedirects: url.endsWith('.md') ? 1 : 0 }) })
    })
    await provide(hub)
    await context.unrouteAll({ behavior: 'ignoreErrors' })
    hub.close()
  },
})

// No name resolves, so that nothing can reach the real hub.
const args = [...browserArgs, '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1']
test.use({ launchOptions: { executablePath: findTestBrowser(), args } })

test('a gated data set asks for a token, which only the hub sees', async ({ page, context, hub }) => {
  const shard = readFileSync(sample('channels-last.parquet'))
  const names = [...Array.from({ length: 8 }, (_, index) => `train-0000${index}-of-00008`), 'test-00000-of-00001']
  const files = Object.fromEntries(names.map((name) => [`data/${name}.parquet`, shard]))
  hub.push('datasets/o/set', { ...files, 'README.md': '' }, { access: 'gated' })
  hub.settings.pageSize = 4

  await page.goto('./')
  await field(page, 'Address of a file').fill('huggingface.co/datasets/o/set')
  await button(page, 'Open URL').click()
  const dialog = page.getByRole('dialog')
  await expect(dialog.getByRole('alert')).toContainText('is gated')
  await dialog.getByLabel('Hugging Face token').fill(TOKEN)
  await page.keyboard.press('Enter')
  await firstPicture(page)
  await expect(field(page, 'Shard')).toHaveValue('')
  await field(page, 'Split').selectOption({ index: 0 })
  await expect(page).toHaveTitle(/test-00000/)
  await page.goBack()
  await expect(page).toHaveTitle(/train-\*/)
  await expect(preview(page)).toBeVisible()

  expect(hub.cdn.requests.length).toBeGreaterThan(names.length)
  const kept = [page.url(), await page.content(), await context.storageState({ indexedDB: true }), hub.cdn.requests]
  expect(JSON.stringify([kept, await page.evaluate(() => [history.state, sessionStorage])])).not.toContain(TOKEN)
  await page.reload()
  await expect(dialog.getByRole('alert')).toContainText('is gated')
})
