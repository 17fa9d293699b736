import type { Field } from 'apache-arrow'
import { type ArrayData, isValid } from '../arrow/array.ts'
import { andBits } from '../arrow/bitmap.ts'
import { takeRows } from '../arrow/take.ts'
import { fieldAt, withChildren } from '../arrow/types.ts'
import type { FieldPath, Table } from '../table.ts'
import { startsOf } from './storage.ts'

// A list of structs, such as an episode's steps, holds a list of each of the struct's members.

/** The member at `path` as a list like the one at `listPath` above it. */
export function memberField({ schema }: Table, listPath: FieldPath, path: FieldPath): Field {
  const [list, member] = [fieldAt(schema, listPath), fieldAt(schema, path)]
  return member.clone({ type: withChildren(list.type, [member]), metadata: new Map() })
}

/** A table that gives the members of the list at `listPath` as lists. A null step is a null item. */
export function withMembers(table: Table, listPath: FieldPath): Table {
  return {
    ...table,
    async read(path, start, end, context) {
      const lists = await table.read(listPath, start, end, context)
      const items = path.slice(listPath.length + 1).reduce((struct, index) => {
        const member = struct.children[index]
        return { ...member, validity: andBits(struct.validity, member.validity, member.length) }
      }, lists.children[0])
      return { ...lists, type: memberField(table, listPath, path).type, children: [items] }
    },
    weigh: (_, ...rows) => table.weigh(listPath, ...rows),
  }
}

/** Puts the items of the lists that are not null back beside the other members. A null list may have slots too. */
export function inSlotsOf(lists: ArrayData, items: ArrayData): ArrayData {
  const [startOf, slots] = [startsOf(lists), lists.children[0].length]
  if (items.length === slots) return items
  const indices = new Int32Array(slots).fill(-1)
  for (let row = 0, item = 0; row < lists.length; row++) {
    for (let slot = startOf(row); isValid(lists, row) && slot < startOf(row + 1); slot++) indices[slot] = item++
  }
  return takeRows(items, indices)
}
