// @ts-check
import { mkdirSync, rmSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'

const { values } = parseArgs({
  options: {
    dir: { type: 'string', default: '.cache/bench' },
    runs: { type: 'string', default: '3' },
    only: { type: 'string', default: '' },
  },
})

export const dir = resolve(values.dir)
export const runs = Number(values.runs)

/** @param {string} label @returns {boolean} */
export const isWanted = (label) => new RegExp(values.only).test(label)

/** A path in an empty folder, so that no run pays for removing the last one's output. @param {string} name @returns {string} */
export function freshOutput(name) {
  rmSync(join(dir, 'out'), { recursive: true, force: true })
  mkdirSync(join(dir, 'out'))
  return join(dir, 'out', name)
}

/** @param {number[]} numbers @returns {number} */
export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1]

/** @param {...string} cells @returns {void} */
export const printRow = (...cells) => console.log(`| ${cells.join(' | ')} |`)

/** @param {...string} titles @returns {void} */
export function printHead(...titles) {
  printRow(...titles)
  printRow(...titles.map(() => '---'))
}
