import { UserError } from '../../core/errors.ts'
import { LIMITS } from '../../core/limits.ts'
import { formatCount } from '../../core/text/format.ts'

// Protocols 2 to 5, as Python's pickletools describes them. A name or a call is only noted: nothing is looked up or run.

export type Pickled = null | boolean | number | bigint | string | Pickled[] | Named | Built | Reference

export interface Named {
  kind: 'name'
  /** With its module: "torch.float32". */
  name: string
}

/** What calling `by` would give. Dicts, sets and bytes are noted in the same way. */
export interface Built {
  kind: 'built'
  by: string
  args: Pickled[]
  /** Keys and values in turn. */
  entries: Pickled[]
}

/** Something that is stored outside the pickle. */
export interface Reference {
  kind: 'reference'
  id: Pickled
}

export function isKind<Kind extends (Named | Built | Reference)['kind']>(
  value: Pickled | undefined,
  kind: Kind,
): value is Extract<Pickled, { kind: Kind }> {
  return typeof value === 'object' && value !== null && 'kind' in value && value.kind === kind
}

export function damagedPickle(cause: string): UserError {
  return new UserError(`The PyTorch file is damaged: its pickle ${cause}`)
}

const built = (by: string, args: Pickled[] = []): Built => ({ kind: 'built', by, args, entries: [] })
const decoder = new TextDecoder('utf-8', { ignoreBOM: true })
const STOP = 0x2e
/** Longer integers are seeds or hashes, and converting one takes quadratic time. */
const LONGEST_INTEGER = 64

