import { defineConfig } from 'vite'
import { licenceNotices } from './scripts/vite/notices.ts'
import { trimLibraries } from './scripts/vite/trim.ts'

// The command line is bundled whole, so the installed package has no dependencies and starts quickly.
export default defineConfig({
  publicDir: false,
  plugins: [trimLibraries(), licenceNotices().write()],
  ssr: { noExternal: true },
  build: {
    ssr: true,
    target: 'node20',
    outDir: `${process.env.STRIDESCOPE_DIST ?? 'dist'}/cli`,
    rolldownOptions: {
      input: { stridescope: 'src/cli/main.ts', 'pool-worker': 'src/cli/pool-worker.ts' },
      // The page needs those imports to be dynamic. Here the `shared` chunk takes them in on purpose.
      checks: { ineffectiveDynamicImport: false },
      // Side by side, so that any chunk finds the worker and the site by a relative path.
      output: {
        chunkFileNames: '[name]-[hash].js',
        // Node takes half a millisecond for each file, so what several commands use is one.
        codeSplitting: { groups: [{ name: 'shared', minShareCount: 3, maxModuleSize: 60_000 }] },
        // Each thread parses it at every start. Names stay, for stack traces.
        minify: { mangle: false, compress: true, codegen: true },
      },
    },
  },
})
