// Compiles each AssemblyScript file of src/core/kernels/assembly/ into a TypeScript module that embeds its
// WebAssembly, so that the site, the command line and the tests all load a kernel by importing it.
import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

const kernels = join(import.meta.dirname, '../src/core/kernels')
const [sources, generated] = [join(kernels, 'assembly'), join(kernels, 'generated')]
const FLAGS = '-O3 --noAssert --runtime stub --enable simd --use abort= --initialMemory 1'.split(' ')

/** Subfolders hold code that the kernels import. */
const files = readdirSync(sources, { recursive: true }).filter((name) => name.endsWith('.ts'))
const entries = readdirSync(sources).filter((name) => name.endsWith('.ts'))

function stampOf(entry) {
  const inputs = files.filter((name) => name === entry || !entries.includes(name)).map((name) => join(sources, name))
  const hash = createHash('sha256')
  for (const path of [import.meta.filename, ...inputs]) hash.update(readFileSync(path))
  return `// Generated from assembly/${entry} by scripts/build-kernels.js: ${hash.digest('hex')}\n`
}

async function compile(entry) {
  const { default: asc } = await import('assemblyscript/asc')
  let binary
  const { error } = await asc.main([entry, '--baseDir', sources, '--outFile', 'kernel.wasm', ...FLAGS], {
    stderr: process.stderr,
    writeFile: (_, contents) => void (binary = contents),
  })
  if (error) throw new Error(`assembly/${entry} does not compile`, { cause: error })
  return Buffer.from(binary).toString('base64')
}

mkdirSync(generated, { recursive: true })
for (const entry of entries) {
  const [target, stamp] = [join(generated, entry), stampOf(entry)]
  if (existsSync(target) && readFileSync(target, 'utf8').startsWith(stamp)) continue
  const draft = `${target}.${process.pid}`
  writeFileSync(draft, `${stamp}export default '${await compile(entry)}' as string\n`)
  renameSync(draft, target)
}
