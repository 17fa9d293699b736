import { memoryFormatName } from '../core/memory/format-text.ts'
import { movesDims, permuted } from '../core/tensor/permutation.ts'
import { formatBytes, formatShape, formatTuple, plural } from '../core/text/format.ts'
import { type ColumnInfo, mainColumns } from '../formats/encodings/column.ts'
import { uniqueNames } from '../formats/encodings/find-columns.ts'
import { CONTAINERS } from '../formats/containers.ts'
import type { DatasetInfo } from '../dataset/dataset.ts'
import type { Inspection } from '../jobs/inspect/inspect.ts'
import { printable } from './terminal.ts'

const WIDEST_CELL = 40

/** In terminal cells, where East Asian characters and emoji take two and combining marks none. */
function widthOf(text: string): number {
  return text.replace(/\p{M}/gu, '').replace(/[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Hang}\p{EPres}]/gu, '  ').length
}

function section(title: string, rows: string[][]): string[] {
  if (rows.length === 0) return []
  const cells = rows.map((row) => row.map(printable))
  const widths = cells[0].map((_, index) => cells.reduce((width, row) => Math.max(width, widthOf(row[index])), 0))
  const pad = (text: string, index: number): string => text + ' '.repeat(widths[index] - widthOf(text))
  return ['', title, ...cells.map((row) => `  ${row.map(pad).join('  ')}`.trimEnd())]
}

function shapeText({ shape, uniformShape, dimNames, permutation }: ColumnInfo): string {
  const sizes = shape ?? uniformShape
  const stored = sizes ? formatShape(sizes, dimNames) : 'in each row'
  if (!movesDims(permutation)) return stored
  const logical = sizes
    ? `, so logically ${formatShape(permuted(sizes, permutation), dimNames && permuted(dimNames, permutation))}`
    : ''
  return `${stored}; permutation ${permutation.join(',')}${logical}`
}

function savedLines({ columns }: DatasetInfo): string[] {
  const rows = columns.flatMap(({ name, saved }) =>
    saved
      ? [[name, formatTuple(saved.shape), formatTuple(saved.strides), String(saved.offset), memoryFormatName(saved)]]
      : [],
  )
  return rows.length > 0
    ? section('As PyTorch saved them', [['name', 'shape', 'strides', 'offset', 'memory'], ...rows])
    : []
}

function shortened(text: string): string {
  return text.length > WIDEST_CELL ? `${text.slice(0, WIDEST_CELL - 1).toWellFormed()}…` : text
}

function headLines(info: DatasetInfo, { fields, head = [] }: Inspection): string[] {
  const names = uniqueNames(fields).filter((_, index) => !info.fields[index].isElement)
  const rows = head.map((cells, row) => [String(row), ...names.map((name) => shortened(cells[name]))])
  return rows.length > 0 ? section(`First ${plural(rows.length, 'row')}`, [['row', ...names], ...rows]) : []
}

function digestLines({ columns }: Inspection): string[] {
  return columns.flatMap(({ name, rows = [] }) =>
    section(
      `SHA-256 of each row of ${name}, in stored order`,
      rows.map((digest, row) => [String(row), digest ? formatShape(digest.shape) : 'null', digest?.sha256 ?? '']),
    ),
  )
}

/** What `stridescope inspect` prints for a person. */
export function inspectionLines(info: DatasetInfo, inspection: Inspection): string[] {
  const bad = new Set(inspection.badColumns.map(({ name }) => name))
  const tensors = mainColumns(info.columns)
    .filter(({ name }) => !bad.has(name))
    .map((column) => [column.name, column.dtype, shapeText(column), column.encoding])
  const others = info.fields.filter(
    ({ name, tensors, isElement }) => !tensors.includes(name) && !bad.has(name) && !isElement,
  )
  const { label, codecNames } = CONTAINERS[info.format]
  const codec = info.codec !== 'none' && (codecNames?.[info.codec] ?? info.codec)
  const facts = [
    label,
    codec,
    info.files > 1 && plural(info.files, 'file'),
    plural(info.rows, 'row'),
    formatBytes(info.bytes),
  ]
  return [
    `${info.name}: ${facts.filter(Boolean).join(', ')}`,
    ...(tensors.length > 0
      ? section('Tensor columns', [['name', 'dtype', 'stored shape', 'encoding'], ...tensors])
      : ['', 'No tensor column was found.']),
    ...savedLines(info),
    ...section(
      'Other columns',
      others.map(({ name, type }) => [name, type]),
    ),
    ...section(
      'Columns that cannot be read',
      inspection.badColumns.map(({ name, error }) => [name, error]),
    ),
    ...headLines(info, inspection),
    ...digestLines(inspection),
    ...(info.rowsAxis === 'available'
      ? ['', 'Each array is one row. With --rows-axis 0, its first dimension is the rows.']
      : []),
  ]
}
