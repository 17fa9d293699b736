// @ts-check
// Makes sure that the browser tests have a browser.
import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { chromium } from '@playwright/test'
import { findBrowser } from './find-browser.js'

/** @param {string} command @returns {boolean} */
const succeeds = (command) => spawnSync(command, { shell: true, stdio: 'inherit' }).status === 0

const isRoot = process.getuid?.() === 0
const apt = 'apt-get update && apt-get install -y chromium chromium-headless-shell'
const found =
  findBrowser() ||
  existsSync(chromium.executablePath()) ||
  succeeds(`npx playwright install chromium${isRoot ? ' --with-deps' : ''}`) ||
  (isRoot && succeeds(apt))

if (!found) {
  console.error(
    `The browser tests need Chrome or Chromium. Set CHROME_PATH, or on Debian run:\n\n  sudo sh -c '${apt}'\n`,
  )
  process.exit(1)
}
