import { UserError } from '../../core/errors.ts'
import { checkSize, LIMITS } from '../../core/limits.ts'
import type { BadColumn } from '../encodings/column.ts'
import { excerpt } from '../encodings/json.ts'
import { unknownFormat } from '../unknown-format.ts'
import { isKind, type Pickled } from './pickle.ts'
import { type SavedTensor, tensorOf } from './tensor.ts'

/** What was saved, with each thing named by its keys. */
export interface Contents {
  tensors: (SavedTensor & { name: string })[]
  /** Numbers, text and lists of them, such as an epoch. */
  notes: Map<string, string>
  leftOut: BadColumn[]
}

const DICTS = ['dict', 'collections.OrderedDict', 'collections.defaultdict']
const LABELS = ['torch.Size', 'torch.device']
/** Roughly what it takes to remember one thing, besides its name. */
const ENTRY_BYTES = 256

type Plain = Exclude<Pickled, object>

function isPlain(value: Pickled): value is Plain {
  return typeof value !== 'object' || value === null
}

function keyText(key: Pickled): string {
  if (isPlain(key)) return String(key)
  return Array.isArray(key) && key.length <= LIMITS.rank ? key.filter(isPlain).map(excerptOf).join(',') : '?'
}

const excerptOf = (value: Plain): string => excerpt(String(value))

/** Null for anything but a list, a tuple or a dict. */
function membersOf(value: Pickled): [key: string, value: Pickled][] | null {
  if (Array.isArray(value)) return value.map((item, index) => [String(index), item])
  if (!isKind(value, 'built') || !DICTS.includes(value.by)) return null
  const { entries } = value
  return Array.from({ length: entries.length >> 1 }, (_, pair) => [keyText(entries[2 * pair]), entries[2 * pair + 1]])
}

function describe(value: Pickled): string {
  if (isKind(value, 'built')) return `a Python object made by ${excerpt(value.by)}`
  return isKind(value, 'name') ? `the Python name ${excerpt(value.name)}` : 'a bare storage'
}

export function contentsOf(root: Pickled): Contents {
  const contents: Contents = { tensors: [], notes: new Map(), leftOut: [] }
  let spent = 0
  // A pickle can repeat a list by reference, so a small one may stand for a vast tree.
  const spend = (bytes: number): void => checkSize("The PyTorch file's listing", (spent += bytes), LIMITS.metadataBytes)
  const itemText = (item: Plain): string => {
    const text = typeof item === 'string' ? JSON.stringify(item) : String(item)
    spend(text.length + 8)
    return text
  }
  const listText = (items: Plain[]): string => `[${items.map(itemText).join(', ')}]`

  const visit = (value: Pickled, keys: string[]): void => {
    if (keys.length > LIMITS.nesting)
      throw new UserError(`The PyTorch file nests more than ${LIMITS.nesting} levels deep, or holds itself`)
    spend(keys.reduce((bytes, key) => bytes + key.length, ENTRY_BYTES + (typeof value === 'string' ? value.length : 0)))
    const name = keys.length > 0 ? keys.join('.') : 'tensor'
    if (isPlain(value)) return void contents.notes.set(name, String(value))
    if (Array.isArray(value) && value.every(isPlain)) return void contents.notes.set(name, listText(value))
    // A dtype, a device or a size holds no values, so nothing is missed by not running it.
    if (keys.length > 0 && isKind(value, 'name')) return void contents.notes.set(name, excerpt(value.name))
    if (isKind(value, 'built') && LABELS.includes(value.by))
      return void contents.notes.set(name, listText(value.args.slice(0, 2).flat().filter(isPlain)))
    const tensor = tensorOf(value)
    if (tensor) return void contents.tensors.push({ ...tensor, name })
    const members = membersOf(value)
    if (!members && keys.length === 0)
      throw unknownFormat(
        `${describe(value)}, which is never run`,
        'Save its tensors, or its state_dict(), with torch.save',
      )
    if (!members) contents.leftOut.push({ name, error: `It is ${describe(value)}, which is never run or read` })
    for (const [key, member] of members ?? []) visit(member, [...keys, key])
  }
  visit(root, [])
  return contents
}
