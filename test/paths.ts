import { existsSync } from 'node:fs'
import { resolve } from 'node:path'

const root = resolve(import.meta.dirname, '..')

export const fixture = (name: string) => resolve(root, 'test/fixtures', name)
export const sample = (name: string) => resolve(root, 'public/samples', name)

/** Larger outside test sets, run only where the folder stands beside the project. */
export const shared = (name: string) => resolve(root, '../shared', name)
export const hasShared = existsSync(shared('corpus'))

export const dist = resolve(root, process.env.STRIDESCOPE_DIST ?? 'dist')
export const cli = resolve(dist, 'cli/stridescope.js')
