import { resolve } from 'node:path'
import { UserError } from '../../core/errors.ts'
import type { Recipe } from '../../core/recipe/recipe.ts'
import type { OpenOptions } from '../../dataset/dataset.ts'
import { rowAsNpy, rowAsPng } from '../../jobs/export/extract.ts'
import { findColumn, readTensor, resolveRow } from '../../dataset/rows.ts'
import { writeOutput } from '../output-file.ts'
import { withDataset } from '../run.ts'

interface ExtractOptions extends OpenOptions {
  output: string
  column?: string
  row: number
  physical?: boolean
}

export async function extract(file: string, recipe: Recipe, options: ExtractOptions): Promise<void> {
  const suffix = /\.(npy|png)$/i.exec(options.output)?.[1].toLowerCase()
  if (!suffix) throw new UserError(`The name ${options.output} must end in .npy or .png`)
  if (resolve(file) === resolve(options.output))
    throw new UserError(`${file} is the input; write the row to another file`)
  await withDataset(file, options, async (dataset, context) => {
    const [{ name }, row] = [findColumn(dataset.info, options.column), resolveRow(dataset.info, options.row)]
    const tensor = await readTensor(dataset, name, row, context)
    if (!tensor) throw new UserError(`Row ${row} of "${name}" is null`)
    const chunks = await (suffix === 'npy' ? rowAsNpy : rowAsPng)(
      tensor,
      recipe,
      options.physical ? 'physical' : 'logical',
    )
    await writeOutput(options.output, true, (sink) => sink(chunks))
  })
}
