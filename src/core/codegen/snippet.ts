import { itemSize } from '../tensor/dtype.ts'
import { permuted } from '../tensor/permutation.ts'
import { selectionText } from '../recipe/flags.ts'
import type { Plan } from '../recipe/plan.ts'
import type { Layout } from '../tensor/tensor.ts'
import { formatTuple } from '../text/format.ts'
import type { SelectStep, Shaping, Size } from './steps.ts'

/** A few lines of Python that turn `x` into `y`, built up as one growing expression. */
export class Snippet {
  value = 'x'
  readonly lines: string[] = []

  /** Gives the expression so far a name, and goes on from that. */
  assign(name: string): void {
    if (this.value !== name) this.lines.push(`${name} = ${this.value}`)
    this.value = name
  }

  unpackShape(names: string[] | null): void {
    if (names) this.lines.push(`${formatTuple(names).slice(1, -1)} = x.shape`)
  }

  /** Cuts a flat run down to the elements that a reshape uses. */
  keepRange(shaping: Shaping & { kind: 'reshape' }): void {
    if (shaping.sizes.includes('len(flat)') || typeof shaping.range?.[1] === 'string') this.assign('flat')
    if (shaping.range) this.value += `[${shaping.range[0] || ''}:${shaping.range[1]}]`
  }

  /** A strided view may leave out a last, partial element, which no library's `view` allows. */
  dropPartialElement({ recipe }: Plan, layout: Layout): boolean {
    const ratio = recipe.asDtype ? itemSize(recipe.asDtype.dtype) / itemSize(layout.dtype) : 1
    if (ratio <= 1 || (recipe.strides === undefined && recipe.offset === undefined)) return false
    this.assign('flat')
    this.value += `[:len(flat) // ${ratio} * ${ratio}]`
    return true
  }

  /** Selections share a subscript where they can: each dimension once, and one list, since lists are zipped. */
  select(selections: SelectStep[]): void {
    const groups: SelectStep[][] = []
    for (const next of selections) {
      const clashes = (other: SelectStep): boolean =>
        other.dim === next.dim || ('indices' in other && 'indices' in next)
      if (groups.at(-1)?.some(clashes) ?? true) groups.push([])
      groups.at(-1)!.push(next)
    }
    for (const group of groups) {
      const parts = Array.from({ length: Math.max(...group.map(({ dim }) => dim)) + 1 }, () => ':')
      for (const one of group) parts[one.dim] = 'indices' in one ? `[${one.indices.join(', ')}]` : selectionText(one)
      this.value += `[${parts.join(', ')}]`
    }
  }

  finish(kind: string, plan: Plan, layout: Layout): string {
    this.assign('y')
    const code = this.lines.join('\n')
    const imports = Object.entries(IMPORTS).filter(([use]) => code.includes(use))
    const { shape, dimNames, permutation } = layout
    const order = permutation ? ' in logical order' : ''
    const input = describe(layout.dtype, permuted(shape, permutation), dimNames && permuted(dimNames, permutation))
    return [
      ...imports.map(([, line]) => line),
      ...(imports.length > 0 ? [''] : []),
      `# x: one row as ${kind}${order}, here ${input}`,
      code,
      `# y: ${describe(plan.output.dtype, plan.logical.shape, plan.logicalNames)}`,
    ].join('\n')
  }
}

const IMPORTS = {
  'ml_dtypes.': 'import ml_dtypes',
  'np.': 'import numpy as np',
  'torch.': 'import torch',
  'rearrange(': 'from einops import rearrange',
}

export function shapeArguments(sizes: Size[]): string {
  return sizes.join(', ') || '()'
}

/** A name from the file must not be able to end the comment. */
function describe(dtype: string, shape: number[], names: string[] | null): string {
  const label = (dim: number): string => (names ? `${names[dim].replace(/[^\p{L}\p{N}_ -]/gu, '?')}=` : '')
  return `${dtype} ${formatTuple(shape.map((size, dim) => label(dim) + size))}`
}
