// @ts-check
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'

const COMMANDS = ['google-chrome', 'google-chrome-stable', 'chromium', 'chromium-browser']
const INSTALLS = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
]

export const browserArgs = ['--disable-background-networking', '--disable-component-update', '--disable-quic']

/** @param {string[]} commands @returns {string | undefined} */
export function findOnPath(commands) {
  const folders = (process.env.PATH ?? '').split(delimiter)
  return commands.flatMap((command) => folders.map((folder) => join(folder, command))).find(existsSync)
}

/** An installed Chrome or Chromium; without one, Playwright uses its own. @returns {string | undefined} */
export function findBrowser() {
  return process.env.CHROME_PATH ?? findOnPath(COMMANDS) ?? INSTALLS.find(existsSync)
}

/** Debian's build without windows opens a page in less time, which every test does. @returns {string | undefined} */
export function findTestBrowser() {
  return process.env.CHROME_PATH ?? findOnPath(['chromium-headless-shell']) ?? findBrowser()
}

/** @returns {string | undefined} */
export function findFirefox() {
  return process.env.FIREFOX_PATH ?? findOnPath(['firefox-esr', 'firefox'])
}
