import { Field, Int64, Schema } from 'apache-arrow'
import { group } from 'd3-array'
import { advice, UserError } from '../../core/errors.ts'
import { sameItems } from '../../core/tensor/tensor.ts'
import { extensionName } from '../../formats/arrow/metadata.ts'
import { fieldAt, withChildren } from '../../formats/arrow/types.ts'
import { FIXED_SHAPE_TENSOR, VARIABLE_SHAPE_TENSOR } from '../../formats/encodings/canonical.ts'
import type { TensorColumn } from '../../formats/encodings/column.ts'
import { listItem } from '../../formats/encodings/storage.ts'
import { extensionEntries, outputField } from '../../formats/outputs/index.ts'
import type { Changes, ColumnChange } from '../../formats/sidecars/change.ts'
import { updatedSchemaMetadata } from '../../formats/sidecars/schema-metadata.ts'
import type { FieldPath } from '../../formats/table.ts'
import { TARGETS } from '../../formats/writers/targets.ts'
import type { OpenFile } from '../../dataset/dataset.ts'
import { columnNamed } from '../../dataset/rows.ts'
import type { ColumnPlan } from './column-plan.ts'
import type { ExportSpec } from './spec.ts'

/** Where one field of the output comes from: copied, converted, or a struct or list with a change inside. */
export interface Origin {
  field: Field
  path: FieldPath
  converted?: { column: TensorColumn; plan: ColumnPlan }
  children?: Origin[]
}

export interface Arrangement {
  schema: Schema
  origins: Origin[]
  changes: Changes
}

/** Planning, weighing and each batch all ask. */
const arrangements = new WeakMap<OpenFile, { spec: ExportSpec; arrangement: Arrangement }>()

/** The output's fields for one input file. */
export function arrange(file: OpenFile, spec: ExportSpec): Arrangement {
  if (arrangements.get(file)?.spec !== spec) arrangements.set(file, { spec, arrangement: arrangeAnew(file, spec) })
  return arrangements.get(file)!.arrangement
}

/** Finds the items at or inside a top-level field, of which there may be thousands. */
function byTopField<Item>(items: Item[], pathOf: (item: Item) => FieldPath): (path: FieldPath) => Item[] {
  const groups = group(items, (item) => pathOf(item)[0])
  return (path) => groups.get(path[0]) ?? []
}

function arrangeAnew(file: OpenFile, spec: ExportSpec): Arrangement {
  const { table } = file
  const conversions = spec.columns.map((plan) => {
    const column = columnNamed(file, plan.name)
    if (!column) throw new UserError(`Column "${plan.name}" holds no tensors in this file`)
    return { column, plan }
  })
  const dropped: FieldPath[] = [
    ...conversions.flatMap(({ column }) => (column.shapePath ? [column.shapePath] : (column.morePaths ?? []))),
    ...table.schema.fields.flatMap(({ name }, index) => (spec.drop.includes(name) ? [[index]] : [])),
  ]

  const columnsIn = byTopField(file.columns, ({ path }) => path)
  const conversionsIn = byTopField(conversions, ({ column }) => column.path)
  const droppedIn = byTopField(dropped, (path) => path)

  const originsOf = (field: Field, path: FieldPath): Origin[] => {
    if (droppedIn(path).some((other) => sameItems(other, path))) return []
    if (path.length === 1 && spec.partitions.includes(field.name)) return []
    const converted = conversionsIn(path).find(({ column }) => sameItems(column.path, path))
    const inside = conversionsIn(path).find(
      ({ column }) => column.path.length > path.length && sameItems(column.path.slice(0, path.length), path),
    )
    if (converted && inside)
      throw new UserError(
        `"${inside.plan.name}" is part of "${converted.plan.name}", so only one of them can be converted`,
      )
    if (converted) {
      const { name, morePaths, keptPath } = converted.column
      // A null struct makes its children null when they are read alone.
      const own = field.clone({ name: morePaths ? name : field.name, nullable: field.nullable || path.length > 1 })
      const origin = { field: outputField(own, converted.plan), path, converted }
      if (!keptPath || TARGETS[spec.target].bareArray) return [origin]
      const kept = fieldAt(table.schema, keptPath)
      return [origin, { field: kept.clone({ name: `${field.name}_${kept.name}`, nullable: true }), path: keptPath }]
    }
    const column = columnsIn(path).find((other) => sameItems(other.path, path))
    if (column && !inside) return [{ field: column.inSteps ? field : inSpecifiedForm(field, column), path }]
    if (!columnsIn(path).some((other) => sameItems(other.path.slice(0, path.length), path))) return [{ field, path }]
    const children = field.type.children.flatMap((child: Field, index: number) => originsOf(child, [...path, index]))
    const unchanged = sameItems(
      children.map((child: Origin) => child.field),
      field.type.children,
    )
    return [
      unchanged
        ? { field, path }
        : {
            field: field.clone({
              type: withChildren(
                field.type,
                children.map((child: Origin) => child.field),
              ),
            }),
            path,
            children,
          },
    ]
  }
  const origins = TARGETS[spec.target].bareArray
    ? conversions.flatMap(({ column }) => originsOf(fieldAt(table.schema, column.path), column.path))
    : table.schema.fields.flatMap((field, index) => originsOf(field, [index]))
  if (origins.length === 0) throw new UserError('No column is left to export')
  for (const { path, field } of origins) {
    const reason = table.unreadable.get(path[0])
    if (reason)
      throw new UserError(
        `Column "${field.name}" cannot be read, so it has to be left out (${advice('--drop', 'untick it under Columns')}): ${reason}`,
      )
  }

  const change = (path: FieldPath, written: ColumnChange['written']): ColumnChange => ({
    names: namesDownTo(table.schema, path),
    written,
  })
  const changed: ColumnChange[] = [
    // A binary column of picture files that stays one must not be described as an Image.
    ...conversions.flatMap(({ column, plan }) => {
      if (column.morePaths) return [change(column.path, null), { names: [column.name], written: plan, isNew: true }]
      return plan.inPlace && column.keepsType !== 'image' ? [] : change(column.path, plan)
    }),
    ...dropped.map((path) => change(path, null)),
  ]
  const changes = { columns: changed, identity: spec.identity, index: spec.index }
  const fields = origins.map(({ field }) => field)
  if (spec.index && 'field' in spec.index) fields.push(new Field(spec.index.field, new Int64(), true))
  return {
    schema: new Schema(fields, updatedSchemaMetadata(table.schema.metadata, changes), new Map()),
    origins,
    changes,
  }
}

/** A list's item has no name that a description would use. */
function namesDownTo(schema: Schema, path: FieldPath): string[] {
  const fields = path.map((_, depth) => fieldAt(schema, path.slice(0, depth + 1)))
  return fields.filter((_, depth) => depth === 0 || !listItem(fields[depth - 1])).map(({ name }) => name)
}

/** Other spellings of the canonical metadata, such as arrow-rs's, are refused or misread by pyarrow. */
function inSpecifiedForm(field: Field, column: TensorColumn): Field {
  const name = extensionName(field)
  const shape = column.shape ?? column.uniformShape ?? (column.permutation ?? column.dimNames)?.map(() => null) ?? []
  if (name !== FIXED_SHAPE_TENSOR && name !== VARIABLE_SHAPE_TENSOR) return field
  const entries = extensionEntries(name === FIXED_SHAPE_TENSOR ? 'fixed' : 'variable', { ...column, shape })
  if (entries.every(([key, value]) => field.metadata.get(key) === value)) return field
  return field.clone({ metadata: new Map([...field.metadata, ...entries]) })
}
