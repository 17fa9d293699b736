// What a comparison says, in the words of both the terminal and the page.
import { shellCommand } from '../codegen/shell.ts'
import { advice } from '../errors.ts'
import { formatFigure } from '../stats/statistics.ts'
import { formatCount, formatList, formatShape, plural } from '../text/format.ts'
import { fixWords } from './fix-words.ts'
import { agrees, type ColumnDiff, type DatasetDiff, type FieldDiff, isSame, type Nearest } from './result.ts'
import type { Form, Spot } from './tally.ts'

const ROWS_NAMED = 5
const SIDES = ['A', 'B']

/** "row 7", "rows 17 and 203", "rows 1, 2, 3, 4, 5 and 20 more". */
function rowWords(rows: number[]): string {
  return `${rows.length === 1 ? 'row' : 'rows'} ${formatList(rows, ROWS_NAMED)}`
}

function whereWords(rows: number[], pairs: number): string {
  if (pairs === 1) return ''
  return rows.length === pairs ? ` in all ${plural(pairs, 'row')}` : ` in ${rowWords(rows)}`
}

const inRow = (row: number, pairs: number): string => (pairs > 1 ? ` in row ${row}` : '')

function formWords(form: Form): string {
  return typeof form === 'string' ? form : `${form.dtype} ${formatShape(form.shape)}`
}

function headline({ verdict, fix, layout, rows, pairs, maxAbs, moved }: ColumnDiff, isPartial: boolean): string {
  const among = isPartial ? ` in the ${plural(pairs, 'row')} that both have` : ''
  if (verdict === 'only-a' || verdict === 'only-b') return `Only ${verdict === 'only-a' ? 'A' : 'B'} has it.`
  if (verdict === 'equal') return `B equals A${among}.`
  if (verdict === 'close') return `B is close to A${among}: within ${formatFigure(maxAbs ?? 0)}.`
  if (pairs === 0) return 'No rows could be compared.'
  const made = fix && layout ? `B is A ${fixWords(fix, layout)}` : null
  if (rows.length === 0) return `${made}${among && `,${among}`}.`
  if (moved.length === pairs) return `${made ?? 'B is A'}, with its rows in another order.`
  if (moved.length === rows.length) return `${made ?? 'B is A'}, but ${rowWords(rows)} merely moved.`
  if (made || 2 * rows.length < pairs) return `${made ?? 'B is A'}, except ${rowWords(rows)}.`
  return `B differs from A${whereWords(rows, pairs)}.`
}

/** The least tolerance of one digit that covers an error. */
function toleranceFor(error: number): string {
  const unit = 10 ** Math.floor(Math.log10(error))
  return (unit * (Math.floor(error / unit) + 1)).toExponential(0)
}

function errorSentences(errors: ColumnDiff | Nearest, { pairs, moved }: ColumnDiff): string[] {
  const { maxAbs, meanAbs, worst, unmatched, firstUnmatched } = errors
  const at = ({ row, index, a, b }: Spot): string => `${inRow(row, pairs)} at [${index.join(', ')}]: ${a} against ${b}`
  const count = unmatched > 1 ? ` in ${plural(unmatched, 'element')}, first` : ''
  return [
    firstUnmatched && `A NaN, infinity or null meets another value${count}${at(firstUnmatched)}.`,
    worst &&
      maxAbs !== null &&
      !moved.includes(worst.row) &&
      `${firstUnmatched ? 'Elsewhere, the' : 'The'} largest difference is ${formatFigure(maxAbs)}${at(worst)}. The mean is ${formatFigure(meanAbs!)}.`,
  ].filter((line) => typeof line === 'string')
}

