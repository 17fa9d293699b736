import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Plugin } from 'vite'

const PACKAGE_FOLDER = /^[^\0]*\/node_modules\/(@[^/]+\/)?[^/]+/
const LICENCE_FILE = /^(licen[cs]e|copying|notice)/i
/** Code that arrives as WebAssembly, through scripts/build-kernels.js, and so is in no module's path. */
const EMBEDDED = ['@cwasm/jpeg-turbo', '@foxglove/wasm-zstd', 'assemblyscript', 'zstddec']

const read = (folder: string, name: string): string => readFileSync(join(folder, name), 'utf8').trim()

function packageNotice(folder: string): string {
  const { name, version, license } = JSON.parse(read(folder, 'package.json')) as Record<string, string>
  const texts = readdirSync(folder).filter((file) => LICENCE_FILE.test(file))
  return [`${name} ${version} (${license})`, ...texts.map((file) => read(folder, file))].join('\n\n')
}

/**
 * Writes NOTICES.txt: the licences of the bundled packages, of `others`, and those in licenses/. Vite's `build.license`
 * does not see into workers, so their builds take `collect`.
 */
export function licenceNotices(others: string[] = []): { collect: () => Plugin; write: () => Plugin } {
  const folders = new Set([...EMBEDDED, ...others].map((name) => join('node_modules', name)))
  const collect = (): Plugin => ({
    name: 'licence-notices',
    renderChunk(_, { moduleIds }) {
      for (const folder of moduleIds.map((id) => PACKAGE_FOLDER.exec(id)?.[0])) if (folder) folders.add(folder)
    },
  })
  const write = (): Plugin => ({
    ...collect(),
    generateBundle() {
      const notices = [
        read('.', 'LICENSE'),
        'Stridescope is under the licence above. It includes the software below.',
        ...[...new Set([...folders].map(packageNotice))].sort(),
        ...readdirSync('licenses').map((name) => read('licenses', name)),
      ]
      this.emitFile({ type: 'asset', fileName: 'NOTICES.txt', source: notices.join(`\n\n${'='.repeat(80)}\n\n`) })
    },
  })
  return { collect, write }
}
