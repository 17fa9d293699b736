import { isProblem } from '../../core/doctor/finding.ts'
import { formatFigure } from '../../core/stats/statistics.ts'
import { elementCount } from '../../core/tensor/tensor.ts'
import { formatCount } from '../../core/text/format.ts'
import { type Entry, shapeText } from './columns.ts'

/** A column of the list of tensors. */
export interface TensorField {
  title: string
  /** A track of the grid. */
  width: string
  isNumber?: true
  /** What it is sorted by; NaN where that is not known. */
  key: (entry: Entry) => string | number
  text: (entry: Entry) => string
}

const words = (title: string, width: string, text: TensorField['text']): TensorField => ({
  title,
  width,
  key: text,
  text,
})

function count(title: string, width: string, key: (entry: Entry) => number): TensorField {
  return {
    title,
    width,
    isNumber: true,
    key,
    text: (entry) => (Number.isNaN(key(entry)) ? '' : formatCount(key(entry))),
  }
}

function figure(title: string, name: 'min' | 'max' | 'mean' | 'std'): TensorField {
  return {
    title,
    width: '96px',
    isNumber: true,
    key: ({ read }) => read?.statistics[name] ?? NaN,
    text: ({ read }) => (read ? formatFigure(read.statistics[name]) : ''),
  }
}

export function elementsOf({ info, read }: Entry): number {
  const shape = read?.statistics.shapes.at(0)?.shape ?? info.shape
  return shape ? elementCount(shape) : NaN
}

export const DATASET_FIELD = words('Data set', 'minmax(120px, 1fr)', ({ dataset }) => dataset.name)

export const TENSOR_FIELDS = [
  words('Name', 'minmax(220px, 3fr)', ({ info }) => info.name),
  words('Type', '80px', ({ info, read }) => read?.statistics.dtype ?? info.dtype),
  words('Shape', 'minmax(150px, 1fr)', shapeText),
  count('Elements', '104px', elementsOf),
  figure('Minimum', 'min'),
  figure('Maximum', 'max'),
  figure('Mean', 'mean'),
  figure('Deviation', 'std'),
  count('NaN, ∞', '80px', ({ read }) => (read ? read.statistics.nan + read.statistics.infinite : NaN)),
]

export interface TensorOrder {
  field: TensorField
  descending: boolean
}

/** Without an order, problems come first. What is not known comes last, in either direction. */
export function sortTensors(entries: Entry[], order: TensorOrder | null): Entry[] {
  // So that layer 2 comes before layer 10.
  const { compare } = new Intl.Collator('en', { numeric: true })
  const keyOf = order?.field.key ?? (({ read }: Entry): number => Number(!read?.findings.some(isProblem)))
  const sign = order?.descending ? -1 : 1
  return entries
    .map((entry) => ({ entry, key: keyOf(entry) }))
    .sort(({ key: a }, { key: b }) => {
      if (typeof a === 'string' || typeof b === 'string') return sign * compare(String(a), String(b))
      return Number(Number.isNaN(a)) - Number(Number.isNaN(b)) || sign * (a - b) || 0
    })
    .map(({ entry }) => entry)
}
