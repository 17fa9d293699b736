// @ts-check
import { spawnSync } from 'node:child_process'
import { statSync } from 'node:fs'
import { freshOutput, median, runs } from './settings.js'

/** @typedef {{ seconds: number, peakMiB: number, bytes: number }} Measure */

export const ours = [process.execPath, '--require', './bench/peak.cjs', 'dist/cli/stridescope.js']

/** Runs a command once. Its last line, if it prints one, is JSON that adds to the result. @param {string} output @param {(path: string) => string[]} commandFor @returns {Measure} */
export function measure(output, commandFor) {
  const path = freshOutput(output)
  const [program, ...args] = commandFor(path)
  const began = performance.now()
  const { status, stdout, stderr } = spawnSync(program, args, { encoding: 'utf8', maxBuffer: Infinity })
  const seconds = (performance.now() - began) / 1000
  // `check` and `diff` give 1 for what they find.
  if (status !== 0 && (status !== 1 || program !== ours[0])) throw new Error(`${args.join(' ')} failed: ${stderr}`)
  const printed = JSON.parse(stdout.trimEnd().split('\n').at(-1) || '{}')
  return { seconds, bytes: statSync(path, { throwIfNoEntry: false })?.size, ...printed }
}

/** Takes the sides in turn, so that they meet the same noise. @param {string} output @param {...(path: string) => string[]} sides @returns {Measure[]} */
export function compare(output, ...sides) {
  const rounds = Array.from({ length: runs }, () => sides.map((side) => measure(output, side)))
  return sides.map((_, side) => ({
    seconds: median(rounds.map((round) => round[side].seconds)),
    peakMiB: Math.max(...rounds.map((round) => round[side].peakMiB)),
    bytes: rounds[0][side].bytes,
  }))
}

/** @param {Measure} result @returns {string} */
export const text = ({ seconds, peakMiB }) => `${seconds.toFixed(2)} s, ${Math.round(peakMiB)} MiB`