function details(column: ColumnDiff): string[] {
  const { verdict, rows, pairs, misfit, moved, nearest } = column
  if (nearest) {
    const words = fixWords(nearest.recipe, nearest.layout)
    if (!nearest.isNear)
      return [`It is measured against A ${words}, which has its shape.`, ...errorSentences(nearest, column)]
    const atol = toleranceFor(nearest.maxAbs)
    return [
      `It is nearly A ${words}: within ${formatFigure(nearest.maxAbs)}.`,
      `To accept that, ${advice(`add --atol ${atol}`, `set atol to ${atol}`)}.`,
    ]
  }
  if (verdict !== 'different' || (moved.length > 0 && moved.length === rows.length)) return []
  return [
    moved.length > 0 && `Of these, ${rowWords(moved)} merely moved.`,
    misfit &&
      (misfit.a === misfit.b
        ? `Neither side can be read${inRow(misfit.row, pairs)}.`
        : `A is ${formWords(misfit.a)}${inRow(misfit.row, pairs)}, where B is ${formWords(misfit.b)}.`),
    ...errorSentences(column, column),
  ].filter((line) => typeof line === 'string')
}

/** The verdict in one sentence, and then where the rest lies. */
export function columnSentences(column: ColumnDiff, { pairs }: DatasetDiff): [verdict: string, ...details: string[]] {
  return [headline(column, pairs.alone[0] + pairs.alone[1] > 0), ...details(column)]
}

export function fieldSentence({ only, rows, example }: FieldDiff, { pairs }: DatasetDiff): string {
  if (only) return `Only ${only.toUpperCase()} has it.`
  const first = rows.length > 1 ? `. Row ${rows[0]} has` : ':'
  return `It differs${whereWords(rows, pairs.count)}${first} ${example!.a} against ${example!.b}.`
}

/** What is to be said of the rows as such, and of what could not be read. */
export function rowSentences({ rows, pairs, unread, hints, renaming }: DatasetDiff): string[] {
  const { key, unpaired, repeated, moved } = pairs
  return [
    ...(rows[0] === rows[1] ? [] : [`A has ${plural(rows[0], 'row')}, and B has ${formatCount(rows[1])}.`]),
    ...SIDES.flatMap((side, at) => [
      ...(unpaired?.[at].length ? [`By ${key}, only ${side} has its ${rowWords(unpaired[at])}.`] : []),
      ...(repeated[at].length > 0
        ? [`In ${side}, an earlier ${key} is repeated by ${rowWords(repeated[at])}. Such rows are paired in order.`]
        : []),
    ]),
    ...(moved > 0 ? [`By ${key}, ${plural(moved, 'row')} merely moved.`] : []),
    ...unread.map(({ name, side, error }) => `"${name}" of ${side.toUpperCase()} was not compared. ${error}`),
    ...hints,
    ...(renaming
      ? [
          `${formatCount(renaming.count)} names differ only by a prefix.${advice(` To pair them, add ${shellCommand(['--column', renaming.text])}.`, '')}`,
        ]
      : []),
  ]
}

/** The whole in one sentence. In a checkpoint or a dump of activations, the first tensor to differ matters most. */
export function summarySentence(diffs: DatasetDiff[]): string {
  const columns = diffs.flatMap((diff) => diff.columns)
  if (diffs.every(isSame))
    return columns.some(({ verdict }) => verdict === 'close') ? 'A and B are close.' : 'A and B are equal.'
  const apart = columns.filter((column) => !agrees(column))
  const holdsWith = (change: (diff: DatasetDiff) => Partial<DatasetDiff>): boolean =>
    diffs.every((diff) => isSame({ ...diff, ...change(diff) }))
  if (holdsWith(() => ({ unread: [] }))) return 'A and B agree in all that could be read.'
  if (holdsWith((diff) => ({ columns: diff.columns.filter(({ verdict }) => verdict !== 'explained') })))
    return `A and B differ only by ${apart.length > 1 ? 'these recipes' : 'this recipe'}.`
  if (apart.length === 0) return `A and B differ${columns.length > 0 ? ', though their tensors agree' : ''}.`
  if (columns.length === 1) return 'A and B differ.'
  const isArrays = diffs.length === 1 && diffs[0].rows.every((count) => count === 1)
  const share = `A and B differ in ${formatCount(apart.length)} of ${plural(columns.length, isArrays ? 'tensor' : 'tensor column')}`
  if (!isArrays) return `${share}.`
  const first = apart.find(({ verdict }) => verdict === 'different')
  return first ? `${share}. The first to diverge is "${first.name}".` : `${share}.`
}
