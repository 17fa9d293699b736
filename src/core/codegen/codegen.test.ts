import { execFileSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { recipeFromEntries } from '../recipe/flags.ts'
import { planRecipe } from '../recipe/plan.ts'
import type { Layout } from '../tensor/tensor.ts'
import { EXPRESSIONS, type Library } from './expressions.ts'
import { shellCommand } from './shell.ts'

// The interop suite runs the expressions. These cases only keep the commonest ones short.
const chw: Layout = { dtype: 'uint8', shape: [3, 4, 5], dimNames: ['C', 'H', 'W'], permutation: null }

function statements(library: Library, query: string, layout = chw) {
  const code = EXPRESSIONS[library](planRecipe(layout, recipeFromEntries(new URLSearchParams(query))), layout)
  return code.split('\n').filter((line) => !/^(#|import|from|assert|$)/.test(line))
}

test.each<[Library, string, string[]]>([
  ['numpy', 'to=HWC', ['y = x.transpose(1, 2, 0).copy()']],
  ['numpy', 'as=HWC&flip=C', ['c, h, w = x.shape', 'y = x.reshape(h, w, c)', 'y = y[:, :, ::-1]']],
  ['torch', 'to=HWC&keep-logical', ['y = x.permute(1, 2, 0).contiguous().permute(2, 0, 1)']],
  ['einops', 'to=HWC', ['y = rearrange(x, "c h w -> h w c").copy()']],
  ['einops', 'as=H=-1,W=5,C=3&to=CHW', ['y = rearrange(x.ravel(), "(h w c) -> c h w", w=5, c=3).copy()']],
])('%s for %s', (library, query, lines) => expect(statements(library, query)).toEqual(lines))

test("a dimension's name never becomes code", () => {
  const layout = { ...chw, dimNames: ['a\nboom()', 'b\r"boom', 'lambda'] }
  expect(statements('einops', 'to=2,0,1', layout)).toEqual(['y = rearrange(x, "d0 d1 d2 -> d2 d0 d1").copy()'])
})

test.skipIf(process.platform === 'win32')('a shell reads each argument back as it was', () => {
  const args = [
    'plain.parquet',
    'H=2,W=3',
    '',
    "it's",
    'a b',
    '$(echo hi)',
    '`x`',
    '>u2',
    '~',
    '*',
    '"',
    '\\',
    'a\nb',
    '#',
    'é!',
  ]
  const output = execFileSync('sh', ['-c', shellCommand(['printf', String.raw`%s\0`, ...args])], { encoding: 'utf8' })
  expect(output.split('\0').slice(0, -1)).toEqual(args)
  expect(shellCommand(['convert', '--as', 'H=2,W=3'])).toBe('convert --as H=2,W=3')
})
