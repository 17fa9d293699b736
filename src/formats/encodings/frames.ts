import type { Run } from '../../core/tensor/tensor.ts'
import { type ArrayData, isValid } from '../arrow/array.ts'
import { sliceArray } from '../arrow/slice.ts'
import { checkpoint } from '../context.ts'
import { framed, stack } from '../stack-frames.ts'
import { declareSizes, type Decoder, type Site } from './encoding.ts'
import { addNullRow } from './run-builder.ts'
import { fixedLength, listItem, startsOf } from './storage.ts'

// A list of tensors in each row, such as the frames of an episode, reads as one tensor with a dimension in front.

function itemsOf(cells: ArrayData, row: number): ArrayData {
  const startOf = startsOf(cells)
  return sliceArray(cells.children[0], startOf(row), startOf(row + 1))
}

/** The site of a list's items, whose rows are the items of the list's first cell. */
export function itemSite(site: Site): Site | null {
  const field = listItem(site.field)
  const items = async (): Promise<ArrayData | null> => {
    const first = await site.firstCell()
    return first && itemsOf(first.cell, 0)
  }
  if (!field) return null
  return {
    field,
    image: site.image,
    async firstCell() {
      const cells = await items()
      for (let row = 0; cells && row < cells.length; row++) {
        if (isValid(cells, row)) return { cell: sliceArray(cells, row, row + 1), row }
      }
      return null
    },
    cellAt: async (row) => sliceArray((await items())!, row, row + 1),
  }
}

export function frames({ field }: Site, item: Decoder): Decoder {
  const { declared } = item
  const sizes = declared.shape ?? declared.uniformShape
  const all = sizes && [fixedLength(field.type), ...sizes]
  return {
    declared: {
      ...declared,
      ...framed(declared),
      ...(declared.shape ? declareSizes(all!) : { uniformShape: all }),
      frameDims: (declared.frameDims ?? 0) + 1,
    },
    growth: item.growth,
    async decode(cells, context) {
      const runs: Run[] = []
      for (let row = 0; row < cells.length; row++) {
        await checkpoint(context)
        if (isValid(cells, row)) runs.push(stack(await item.decode(itemsOf(cells, row), context), declared))
        else addNullRow(runs)
      }
      return runs
    },
  }
}
