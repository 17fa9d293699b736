import { intersect, rangesWithin, type RowRanges, subtract } from '../../core/recipe/ranges.ts'
import type { Layout } from '../../core/tensor/tensor.ts'
import type { Dataset, Shard } from '../../dataset/dataset.ts'
import { columnIn, findColumn } from '../../dataset/rows.ts'
import { rowRange } from '../../dataset/selection.ts'
import type { Context } from '../../formats/context.ts'
import type { ColumnInfo } from '../../formats/encodings/column.ts'
import { firstLayout } from '../export/sample.ts'
import type { BoundRule } from './apply.ts'

/** The rows that go through the same rules. */
export interface Group {
  rules: BoundRule[]
  ranges: RowRanges
}

/** A group's first row that holds a tensor, before its rules. */
export interface Sample {
  column: ColumnInfo
  rules: BoundRule[]
  row: number
  layout: Layout
}

export function groupsWithin(rules: BoundRule[], start: number, end: number): Group[] {
  if (start === end) return [{ rules: rules.filter(({ whole }) => whole), ranges: [start, end] }]
  let groups: Group[] = [{ rules: [], ranges: [start, end] }]
  for (const rule of rules) {
    const picked = rangesWithin(rule.ranges, start, end).flat()
    groups = groups.flatMap((group) => {
      const inside = { rules: [...group.rules, rule], ranges: intersect(group.ranges, picked) }
      if (inside.ranges.length === 0) return group
      return [{ ...group, ranges: subtract(group.ranges, picked) }, inside].filter(({ ranges }) => ranges.length > 0)
    })
  }
  return groups
}

/** One row for each way through the rules. Where the type fixes the shape, none is read. */
export async function samplesOf(
  dataset: Dataset,
  name: string,
  rules: BoundRule[],
  context: Context,
): Promise<Sample[]> {
  const samples: Sample[] = []
  for (const { column, firstRow, rows } of await partsOf(dataset, name, context)) {
    for (const { rules: own, ranges } of groupsWithin(rules, firstRow, firstRow + rows)) {
      let found = null
      for (let at = 0; at < ranges.length && !found; at += 2) {
        const some = rowRange(ranges[at], ranges[at + 1] - ranges[at])
        found = await firstLayout(dataset, column, some, context)
      }
      if (found) samples.push({ column, rules: own, ...found })
    }
  }
  return samples
}

type Part = Pick<Shard, 'firstRow' | 'rows'> & { column: ColumnInfo }

/** The whole data set, or each shard by itself where they fix different shapes, which a rule may bring together. */
async function partsOf(dataset: Dataset, name: string, context: Context): Promise<Part[]> {
  const column = findColumn(dataset.info, name)
  const whole = [{ column, firstRow: 0, rows: dataset.info.rows }]
  const parts: Part[] = []
  for (const shard of column.shape ? [] : dataset.shards.filter(({ rows }) => rows > 0)) {
    const own = columnIn(await shard.open(context), name, shard.location.name)
    if (!own.shape) return whole
    parts.push({ column: own, firstRow: shard.firstRow, rows: shard.rows })
  }
  return parts.length > 0 ? parts : whole
}
