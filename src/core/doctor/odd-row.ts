import { rowMajorStrides } from '../view.ts'
import { holdsItsOwn, type Lines } from './declared.ts'
import { fitLines, isEvident, isPictureSized, isPossible } from './lines.ts'
import { findPictures, type Picture, sizeOf } from './picture.ts'
import { Probe, scatter, type Signal } from './probe.ts'
import { SEARCH_SAMPLES } from './reading.ts'

const GLANCE_SAMPLES = 64
const LOOK_SAMPLES = 768

type Geometry = Pick<Picture, 'shape' | 'dimNames'> & Partial<Pick<Picture, 'strides'>>

/** The lines that the usual mistakes would give: the channels on the other side, or another width. */
function rivalsOf(expected: Geometry, { step, line }: Lines): Lines[] {
  const [height, width, channels] = ['H', 'W', 'C'].map((name) => sizeOf(expected, name))
  const otherStep = step > 1 ? 1 : channels
  return [
    { step: otherStep, line: width * otherStep },
    { step, line: height * step },
    { step, line: Math.floor(width / 2) * step },
  ].filter((rival) => rival.line !== line)
}

/**
 * Makes a test of whether one row of `length` elements shows another picture than the column's. It goes in three
 * stages, each far dearer and far rarer than the last, so that a sound row costs a few hundred reads.
 */
export function oddRowTest(expected: Geometry, length: number): (row: Signal) => Picture | null {
  const strides = expected.strides ?? rowMajorStrides(expected.shape)
  const [step, line] = ['W', 'H'].map((name) => strides[expected.dimNames.indexOf(name)])
  const own = { step, line }
  const rivals = rivalsOf(expected, own).filter((rival) => isPictureSized(length, rival.step, rival.line))
  if (!isPictureSized(length, step, line)) return () => null
  const reach = Math.max(line, ...rivals.map((rival) => rival.line))
  const places = Int32Array.from({ length: GLANCE_SAMPLES }, (_, sample) => scatter(sample, length - reach))

  const glance = ({ read, start }: Signal, lag: number): number => {
    let sum = 0
    for (const place of places) sum += Math.abs(read(start + place + lag) - read(start + place)) || 0
    return sum
  }
  const passesAGlance = (row: Signal): boolean => {
    const [along, down] = [glance(row, step), glance(row, line)]
    return rivals.every(
      (rival) => glance(row, rival.line) > 1.2 * down && (rival.step <= step || glance(row, rival.step) > along),
    )
  }
  const passesALook = (probe: Probe): boolean => {
    const fit = fitLines(probe, step, line)
    const isThreat = (rival: Lines): boolean =>
      (probe.gap(rival.line) < probe.gap(line) || !isEvident(fit)) && isEvident(fitLines(probe, rival.step, rival.line))
    return !probe.varies || (isPossible(fit) && !rivals.some(isThreat))
  }

  return (row) => {
    if (passesAGlance(row) || passesALook(new Probe([row], length, LOOK_SAMPLES))) return null
    const probe = new Probe([row], length, SEARCH_SAMPLES)
    const found = findPictures(probe).at(0)
    if (!found?.evident || found.fit.line === line || strides.includes(found.fit.line)) return null
    // One picture's stripes can pass for lines, so a layout that is no usual mistake needs the plainest border.
    const isUsual = rivals.slice(0, 2).some((rival) => rival.line === found.fit.line && rival.step === found.fit.step)
    const isPlain = found.fit.border > 1 && found.fit.match > 0.5 && probe.gap(found.fit.line) < probe.gap(line)
    if (!isUsual && !isPlain) return null
    return holdsItsOwn(probe, own, found.fit) ? null : found
  }
}
