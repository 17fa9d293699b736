import { defineConfig } from '@playwright/test'
import { browserArgs, findBrowser } from './scripts/find-browser.js'

const port = Number(process.env.PORT ?? 4173)
const dist = process.env.STRIDESCOPE_DIST ?? 'dist'

export default defineConfig({
  testDir: 'e2e',
  outputDir: `test-results/${port}`,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: {
    // A sub-path, so that every test also shows that the site needs no particular address.
    baseURL: `http://127.0.0.1:${port}/tools/stridescope/`,
    actionTimeout: 30_000,
    viewport: { width: 1280, height: 720 },
    launchOptions: { executablePath: findBrowser(), args: browserArgs },
  },
  webServer: {
    command: `npx vite preview --host 127.0.0.1 --port ${port} --strictPort --base /tools/stridescope/ --outDir "${dist}"`,
    port,
  },
})
