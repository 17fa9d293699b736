import { createHash } from 'node:crypto'
import { expect, test } from 'vitest'
import { readJsonLines } from '../../../test/jsonl.ts'
import { fixture } from '../../../test/paths.ts'
import { castBytes } from './cast.ts'
import { bytesOf, type DType, elementsOf } from './dtype.ts'

test.each(readJsonLines(fixture('casts.jsonl')))('casts from $from equal numpy’s', ({ from, bytes, to }) => {
  const digest = (dtype) =>
    createHash('sha256')
      .update(castBytes(Buffer.from(bytes, 'base64'), from, dtype, null))
      .digest('hex')
      .slice(0, 16)
  expect(Object.fromEntries(Object.keys(to).map((dtype) => [dtype, digest(dtype)]))).toEqual(to)
})

const fromFloats = (values: number[], to: DType, valid: Uint8Array | null = null) => [
  ...elementsOf(to, castBytes(bytesOf(new Float64Array(values)), 'float64', to, valid)),
]

test('floats are truncated towards zero', () => {
  expect(fromFloats([-0.9, 0.9, 255.9], 'uint8')).toEqual([0, 0, 255])
  expect(fromFloats([-128.9, -1.5], 'int8')).toEqual([-128, -1])
  expect(fromFloats([-(2 ** 63)], 'int64')).toEqual([-(2n ** 63n)])
})

test('what an integer type cannot hold is an error', () => {
  expect(() => fromFloats([256], 'uint8')).toThrow('256 is out of range (0 to 255)')
  expect(() => fromFloats([2 ** 63], 'int64')).toThrow('out of range')
  expect(() => fromFloats([Infinity], 'int32')).toThrow('out of range')
  expect(() => fromFloats([NaN], 'int32')).toThrow('NaN')
  expect(() => castBytes(bytesOf(new BigUint64Array([2n ** 63n])), 'uint64', 'int64', null)).toThrow('out of range')
  expect(() => castBytes(bytesOf(new Int8Array([-1])), 'int8', 'uint64', null)).toThrow('out of range')
})

test('64-bit integers stay exact', () => {
  const cast = castBytes(bytesOf(new BigUint64Array([2n ** 63n - 1n])), 'uint64', 'int64', null)
  expect([...elementsOf('int64', cast)]).toEqual([2n ** 63n - 1n])
})

test('the value under a null is not checked', () => {
  expect(fromFloats([NaN, 3], 'uint8', new Uint8Array([0, 1]))).toEqual([0, 3])
})
