import { closeSync, ftruncateSync, openSync, writeSync } from 'node:fs'

/** A version 1.0 header, written apart from the product's own. */
export function npyBytes(descr: string, shape: number[], values: Uint8Array = new Uint8Array()) {
  const header = `{'descr': '${descr}', 'fortran_order': False, 'shape': (${shape.join(', ')},), }`.padEnd(117)
  return Buffer.concat([Buffer.from('\x93NUMPY\x01\x00\x76\x00', 'latin1'), Buffer.from(`${header}\n`), values])
}

/** A uint8 file of zeros that ends in `tail`. It is sparse, so its size costs nothing. */
export function writeLargeNpy(path: string, shape: number[], tail: Uint8Array = new Uint8Array()) {
  const [file, header] = [openSync(path, 'w'), npyBytes('|u1', shape)]
  const size = header.length + shape.reduce((count, dim) => count * dim)
  writeSync(file, header)
  ftruncateSync(file, size)
  writeSync(file, tail, 0, tail.length, size - tail.length)
  closeSync(file)
}
