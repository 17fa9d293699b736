import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { cli } from './paths.ts'

/** A new folder, removed after the test, and the built command line running in it. */
export function inFolder() {
  const cwd = mkdtempSync(join(tmpdir(), 'stridescope é '))
  onTestFinished(() => rmSync(cwd, { recursive: true, force: true }))
  return {
    cwd,
    at: (name: string) => join(cwd, name),
    run: (...args: string[]) =>
      spawnSync(process.execPath, [cli, ...args], { cwd, encoding: 'utf8', maxBuffer: 2 ** 28 }),
  }
}
