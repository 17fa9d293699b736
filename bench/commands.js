// @ts-check
// The command line beside pyarrow and numpy. Our time is the whole command; the peer's leaves out its start-up.
import { join } from 'node:path'
import { compare, ours, text } from './measure.js'
import { dir, isWanted, printHead, printRow } from './settings.js'

const PEER = 'bench/peer.py'
const TO_CHW = ['--to', 'CHW']

/** The flags that do to each file what the peer does. @type {Record<string, string[]>} */
const RECIPES = {
  'u8_hwc.parquet': TO_CHW,
  'f32_chw.parquet': ['--to', 'HWC'],
  'u8_hwc.arrow': TO_CHW,
  'f32_chw.arrow': ['--to', 'HWC'],
  'u8_tenth.parquet': TO_CHW,
  'u8_tenth.arrow': TO_CHW,
  'u8_zstd.parquet': TO_CHW,
  'u8_lz4.feather': TO_CHW,
  'variable.parquet': TO_CHW,
  'nested.parquet': ['--to', '2,0,1'],
  'tiny.parquet': ['--to', 'WH'],
  'masks.parquet': ['--to', 'WH'],
}

/** A few rows by number, and a tenth of all rows, so that every batch has some. */
const RULES = ['--at 7,33,90:151 --flip W', '--at ::10 --flip C'].map((rule) => rule.split(' '))

/** @returns {void} */
export function benchRules() {
  printHead('Work', 'With two rules', 'Without', 'Times as long')
  const rules = RULES.flatMap((rule) => ['--column', '*', ...rule])
  for (const name of ['u8_hwc.parquet', 'u8_hwc.arrow', 'f32_chw.parquet']) {
    for (const recipe of [RECIPES[name], []]) {
      const label = ['rules', name, ...recipe].join(' ')
      if (!isWanted(label)) continue
      const plain = recipe.length > 0 ? ['--column', '*', ...recipe] : []
      /** @param {string[]} flags @returns {(out: string) => string[]} */
      const side = (flags) => (out) => [...ours, 'convert', join(dir, name), out, ...flags]
      const [ruled, without] = compare(name, side([...rules, ...plain]), side(plain))
      printRow(label, text(ruled), text(without), (ruled.seconds / without.seconds).toFixed(2))
    }
  }
  console.log()
}

/** @returns {void} */
export function benchCommands() {
  printHead('Work', 'Stridescope', 'pyarrow and numpy', 'Times as fast', 'Output size', '`cp`')
  for (const work of ['extract', 'convert']) {
    for (const [name, recipe] of Object.entries(RECIPES)) {
      const [label, file] = [`${work} ${name}`, join(dir, name)]
      if (!isWanted(label) || (work === 'extract' && /\.arrow|tenth/.test(name))) continue
      const [own, peer, copy] =
        work === 'extract'
          ? compare(
              'row.npy',
              (out) => [...ours, work, file, '--row=-1', '-o', out],
              () => ['python', PEER, 'row', file, '-1'],
            )
          : compare(
              name,
              (out) => [...ours, work, file, out, ...recipe],
              (out) => ['python', PEER, work, file, out],
              (out) => ['cp', file, out],
            )
      const written = copy ? [`${(own.bytes / peer.bytes).toFixed(2)}×`, `${copy.seconds.toFixed(2)} s`] : ['', '']
      printRow(label, text(own), text(peer), (peer.seconds / own.seconds).toFixed(1), ...written)
    }
  }
  console.log()
}
