import { UserError } from '../../core/errors.ts'
import { extensionMetadata, extensionName, metadataBytes } from '../arrow/metadata.ts'
import type { Decoder, Site } from './encoding.ts'
import { oneShape, requireDataAndShape, shapeEachRow } from './flat.ts'
import { invalidKey, parseJson } from './json.ts'
import { isShape } from './shapes.ts'

// Opcodes, as Python's pickletools names them.
const [PROTO, FRAME, STOP] = [0x80, 0x95, 0x2e]
/** BININT1, BININT2 and BININT, with their widths. */
const INTEGERS = new Map([
  [0x4b, 1],
  [0x4d, 2],
  [0x4a, 4],
])
/** MARK, EMPTY_TUPLE, TUPLE, TUPLE1 to TUPLE3 and MEMOIZE. */
const TUPLE_MARKS = [0x28, 0x29, 0x74, 0x85, 0x86, 0x87, 0x94]

/** The integers of a pickled tuple, as Ray 2.49 to 2.54 write a shape. Nothing is run: other opcodes are refused. */
export function pickledIntegers(bytes: Uint8Array): number[] {
  const integers: number[] = []
  for (let at = 2; at < bytes.length;) {
    const opcode = bytes[at++]
    const width = INTEGERS.get(opcode)
    if (opcode === STOP) return integers
    if (width) integers.push(bytes.subarray(at, (at += width)).reduceRight((value, byte) => (value << 8) | byte, 0))
    else if (opcode === FRAME) at += 8
    else if (!TUPLE_MARKS.includes(opcode)) break
  }
  throw new UserError('The tensor metadata is a pickle of something other than a shape, and pickles are never run')
}

export function rayTensor({ field }: Site): Decoder {
  const text = extensionMetadata(field)
  const bytes = metadataBytes(text)
  const shape = bytes[0] === PROTO ? pickledIntegers(bytes) : parseJson(text)
  if (!isShape(shape)) throw invalidKey('shape', shape, 'a list of sizes')
  return oneShape(field, { encoding: extensionName(field)!, shape })
}

/** The metadata is only the rank, which each row's shape also gives. */
export function rayVariableTensor({ field }: Site): Decoder {
  return shapeEachRow(requireDataAndShape(field), { encoding: extensionName(field)! })
}
