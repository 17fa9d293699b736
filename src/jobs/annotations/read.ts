import type { Schema } from 'apache-arrow'
import { UserError } from '../../core/errors.ts'
import { bytesOf } from '../../core/tensor/dtype.ts'
import type { Tensor } from '../../core/tensor/tensor.ts'
import type { Dataset } from '../../dataset/dataset.ts'
import { scanField } from '../../dataset/rows.ts'
import type { Context } from '../../formats/context.ts'
import { type Member, type PlainValue, plainValue } from '../../formats/encodings/members.ts'

export async function schemaOf({ shards }: Dataset, context: Context): Promise<Schema> {
  return (await (shards.find(({ rows }) => rows > 0) ?? shards[0]).open(context)).table.schema
}

export async function readMember(dataset: Dataset, member: Member, row: number, context: Context): Promise<PlainValue> {
  for await (const { array } of scanField(dataset, member.path, row, row + 1, context))
    return plainValue(array, 0, member.inner)
  return null
}

/** The numbers of a row's objects, with a line for each. What an object lacks is NaN, and so is not drawn. */
export function tensorOfObjects(objects: PlainValue): Tensor | null {
  if (objects === null) return null
  if (!Array.isArray(objects)) throw new UserError('It is not a list')
  const lines = objects.map((own) => ([own] as unknown[]).flat(2))
  const width = lines.reduce((most, { length }) => Math.max(most, length), 0)
  const numbers = new Float64Array(lines.length * width).fill(NaN)
  lines.forEach((line, at) => line.forEach((value, place) => (numbers[at * width + place] = Number(value ?? NaN))))
  const shape = [lines.length, width]
  return { dtype: 'float64', shape, dimNames: null, permutation: null, bytes: bytesOf(numbers), valid: null }
}
