import { expect, test } from 'vitest'
import { literalPattern } from '../recipe/rules.ts'
import { globTest } from './glob.ts'

// The verdicts are those of Python's fnmatchcase.
test.each([
  ['*.conv.weight', 'layer.1.conv.weight', true],
  ['*.conv.weight', 'layer.1.convxweight', false],
  ['val*', 'data/val.parquet', false],
  ['*val*', 'data/val.parquet', true],
  ['a*a', 'a', false],
  ['part-[0-2]?', 'part-1😀', true],
  ['part-[!0-2]', 'part-1', false],
  ['a[', 'a[', true],
  ['[]]', ']', true],
  ['[z-a]', 'm', false],
  ['*a'.repeat(40) + 'b', 'a'.repeat(200), false],
])('%s on %s', (pattern, text, matches) => expect(globTest(pattern)(text)).toBe(matches))

test('a literal pattern matches only its own path', () => {
  expect(['a[1]*?.npy', 'a1x?.npy'].map(globTest(literalPattern('a[1]*?.npy')))).toEqual([true, false])
})
