// @ts-check
// Files of awkward proportions: uneven rows, very many parts, one huge row, and ten times the rows.
import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { compare, measure, ours, text } from './measure.js'
import { dir, isWanted, printHead, printRow } from './settings.js'

const TRANSPOSE = ['--to', 'WH']

/** Makes the file on first use. @param {string} name @returns {string} */
function pathOf(name) {
  const path = join(dir, 'scale', name)
  if (!existsSync(path)) execFileSync('python', ['bench/scale_make.py', join(dir, 'scale'), name], { stdio: 'inherit' })
  return path
}

/** @param {string} work @param {string} name @param {string[]} recipe @returns {(out: string) => string[]} */
function command(work, name, recipe) {
  const path = pathOf(name)
  return (out) => [...ours, work, path, ...({ convert: [out, ...recipe], diff: [path] }[work] ?? [])]
}

/** @type {[name: string, recipe: string[], works: string[]][]} */
const LARGE_ROWS = [
  ['uneven-500.arrow', ['--flip', '0'], ['convert', 'stats', 'check', 'diff']],
  ['uneven-1500.arrow', ['--flip', '0'], ['convert']],
  ['uneven-500.parquet', ['--flip', '0'], ['convert', 'stats']],
  ['strings-500.arrow', TRANSPOSE, ['convert', 'diff']],
  ['strings-1500.arrow', TRANSPOSE, ['convert']],
  ['strings-500.parquet', TRANSPOSE, ['convert']],
  ['row-500.arrow', ['--to', 'HWD'], ['convert']],
]

/** Run once each, since it is the memory that counts. @returns {void} */
function benchLargeRows() {
  printHead('Work', 'Stridescope')
  for (const [name, recipe, works] of LARGE_ROWS) {
    for (const work of works) {
      const label = `scale ${work} ${name}`
      if (isWanted(label)) printRow(label, text(measure('out.parquet', command(work, name, recipe))))
    }
  }
  console.log()
}

/** @type {[name: string, recipe: string[], output: string][]} */
const MANY_PARTS = [
  ['groups-20000.parquet', TRANSPOSE, 'out.parquet'],
  ['shards-3000', TRANSPOSE, 'folder'],
  ['columns-5000.parquet', [], 'out.parquet'],
]

/** @returns {void} */
function benchManyParts() {
  printHead('Work', 'Stridescope', 'pyarrow and numpy', 'Times as long')
  for (const [name, recipe, output] of MANY_PARTS) {
    for (const work of ['convert', 'stats']) {
      const label = `scale ${work} ${name}`
      if (!isWanted(label)) continue
      const peerCommand = ['python', 'bench/scale_peer.py', work, pathOf(name)]
      const [own, peer] = compare(output, command(work, name, recipe), (out) => [...peerCommand, out])
      printRow(label, text(own), text(peer), (own.seconds / peer.seconds).toFixed(1))
    }
  }
  console.log()
}

/** @returns {void} */
function benchTenTimes() {
  printHead('Work', '200,000 rows of 28 × 28', '2,000,000 rows')
  for (const work of ['convert', 'stats', 'check', 'diff']) {
    const label = `scale ${work} digits`
    if (!isWanted(label)) continue
    const names = ['digits-200000.parquet', 'digits-2000000.parquet']
    printRow(label, ...names.map((name) => text(measure('out.parquet', command(work, name, TRANSPOSE)))))
  }
  console.log()
}

/** @returns {void} */
export function benchScale() {
  benchLargeRows()
  benchManyParts()
  benchTenTimes()
}
