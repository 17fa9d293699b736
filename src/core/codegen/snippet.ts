import { type DType, itemSize } from '../tensor/dtype.ts'
import { selectionText } from '../recipe/flags.ts'
import { numberText } from '../recipe/numbers.ts'
import type { Plan } from '../recipe/plan.ts'
import type { Parts } from '../recipe/recipe.ts'
import { formatTuple } from '../text/format.ts'
import type { SelectStep, Shaping, Size, Steps } from './steps.ts'

/** How one array library is spoken to. */
export interface Dialect {
  /** What `x` is. */
  array: string
  dtype(dtype: DType): string
  /** The array of a list or a Pillow picture that is called `cell`. */
  fromCell(dtype: DType): string
  write(code: Snippet, plan: Plan): void
}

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
  dropPartialElement({ recipe, input }: Plan): boolean {
    const ratio = recipe.asDtype ? itemSize(recipe.asDtype.dtype) / (recipe.skipBytes ? 1 : itemSize(input.dtype)) : 1
    if (ratio <= 1 || (recipe.strides === undefined && recipe.offset === undefined)) return false
    this.assign('flat')
    this.value += `[:len(flat) // ${ratio} * ${ratio}]`
    return true
  }

  /** Selections share a subscript where they can: each dimension once, and one list, since lists are zipped. */
  select(selections: SelectStep[]): void {
    const groups: SelectStep[][] = []
    for (const next of selections) {
      const clashes = (other: SelectStep): boolean => other.dim === next.dim || !('slice' in other || 'slice' in next)
      if (groups.at(-1)?.some(clashes) ?? true) groups.push([])
      groups.at(-1)!.push(next)
    }
    for (const group of groups) {
      const parts = Array.from({ length: Math.max(...group.map(({ dim }) => dim)) + 1 }, () => ':')
      if (group.some((one) => 'parts' in one)) this.assign('y')
      for (const one of group) {
        if ('slice' in one) parts[one.dim] = selectionText(one)
        else parts[one.dim] = indexList('parts' in one ? one.parts : one.indices, one.dim)
      }
      this.value += `[${parts.join(', ')}]`
    }
  }

  /** Goes on from float64 values. `vector` makes an array of a list. */
  multiplyAndAdd({ arithmetic, axes }: Plan, { channel }: Steps, vector: (list: string) => string): void {
    const operand = (values: number[]): string => {
      if (values.length === 1) return floatText(values[0]).replace(/.*[/-].*/, '($&)')
      const behind = ', None'.repeat(axes.length - 1 - channel!)
      return vector(`[${values.map(floatText).join(', ')}]`) + (behind && `[:${behind}]`)
    }
    const { scale, shift } = arithmetic!
    if (scale) this.value += ` * ${operand(scale)}`
    if (shift) this.value += ` + ${operand(shift)}`
    if (scale ?? shift) this.assign('y')
  }
}

function indexList(parts: Parts, dim: number): string {
  const items = parts.map((part) =>
    typeof part === 'number' ? part : `*range(y.shape[${dim}])[${selectionText({ slice: part })}]`,
  )
  return `[${items.join(', ')}]`
}

/** Python reads a run of digits as an integer, which array libraries hold in 64 bits. */
export function floatText(value: number): string {
  return numberText(value).replace(/(?<![.\d])\d{16,}(?![.\de])/, '$&.0')
}

export function shapeArguments(sizes: Size[]): string {
  return sizes.join(', ') || '()'
}
