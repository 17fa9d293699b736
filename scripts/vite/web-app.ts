import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Plugin } from 'vite'
import { VitePWA } from 'vite-plugin-pwa'
import project from '../../package.json' with { type: 'json' }

/** The manifest, and the service worker with its list of the files in `outDir`. */
export function webApp(outDir: string): Plugin[] {
  // A host that still serves a file of the last release then fails the install, which is tried again later.
  const integrityOf = (url: string): string =>
    `sha256-${createHash('sha256')
      .update(readFileSync(join(outDir, url)))
      .digest('base64')}`
  return VitePWA({
    strategies: 'injectManifest',
    srcDir: 'src/offline',
    filename: 'sw.ts',
    injectRegister: false,
    includeManifestIcons: false,
    injectManifest: {
      rollupFormat: 'iife',
      globPatterns: ['index.html', 'icon*', 'assets/*', 'samples/**'],
      manifestTransforms: [
        (entries) => ({ manifest: entries.map((entry) => ({ ...entry, integrity: integrityOf(entry.url) })) }),
      ],
    },
    manifest: {
      name: 'Stridescope',
      short_name: 'Stridescope',
      description: project.description,
      theme_color: '#1c2133',
      background_color: '#1c2133',
      icons: [192, 512].map((size) => ({ src: `icon-${size}.png`, sizes: `${size}x${size}`, type: 'image/png' })),
    },
  })
}
