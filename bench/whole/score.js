// node bench/whole/score.js FOLDER [KIND]: scores the data sets of a truth.json, in one process.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { build } from 'vite'

const outDir = mkdtempSync(join(tmpdir(), 'stridescope-score-'))
try {
  const output = { entryFileNames: '[name].mjs', chunkFileNames: '[name]-[hash].mjs' }
  await build({
    configFile: false,
    logLevel: 'error',
    publicDir: false,
    ssr: { noExternal: true },
    build: { ssr: join(import.meta.dirname, 'judge.js'), outDir, rolldownOptions: { output } },
  })
  const { score } = await import(pathToFileURL(join(outDir, 'judge.mjs')))
  await score(...process.argv.slice(2))
} finally {
  rmSync(outDir, { recursive: true })
}
