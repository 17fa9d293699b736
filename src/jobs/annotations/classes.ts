import * as v from 'valibot'
import type { ObjectClass } from '../../core/render/annotations/shapes.ts'
import type { Dataset, Reader } from '../../dataset/dataset.ts'
import type { Context } from '../../formats/context.ts'
import { classNames } from '../../formats/encodings/features.ts'
import type { Member, PlainValue } from '../../formats/encodings/members.ts'
import { schemaOf } from './read.ts'

/** By the class's number. */
export type ClassNames = Record<string, string | undefined>

/** The name that transformers' segmentation examples give the table, as a file and as a key. */
const TABLE_FILE = /(^|\/)id2label\.json$/
const TABLE_KEY = 'id2label'
const LARGEST_TABLE = 2 ** 22
const Table = v.pipe(v.string(), v.parseJson(), v.record(v.string(), v.string()))

const CLASS_MEMBER = /^((gt|b?box|object|class)_)?(categor(y|ies)|labels?|class(es)?|cls|names?)(_?(ids?|names?))?$/i

/** Names that the judged rows did not have get numbers between these, clear of the first colours. */
const HASHED = { first: 64, count: 181 }

/** From the member's own ClassLabel, else an `id2label` in its or the file's metadata, else the one beside the files. */
export async function readClassNames(
  dataset: Dataset,
  member: Member | undefined,
  host: Reader,
  context: Context,
): Promise<ClassNames> {
  const declared = classNames(member?.feature)
  if (declared) return Object.fromEntries(declared.entries())
  const { metadata } = await schemaOf(dataset, context)
  const text =
    member?.field.metadata.get(TABLE_KEY) ?? metadata.get(TABLE_KEY) ?? (await tableFile(dataset, host, context))
  const table = v.safeParse(Table, text)
  return table.success ? table.output : {}
}

async function tableFile({ sideFiles }: Dataset, { openSource }: Reader, context: Context): Promise<string | null> {
  const files = sideFiles.filter(({ name }) => TABLE_FILE.test(name))
  if (files.length !== 1) return null
  const source = await openSource(files[0], context)
  try {
    return source.length > LARGEST_TABLE ? null : new TextDecoder().decode(await source.read(0, source.length, context))
  } finally {
    await source.close?.()
  }
}

/** The member beside a column of shapes that gives their classes, as `objects.category` does for `objects.bbox`. */
export function classMember(members: Member[], column: string): Member | undefined {
  const prefix = column.slice(0, column.lastIndexOf('.') + 1)
  return members.find(({ name }) => name.startsWith(prefix) && CLASS_MEMBER.test(name.slice(prefix.length)))
}

/** A class that is only a text is numbered by `names` where they have it, so that it has one colour in every row. */
export function classOf(value: PlainValue, names: ClassNames): ObjectClass | null {
  if (typeof value === 'number')
    return Number.isInteger(value) ? { number: value, text: names[value] ?? String(value) } : null
  if (typeof value !== 'string') return null
  const known = Object.keys(names).find((number) => names[number] === value)
  const hash = new TextEncoder().encode(value).reduce((sum, byte) => (sum * 31 + byte) % HASHED.count, 0)
  return { number: known === undefined ? HASHED.first + hash : Number(known), text: value }
}
