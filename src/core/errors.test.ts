import { expect, test } from 'vitest'
import { messageOf, UserError } from './errors.ts'

function thrownBy(work: () => unknown) {
  try {
    work()
  } catch (error) {
    return error
  }
}

test('running out of memory is said plainly', () => {
  expect(messageOf(thrownBy(() => new ArrayBuffer(2 ** 52)))).toMatch(/not enough memory/)
  expect(messageOf(new UserError('There is no column "out of memory"'))).toMatch(/no column/)
})