class Machine {
  readonly memo = new Map<number, Pickled>()
  readonly #bytes: Uint8Array
  readonly #marked: Pickled[][] = []
  #stack: Pickled[] = []
  #at = 0

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes
  }

  take(count: number): Uint8Array {
    if (count < 0 || this.#at + count > this.#bytes.length) throw damagedPickle('ends too soon')
    return this.#bytes.subarray(this.#at, (this.#at += count))
  }

  unsigned(width: number): number {
    return this.take(width).reduceRight((value, byte) => value * 256 + byte, 0)
  }

  /** Bytes that follow their length, which is `width` bytes wide. */
  counted(width: number): Uint8Array {
    return this.take(this.unsigned(width))
  }

  line(): string {
    const text = decoder.decode(this.take(this.#bytes.indexOf(0x0a, this.#at) - this.#at))
    this.take(1)
    return text
  }

  push(value: Pickled): void {
    this.#stack.push(value)
  }

  top(): Pickled {
    if (this.#stack.length === 0) throw damagedPickle('uses a value that is not there')
    return this.#stack.at(-1)!
  }

  pop(count: number): Pickled[] {
    if (this.#stack.length < count) throw damagedPickle('uses a value that is not there')
    return this.#stack.splice(-count)
  }

  mark(): void {
    this.#marked.push(this.#stack)
    this.#stack = []
  }

  sinceMark(): Pickled[] {
    const items = this.#stack
    const below = this.#marked.pop()
    if (!below) throw damagedPickle('closes a group that it never opened')
    this.#stack = below
    return items
  }

  recall(key: number): Pickled {
    const value = this.memo.get(key)
    if (value === undefined) throw damagedPickle('refers to a value that it never gave')
    return value
  }

  /** To the list, dict or object on top. */
  add(items: Pickled[]): void {
    const target = this.top()
    const list = isKind(target, 'built') ? target.entries : target
    if (!Array.isArray(list)) throw damagedPickle('adds items to something that cannot hold them')
    for (const item of items) list.push(item)
  }
}

function integerOf(bytes: Uint8Array): Pickled {
  if (bytes.length > LONGEST_INTEGER) return built('int')
  const unsigned = bytes.reduceRight((value, byte) => (value << 8n) | BigInt(byte), 0n)
  const value = BigInt.asIntN(8 * bytes.length, unsigned)
  return Number.isSafeInteger(Number(value)) ? Number(value) : value
}

function callOf([callee, args]: Pickled[]): Built {
  if (!Array.isArray(args)) throw damagedPickle('has a call without arguments')
  return built(isKind(callee, 'name') ? callee.name : isKind(callee, 'built') ? callee.by : 'object', args)
}

function nameOf([module, name]: Pickled[]): Named {
  if (typeof module !== 'string' || typeof name !== 'string') throw damagedPickle('has a name that is not text')
  return { kind: 'name', name: `${module}.${name}` }
}

/** What it returns is put on the stack. */
type Operation = (machine: Machine) => Pickled | void

const text =
  (width: number): Operation =>
  (machine) =>
    decoder.decode(machine.counted(width))

const skipBytes =
  (width: number): Operation =>
  (machine) => {
    machine.counted(width)
    return built('bytes')
  }

const addMarked: Operation = (machine) => machine.add(machine.sinceMark())

const OPERATIONS: Record<string, [opcode: number, run: Operation]> = {
  PROTO: [0x80, (machine) => void machine.take(1)],
  FRAME: [0x95, (machine) => void machine.take(8)],
  MARK: [0x28, (machine) => machine.mark()],
  POP: [0x30, (machine) => void machine.pop(1)],
  POP_MARK: [0x31, (machine) => void machine.sinceMark()],
  NONE: [0x4e, () => null],
  NEWTRUE: [0x88, () => true],
  NEWFALSE: [0x89, () => false],
  BININT1: [0x4b, (machine) => machine.unsigned(1)],
  BININT2: [0x4d, (machine) => machine.unsigned(2)],
  BININT: [0x4a, (machine) => machine.unsigned(4) | 0],
  LONG1: [0x8a, (machine) => integerOf(machine.counted(1))],
  LONG4: [0x8b, (machine) => integerOf(machine.counted(4))],
  BINFLOAT: [0x47, (machine) => new DataView(Uint8Array.from(machine.take(8)).buffer).getFloat64(0)],
  SHORT_BINUNICODE: [0x8c, text(1)],
  BINUNICODE: [0x58, text(4)],
  BINUNICODE8: [0x8d, text(8)],
  SHORT_BINSTRING: [0x55, text(1)],
  BINSTRING: [0x54, text(4)],
  SHORT_BINBYTES: [0x43, skipBytes(1)],
  BINBYTES: [0x42, skipBytes(4)],
  BINBYTES8: [0x8e, skipBytes(8)],
  BYTEARRAY8: [0x96, skipBytes(8)],
  EMPTY_TUPLE: [0x29, () => []],
  TUPLE1: [0x85, (machine) => machine.pop(1)],
  TUPLE2: [0x86, (machine) => machine.pop(2)],
  TUPLE3: [0x87, (machine) => machine.pop(3)],
  TUPLE: [0x74, (machine) => machine.sinceMark()],
  EMPTY_LIST: [0x5d, () => []],
  APPEND: [0x61, (machine) => machine.add(machine.pop(1))],
  APPENDS: [0x65, addMarked],
  EMPTY_DICT: [0x7d, () => built('dict')],
  SETITEM: [0x73, (machine) => machine.add(machine.pop(2))],
  SETITEMS: [0x75, addMarked],
  EMPTY_SET: [0x8f, () => built('set')],
  ADDITEMS: [0x90, addMarked],
  FROZENSET: [0x91, (machine) => built('frozenset', machine.sinceMark())],
  BINPUT: [0x71, (machine) => void machine.memo.set(machine.unsigned(1), machine.top())],
  LONG_BINPUT: [0x72, (machine) => void machine.memo.set(machine.unsigned(4), machine.top())],
  MEMOIZE: [0x94, (machine) => void machine.memo.set(machine.memo.size, machine.top())],
  BINGET: [0x68, (machine) => machine.recall(machine.unsigned(1))],
  LONG_BINGET: [0x6a, (machine) => machine.recall(machine.unsigned(4))],
  GLOBAL: [0x63, (machine) => nameOf([machine.line(), machine.line()])],
  STACK_GLOBAL: [0x93, (machine) => nameOf(machine.pop(2))],
  REDUCE: [0x52, (machine) => callOf(machine.pop(2))],
  NEWOBJ: [0x81, (machine) => callOf(machine.pop(2))],
  NEWOBJ_EX: [0x92, (machine) => callOf(machine.pop(3))],
  // An object's attributes, such as a state dict's `_metadata`.
  BUILD: [0x62, (machine) => void machine.pop(1)],
  BINPERSID: [0x51, (machine) => ({ kind: 'reference', id: machine.pop(1)[0] })],
}

const BY_OPCODE = new Map(Object.values(OPERATIONS))

export function readPickle(bytes: Uint8Array): Pickled {
  const machine = new Machine(bytes)
  for (let steps = 0; steps < LIMITS.pickleSteps; steps++) {
    const opcode = machine.unsigned(1)
    if (opcode === STOP) return machine.top()
    const run = BY_OPCODE.get(opcode)
    if (!run) throw damagedPickle(`has the instruction 0x${opcode.toString(16)}, or is of a protocol before 2`)
    const value = run(machine)
    if (value !== undefined) machine.push(value)
  }
  throw new UserError(`The PyTorch file's pickle is above the limit of ${formatCount(LIMITS.pickleSteps)} instructions`)
}
