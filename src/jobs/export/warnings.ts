import { inverse } from '../../core/tensor/permutation.ts'
import { sameItems } from '../../core/tensor/tensor.ts'
import { fieldAt } from '../../formats/arrow/types.ts'
import { TARGETS } from '../../formats/writers/targets.ts'
import type { Dataset, OpenFile } from '../../dataset/dataset.ts'
import { staleSideFiles } from '../../dataset/shards/saved-dataset.ts'
import type { ExportRequest } from './request.ts'
import type { ExportSpec } from './spec.ts'

export function warningsFor(dataset: Dataset, file: OpenFile, spec: ExportSpec, request: ExportRequest): string[] {
  const { info } = dataset
  const warnings: string[] = []
  if (request.folder && staleSideFiles(dataset, spec.target).length > 0)
    warnings.push(
      'state.json is left out, since load_from_disk reads only Arrow streams. Use load_dataset on the result.',
    )
  if (spec.target === 'npy') {
    if (!request.folder && info.files === 1 && info.rowsAxis === 'available')
      warnings.push(
        'The array is one row, so the result gains a first dimension of size 1. To avoid that, take the first dimension as rows (--rows-axis 0), or use extract.',
      )
    return warnings
  }
  const { schema } = file.table
  if (!request.codec && spec.codec !== info.codec) {
    warnings.push(
      `The input is compressed with ${info.codec}, which cannot be written to ${TARGETS[spec.target].label}; ${spec.codec} is used.`,
    )
  }

  for (const { name, path, shapePath, permutation: kept } of file.columns) {
    if (spec.drop.includes(schema.fields[path[0]].name)) continue
    const plan = spec.columns.find((column) => column.name === name)
    const permutation = plan ? plan.layout.permutation : kept
    if (permutation && !sameItems(permutation, inverse(permutation))) {
      warnings.push(
        `"${name}" has the permutation [${permutation.join(', ')}], which is not its own inverse. The file follows the specification, but to_numpy_ndarray() in pyarrow 25 misplaces such elements: reshape the storage and transpose it yourself.`,
      )
    }
    if (plan && shapePath)
      warnings.push(`"${fieldAt(schema, shapePath).name}" is left out, since "${name}" now holds its own shapes.`)
    if (plan && ['fixed', 'variable'].includes(plan.type) && schema.metadata.has('huggingface')) {
      warnings.push(
        `Hugging Face datasets cannot load "${name}" as an Arrow tensor type. For that library, choose the type huggingface, image or list.`,
      )
    }
  }

  for (const { name, error } of info.badColumns) {
    const inFile = info.fields.some((field) => name === field.name || name.startsWith(`${field.name}.`))
    if (!inFile) warnings.push(`"${name}" is left out: ${error}`)
  }
  return warnings
}

export function nullRowsWarning(name: string): string {
  return `"${name}" has null rows in a fixed-size list. The file is valid, but pyarrow 25 cannot read such rows from Parquet ("Expected all lists to be of size…"). For pyarrow, write Arrow IPC, or choose the type list.`
}
