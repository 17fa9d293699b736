import {
  Field,
  FixedSizeList,
  makeData,
  makeVector,
  RecordBatch,
  Schema,
  Struct,
  Table,
  tableFromIPC,
  tableToIPC,
} from 'apache-arrow'

/** All rows' values, one row after another. A column without a shape is an ordinary one. */
export interface Values {
  values: Uint8Array | Int32Array | Float32Array | Float64Array
  shape?: number[]
  names?: string
}

/** An Arrow file of fixed-shape tensors, written by apache-arrow. */
export function arrowFile(columns: Record<string, Values>) {
  const parts = Object.entries(columns).map(([name, { values, shape, names }]) => {
    // apache-arrow writes rubbish for the second of two columns that share their memory.
    const [child] = makeVector(values.slice() as Uint8Array).data
    if (!shape) return { field: new Field(name, child.type), data: child }
    const size = shape.reduce((a, b) => a * b)
    const type = new FixedSizeList(size, new Field('item', child.type, true))
    const metadata = new Map([
      ['ARROW:extension:name', 'arrow.fixed_shape_tensor'],
      ['ARROW:extension:metadata', JSON.stringify({ shape, dim_names: names?.split('') })],
    ])
    return {
      field: new Field(name, type, true, metadata),
      data: makeData({ type, length: values.length / size, child }),
    }
  })
  const fields = parts.map(({ field }) => field)
  const children = parts.map(({ data }) => data)
  const rows = makeData({ type: new Struct(fields), length: children[0].length, children })
  return tableToIPC(new Table(new RecordBatch(new Schema(fields), rows)), 'file')
}

/** A tensor column's rows as they are stored, read by apache-arrow. */
export function storedRows(file: Uint8Array, column: string): number[][] {
  return Array.from(tableFromIPC(file).getChild(column)!, (row) => Array.from(row.toArray()))
}
