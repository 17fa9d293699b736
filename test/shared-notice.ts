import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { hasShared } from './paths.ts'

/** A global setup for vitest and Playwright: after the run, it names the test files that lacked their outside sets. */
export default function setup() {
  return () => {
    if (hasShared) return
    const skipping = (process.env.VITEST ? ['src', 'test'] : ['e2e'])
      .flatMap((folder) => readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name)))
      .filter((path) => /\.(test|spec)\.ts$/.test(path) && readFileSync(path, 'utf8').includes('hasShared'))
    if (skipping.length > 0) console.warn(`There is no ../shared, so its sets are skipped in ${skipping.join(', ')}`)
  }
}
