import { UserError } from '../errors.ts'
import { plain } from './parse.ts'

const DECIMAL = /^[+-]?(\d+(_\d+)*\.?\d*|\.\d+)(e[+-]?\d+)?$/i

/** `0.5`, `1e-3` or `1/255`. */
export function parseNumber(text: string): number {
  const terms = plain(text)
    .split(/[/⁄÷]/)
    .map((term) => term.trim())
  if (terms.length > 2 || !terms.every((term) => DECIMAL.test(term)))
    throw new UserError(`"${text}" is not a number or a fraction, such as 0.5 or 1/255`)
  const [above, below = 1] = terms.map((term) => Number(term.replaceAll('_', '')))
  if (!Number.isFinite(above / below)) throw new UserError(`${text} is not a finite number`)
  return above / below + 0
}

/** As people type them or Python prints them: `1/255`, `(0.5,)`, `mean=[0.485, 0.456, 0.406]`, `tensor([1., 2.])`. */
export function parseNumbers(text: string): number[] {
  let list = plain(text)
    .replace(/^(Out ?)?\[\d+\]:\s*/, '')
    .replace(/^\w+\s*[=:]\s*/, '')
    .replace(/,\s*(dtype|device)=[\w.:'"]+/g, '')
    .replace(/\b(?:np|numpy)\.float\d+\(([^()]*)\)/g, '$1')
  for (let inner; (inner = /^[\w.]*\((.*)\),?$|^\[(.*)\],?$/s.exec(list));) {
    // In 2(3) the brackets are no list's.
    if (/^[\d.]/.test(list)) break
    list = (inner[1] ?? inner[2]).trim()
  }
  // "0,5" would be two channels, the first of them wiped out.
  if (/^[+-]?0,\d+$/.test(text.trim()))
    throw new UserError(`Write "${text}" with a decimal point, or in brackets if it is two numbers`)
  const items = list
    .replace(/\s*([/⁄÷])\s*/g, '$1')
    .replace(/\s*,$/, '')
    .split(/\s*[,;]\s*|\s+/)
  return items.map(parseNumber)
}

/** Both lists of `Normalize(mean=[…], std=[…])`, also without the keywords. Null for any other text. */
export function parseNormalize(text: string): { mean: number[]; deviation: number[] } | null {
  const lists = text.match(/[([][^()[\]=]*\d[^()[\]=]*[)\]](?!:)|(?<=(?:mean|std)\s*=\s*)[-+.\de/]+/g)
  if (lists?.length !== 2 || !/normali[sz]e|mean.*std|std.*mean/is.test(text)) return null
  const [mean, deviation] = (/std.*mean/is.test(text) ? lists.toReversed() : lists).map(parseNumbers)
  return { mean, deviation }
}

/** Exact, and as a fraction where that is shorter: 1/255, 1/0.229. */
export function numberText(value: number): string {
  const below = Number(Math.abs(1 / value).toPrecision(10))
  const fraction = `${value < 0 ? '-' : ''}1/${below}`
  return 1 / below === Math.abs(value) && fraction.length < String(value).length - 1 ? fraction : String(value)
}

export function numbersText(values: number[]): string {
  const text = values.map(numberText).join(',')
  return /^0,\d+$/.test(text) ? `[${text}]` : text
}
