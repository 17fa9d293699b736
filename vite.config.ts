import react from '@vitejs/plugin-react'
import { defineConfig } from 'vite'
import { contentPolicyTag } from './scripts/vite/content-policy.ts'
import { licenceNotices } from './scripts/vite/notices.ts'
import { trimLibraries } from './scripts/vite/trim.ts'
import { webApp } from './scripts/vite/web-app.ts'

const outDir = process.env.STRIDESCOPE_DIST ?? 'dist'
// The service worker is a later build of its own.
const notices = licenceNotices(['workbox-precaching', 'workbox-routing', 'workbox-strategies', 'workbox-core'])

export default defineConfig({
  // Relative addresses let the site work from any sub-path.
  base: './',
  plugins: [react(), contentPolicyTag(), notices.write(), webApp(outDir)],
  worker: {
    format: 'es',
    plugins: () => [trimLibraries(), notices.collect()],
    // Safari runs a worker's entry again when a chunk imports it, which forks its state. So all else leaves the entry.
    rolldownOptions: {
      output: {
        codeSplitting: { groups: [{ name: 'shared', tags: ['$initial'], test: (id) => !id.endsWith('main.ts') }] },
      },
    },
  },
  build: { target: 'es2022', outDir },
})
