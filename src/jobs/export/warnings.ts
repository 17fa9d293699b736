import { advice } from '../../core/errors.ts'
import { inverse } from '../../core/tensor/permutation.ts'
import { sameItems } from '../../core/tensor/tensor.ts'
import { formatNames } from '../../core/text/format.ts'
import type { Dataset, OpenFile } from '../../dataset/dataset.ts'
import { leftOutOf, leftOutWarnings } from '../../dataset/left-out.ts'
import { fieldAt } from '../../formats/arrow/types.ts'
import { chooseType } from '../../formats/outputs/advice.ts'
import { TARGETS } from '../../formats/writers/targets.ts'
import type { ExportRequest } from './request.ts'
import type { ExportSpec } from './spec.ts'

/** What can be said of several columns at once. */
const COLUMN_WARNINGS = {
  permutation: (names) =>
    `The permutation of ${names} is not its own inverse. The file follows the specification, but to_numpy_ndarray() in pyarrow 25 misplaces such elements: reshape the storage and transpose it yourself.`,
  shapeColumn: (names) => `The shapes in ${names} are now part of the tensors, so the export leaves them out.`,
  canonical: (names) =>
    `Hugging Face datasets cannot load ${names} as an Arrow tensor type. For that library, ${chooseType('huggingface', 'image', 'list')}.`,
  nullRows: (names) =>
    `There are null rows in a fixed-size list in ${names}. The file is valid, but pyarrow 25 cannot read such rows from Parquet ("Expected all lists to be of size…"). For pyarrow, write Arrow IPC, or ${chooseType('list')}.`,
  jpeg: (names) =>
    `The JPEG or WebP pictures of ${names} become PNG where they are edited. That loses nothing more, but a photo takes about eight times the room.`,
  zeros: (names) =>
    `The first values of ${names} lie between -1 and 1, so a cast to integers leaves little but zeros. Scale them first, such as by 255.`,
} satisfies Record<string, (names: string) => string>

export interface ColumnWarning {
  kind: keyof typeof COLUMN_WARNINGS
  column: string
}

/** About a result that is nonetheless correct. */
export type Warning = string | ColumnWarning

/** Each thing once, however many columns, files and splits it is true of. */
export function warningTexts(warnings: Warning[]): string[] {
  const ofColumns = warnings.filter((warning) => typeof warning !== 'string')
  const textOf = ({ kind }: ColumnWarning): string => {
    const names = new Set(ofColumns.filter((other) => other.kind === kind).map(({ column }) => column))
    return COLUMN_WARNINGS[kind](formatNames([...names]))
  }
  const texts = new Map(
    Array.from(new Map(ofColumns.map((one) => [one.kind, one])), ([kind, one]) => [kind, textOf(one)]),
  )
  return [...new Set(warnings.map((warning) => (typeof warning === 'string' ? warning : texts.get(warning.kind)!)))]
}

/** What the writing found that the plan had not foreseen. */
export function lateWarnings(planned: Warning[], found: Warning[]): string[] {
  const said = new Set(planned.map((warning) => JSON.stringify(warning)))
  return warningTexts(found.filter((warning) => !said.has(JSON.stringify(warning))))
}

/** Whether Hugging Face `datasets` wrote the input, or a card offers it to that library. */
export function isForDatasets({ forDatasets }: ExportRequest, { table }: OpenFile): boolean {
  return forDatasets || table.schema.metadata.has('huggingface')
}

/** Those that follow from the schema alone. */
export function warningsFor({ info }: Dataset, file: OpenFile, spec: ExportSpec, request: ExportRequest): Warning[] {
  const warnings: Warning[] = [...info.warnings]
  if (TARGETS[spec.target].bareArray) {
    if (!request.folder && info.files === 1 && info.rowsAxis === 'available')
      warnings.push(
        `The array is one row, so the result gains a first dimension of size 1. To avoid that, take the first dimension as rows${advice(' (--rows-axis 0), or use extract', ', at the top of the page')}.`,
      )
    return warnings
  }
  const { schema } = file.table
  if (!request.codec && spec.codec !== info.codec && !spec.named) {
    warnings.push(
      `The input is compressed with ${info.codec}, which cannot be written to ${TARGETS[spec.target].label}; ${spec.codec === 'none' ? 'no codec' : spec.codec} is used.`,
    )
  }
  if (spec.index && 'field' in spec.index)
    warnings.push(`The pandas index is no longer a range, so it is written as the column "${spec.index.field}".`)

  for (const { name: column, path, shapePath, permutation: kept } of spec.named ? [] : file.columns) {
    if (spec.drop.includes(schema.fields[path[0]].name)) continue
    const plan = spec.columns.find(({ name }) => name === column)
    const permutation = plan ? plan.layout.permutation : kept
    if (permutation && !sameItems(permutation, inverse(permutation))) warnings.push({ kind: 'permutation', column })
    if (plan && shapePath) warnings.push({ kind: 'shapeColumn', column: fieldAt(schema, shapePath).name })
    if (plan && ['fixed', 'variable'].includes(plan.type) && isForDatasets(request, file))
      warnings.push({ kind: 'canonical', column })
  }

  return [...warnings, ...leftOutWarnings(leftOutOf(info))]
}
