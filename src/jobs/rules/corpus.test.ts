import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { blobAt, using } from '../../../test/datasets.ts'
import { fixture } from '../../../test/paths.ts'
import { applyRecipe } from '../../core/recipe/apply.ts'
import type { Recipe } from '../../core/recipe/recipe.ts'
import type { Dataset } from '../../dataset/dataset.ts'
import { readTensor } from '../../dataset/rows.ts'
import { concatBytes } from '../../formats/arrow/concat.ts'
import { planExport } from '../export/plan.ts'
import type { ColumnEdit } from '../export/request.ts'
import { writeExport } from '../export/write.ts'

const manifest: { file: string; columns?: { name: string }[] }[] = JSON.parse(
  readFileSync(fixture('corpus/manifest.json'), 'utf8'),
)
const FLIP: Recipe = { flip: [0] }

async function logicalRows(dataset: Dataset, column: string, recipeOf: (row: number) => Recipe) {
  const rows = []
  for (let row = 0; row < dataset.info.rows; row++) {
    const tensor = await readTensor(dataset, column, row, {})
    const { dtype, shape, bytes, valid } = tensor ? applyRecipe(tensor, recipeOf(row), 'logical') : ({} as never)
    rows.push(tensor && [dtype, shape, Buffer.from(valid?.includes(0) ? valid : bytes).toString('hex')])
  }
  return rows
}

test.each(manifest.filter(({ file, columns }) => columns?.length && !/^(bad|invalid)/.test(file)))(
  'in $file, a rule does to the last row what a recipe does, and nothing to the others',
  ({ file }) =>
    using(fixture(`corpus/${file}`), {}, async (dataset) => {
      const { rows, columns } = dataset.info
      const names = columns.filter(({ shape }) => shape?.length !== 0).map(({ name }) => name)
      const edits: ColumnEdit[] = names.map((column) => ({
        column,
        recipe: {},
        rules: [{ rows: { at: [[-1, null, null]] }, recipe: FLIP }],
      }))
      const plan = await planExport(dataset, { edits, target: 'arrow' }, {})
      const parts: Uint8Array[] = []
      await writeExport(
        dataset,
        plan,
        async (chunks) => void parts.push(concatBytes(chunks)),
        { width: 1 } as never,
        {},
      )
      await using([blobAt('out.arrow', concatBytes(parts))], {}, async (output) => {
        for (const name of names) {
          const expected = await logicalRows(dataset, name, (row) => (row === rows - 1 ? FLIP : {}))
          expect(await logicalRows(output, name, () => ({})), name).toEqual(expected)
        }
      })
    }),
)
