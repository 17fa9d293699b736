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

const FEW_ROWS = '--column * --at 7,33,90:151 --flip W'
/** A few rows by number, as a repair has; and also a tenth of all rows, so that every batch has some. */
const RULES = [FEW_ROWS, `${FEW_ROWS} --column * --at ::10 --flip C`].map((rules) => rules.split(' '))

/** Our command, the peer's work that it is held against, and the files. @type {[string, string, ...string[]][]} */
const PASSES = [
  ['stats', 'stats', 'u8_hwc.parquet'],
  ['stats', 'stats', 'f32_chw.parquet'],
  ['check', 'stats', 'f32_chw.parquet'],
  ['diff', 'diff', 'f32_chw.parquet', 'f32_edited.parquet'],
  ['check', 'pictures-stats', 'jpeg.parquet'],
]

/** @param {string} label @param {string} output @param {...(path: string) => string[]} sides @returns {void} */
function benchPair(label, output, ...sides) {
  if (!isWanted(label)) return
  const [own, peer] = compare(output, ...sides)
  printRow(label, text(own), text(peer), (peer.seconds / own.seconds).toFixed(1))
}

/** @returns {void} */
export function benchPasses() {
  printHead('Work', 'Stridescope', 'Peer', 'Times as fast')
  for (const [command, work, ...names] of PASSES) {
    const files = names.map((name) => join(dir, name))
    benchPair(
      `${command} ${names.join(' ')}`,
      'nothing',
      () => [...ours, command, ...files],
      () => ['python', PEER, work, ...files],
    )
  }
  const segmented = join(dir, 'segmented_zstd.parquet')
  benchPair(
    'convert segmented_zstd.parquet --column mask --flip W',
    'flipped.parquet',
    (out) => [...ours, 'convert', segmented, out, '--column', 'mask', '--flip', 'W'],
    (out) => ['python', PEER, 'flip-masks', segmented, out],
  )
  // Both sides write PNG. All 10,000 pictures would take the peer a quarter of an hour, and 5 GB.
  const few = join(dir, 'jpeg_few.parquet')
  benchPair(
    'convert jpeg_few.parquet --flip W',
    'flipped.parquet',
    (out) => [...ours, 'convert', few, out, '--flip', 'W'],
    (out) => ['python', PEER, 'pictures-flip', few, out],
  )
  console.log()
}

/** @returns {void} */
export function benchRules() {
  printHead('Work', 'Without rules', 'Times as long with 63 rows', 'With a tenth more')
  for (const name of ['u8_hwc.parquet', 'u8_hwc.arrow', 'f32_chw.parquet']) {
    for (const recipe of [RECIPES[name], []]) {
      const label = ['rules', name, ...recipe].join(' ')
      if (!isWanted(label)) continue
      const plain = recipe.length > 0 ? ['--column', '*', ...recipe] : []
      /** @param {string[]} flags @returns {(out: string) => string[]} */
      const side = (flags) => (out) => [...ours, 'convert', join(dir, name), out, ...flags]
      const [without, ...ruled] = compare(name, ...[[], ...RULES].map((rules) => side([...rules, ...plain])))
      printRow(label, text(without), ...ruled.map(({ seconds }) => (seconds / without.seconds).toFixed(2)))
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
