import type { Field } from 'apache-arrow'
import { childFields, type BufferLayout, layoutOf } from '../arrow/types.ts'

/** A field with the levels that Parquet's record shredding gives it. */
export interface Node {
  field: Field
  layout: BufferLayout
  /** The lists above it. An entry with this repetition level or a lower one starts a new slot of the field. */
  repetition: number
  /** The least definition level at which the field has a slot: the lists above it are neither null nor empty. */
  slot: number
  /** The least definition level at which it is not null. */
  defined: number
  children: Node[]
}

export function isList({ kind }: BufferLayout): boolean {
  return kind === 'list' || kind === 'fixedList'
}

export function nodeOf(field: Field, repetition = 0, slot = 0, above = 0): Node {
  const layout = layoutOf(field.type)
  const defined = above + Number(field.nullable)
  const children = childFields(field.type).map((child) =>
    isList(layout) ? nodeOf(child, repetition + 1, defined + 1, defined + 1) : nodeOf(child, repetition, slot, defined),
  )
  return { field, layout, repetition, slot, defined, children }
}

/** One path for each Parquet column below `node`, from `node` down to the leaf, in the file's order. */
export function leafPaths(node: Node): Node[][] {
  if (node.children.length === 0) return [[node]]
  return node.children.flatMap((child) => leafPaths(child).map((path) => [node, ...path]))
}
