import { checkSize, LIMITS } from '../../core/limits.ts'

type Items = Uint8Array | Int32Array

/** A typed array that is filled from the front. */
export class Growing<T extends Items> {
  items: T
  length = 0
  private readonly make: new (length: number) => T

  constructor(make: new (length: number) => T, room = new make(16)) {
    this.make = make
    this.items = room
  }

  /** Makes room for `count` more items, and gives the place of the first. `items` may be a new array afterwards. */
  extend(count: number): number {
    const at = this.length
    this.length += count
    if (this.length > this.items.length) {
      const size = this.items.BYTES_PER_ELEMENT
      checkSize('A range of rows', this.length * size, LIMITS.tensorBytes)
      const items = new this.make(Math.max(this.length, Math.min(at * 2, Math.floor(LIMITS.tensorBytes / size))))
      items.set(this.items.subarray(0, at))
      this.items = items
    }
    return at
  }

  push(item: number): void {
    const at = this.extend(1)
    this.items[at] = item
  }

  append(items: T): void {
    const at = this.extend(items.length)
    this.items.set(items, at)
  }

  finish(): T {
    return this.items.subarray(0, this.length) as T
  }
}
