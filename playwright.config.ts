import { defineConfig } from '@playwright/test'
import { availableParallelism } from 'node:os'
import { resolve } from 'node:path'
import { browserArgs, findFirefox, findTestBrowser } from './scripts/find-browser.js'

const port = Number(process.env.PORT ?? 4173)
const dist = process.env.STRIDESCOPE_DIST ?? 'dist'
const outputDir = `test-results/${port}`

export default defineConfig({
  testDir: 'e2e',
  outputDir,
  globalSetup: './test/shared-notice.ts',
  // The default, half of the cores, is one on a small machine.
  workers: Math.max(2, availableParallelism() >> 1),
  timeout: 90_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: {
    // A sub-path, so that every test also shows that the site needs no particular address.
    baseURL: `http://127.0.0.1:${port}/tools/stridescope/`,
    actionTimeout: 30_000,
    viewport: { width: 1280, height: 720 },
    // Storing the whole site for each test is slow. The tests of that turn it on.
    serviceWorkers: 'block',
  },
  projects: [
    { name: 'chromium', use: { launchOptions: { executablePath: findTestBrowser(), args: browserArgs } } },
    {
      name: 'firefox',
      testMatch: ['journey.spec.ts', 'browsers.spec.ts'],
      // This channel drives an ordinary Firefox. Playwright has it up to 1.64.
      use: {
        browserName: 'firefox',
        channel: 'moz-firefox',
        launchOptions: { executablePath: findFirefox(), downloadsPath: resolve(outputDir, 'downloads') },
      },
    },
  ],
  webServer: {
    // The last run's server is killed, and Vite takes its lock for held until the process is reaped.
    command: `npx vite preview --bypass-lock --host 127.0.0.1 --port ${port} --strictPort --base /tools/stridescope/ --outDir "${dist}"`,
    port,
  },
})
