import { parseIntegers } from '../recipe/parse.ts'

// Takes apart what was copied from Python's console, IPython, Jupyter or pdb. A text field turns line ends into spaces,
// so nothing here depends on having them.

export type Role = 'shape' | 'strides'

export interface PrintedList {
  values: number[]
  /** Printed as a `torch.Size`. */
  isSize: boolean
  /** What the code and labels since the list before it ask for, in order. */
  mentions: Role[]
}

export interface ConsoleText {
  lists: PrintedList[]
  /** Whole numbers that stand by themselves after a list, with no label. */
  strays: number[]
  /** The text without its prompts and colours. */
  text: string
  hadPrompts: boolean
}

const COLOUR = /\p{Cc}\[[\d;]*m/gu
const INPUT_PROMPT = String.raw`>>>|In ?\[[\d *]*\]:|\.\.\.:?(?= )|\(+Pdb\+*\)+|ipdb>`
/** JupyterLab puts a bare `[3]:` before both a cell and its result. */
const PROMPTS = new RegExp(String.raw`${INPUT_PROMPT}|(?:Out ?)?\[[\d *]+\]:`, 'g')
const CODE_LINE = new RegExp(String.raw`^\s*(?:${INPUT_PROMPT}|->)`)
const LIST = String.raw`\([-+\d\s,_]*\)|\[[-+\d\s,_]*\]`
const TOKENS = new RegExp(
  String.raw`(?<size>Size\((?:${LIST})\))|(?<list>${LIST})|\b(?<word>shape|sizes?|strides?)\b|(?<=[)\]][\s,]*)(?<stray>-?\d+)(?![\w.:])`,
  'gi',
)
const WORDS = /\b(?:shape|sizes?|strides?)\b(?!\[|\(-?\d)/gi
/** A name's own brackets, as also in pdb's `<module>()`. Those of `torch.Size([3])`, and of a label as in `shape(3, 4)`, hold data. */
const CALL = /(?<=\w>?)(?<!\bSize)(?!(?<=\b(?:shape|size|strides?))\(-?\d+,)[([]/g

function closingOf(text: string, opening: number): number {
  for (let at = opening, depth = 0; at < text.length; at++) {
    if ('(['.includes(text[at])) depth++
    else if (')]'.includes(text[at]) && --depth === 0) return at
  }
  return text.length
}

/** The arguments of `permute(0, 2, 1)` are no result, but those of `print(x.shape, x.stride())` say what follows. */
function withoutArguments(text: string): string {
  let kept = ''
  let from = 0
  for (const { index } of text.matchAll(CALL)) {
    if (index < from) continue
    const end = closingOf(text, index)
    kept += `${text.slice(from, index)} ${text.slice(index, end).match(WORDS)?.join(' ') ?? ''} `
    from = end + 1
  }
  return kept + text.slice(from)
}

export function readConsoleText(pasted: string): ConsoleText {
  const clean = pasted
    .replace(COLOUR, '')
    .normalize('NFKC')
    .replace(/[−–]/g, '-')
    .replace(/\bnp\.u?int\d+\((-?\d+)\)/g, '$1')
    .trim()
  const lines = clean.split(/\r\n?|\n/)
  // The last line is a result, or the whole paste on one line.
  const results = lines.map((line, index) =>
    index < lines.length - 1 && CODE_LINE.test(line)
      ? (line.match(WORDS)?.join(' ') ?? '')
      : line.replace(PROMPTS, ' ; '),
  )
  const lists: PrintedList[] = []
  const strays: number[] = []
  let mentions: Role[] = []
  for (const match of withoutArguments(results.join('\n')).matchAll(TOKENS)) {
    const { size, list, word, stray } = match.groups!
    if (word) mentions.push(/^stride/i.test(word) ? 'strides' : 'shape')
    else if (stray) strays.push(Number(stray))
    else {
      lists.push({ values: parseIntegers(size ?? list), isSize: size !== undefined, mentions })
      mentions = []
    }
  }
  const text = clean.replace(PROMPTS, ' ')
  return { lists, strays, text, hadPrompts: text !== clean }
}
