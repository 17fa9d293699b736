// B is made from A by a random recipe, and a few rows are spoilt. CASES=1000 runs the whole set; SEED chooses another.
import { tableFromIPC } from 'apache-arrow'
import { expect, test } from 'vitest'
import { blobAt, using } from '../../../test/datasets.ts'
import { randomPair, type Stack, type Values } from '../../../test/random-pairs.ts'
import { arrowFile } from '../../../test/tensor-files.ts'
import { recipeToEntries } from '../../core/recipe/flags.ts'
import type { Recipe } from '../../core/recipe/recipe.ts'
import type { Dataset } from '../../dataset/dataset.ts'
import { runsFromEntries } from '../export/edit-flags.ts'
import { planFile } from '../export/plan-file.ts'
import { writeExport } from '../export/write.ts'
import { diffDatasets } from './diff.ts'

const CASES = Number(process.env.CASES ?? 16)
const FIRST = 1_000_000 * Number(process.env.SEED ?? 1)

/** What `convert` writes, as apache-arrow reads it. */
async function converted(dataset: Dataset, fix: Recipe): Promise<Stack> {
  const edits = runsFromEntries(recipeToEntries(fix))
  const plan = await planFile(dataset, { edits, target: 'arrow', codec: 'none' }, {})
  const parts: Uint8Array[] = []
  await writeExport(dataset, plan, async (chunks) => void parts.push(Buffer.concat(chunks)), undefined, {})
  const table = tableFromIPC(Buffer.concat(parts))
  const { shape } = JSON.parse(table.schema.fields[0].metadata.get('ARROW:extension:metadata')!)
  return { shape, values: table.getChild('x')!.getChildAt(0)!.toArray() }
}

/** The rows that are not within numpy's allclose, or after a scale within rounding at the size of the range. */
function rowsApart(ours: Stack, theirs: Values, shape: number[], rows: number, isScaled: boolean) {
  const all = [...Array(rows).keys()]
  if (ours.shape.join() !== shape.join() || ours.values.constructor !== theirs.constructor) return all
  const finite = [...theirs].filter(Number.isFinite)
  const [low, high] = [finite.reduce((a, b) => Math.min(a, b), 0), finite.reduce((a, b) => Math.max(a, b), 0)]
  const rounding = isScaled ? (high - low) * (theirs instanceof Float32Array ? 2 ** -23 : 2 ** -52) : 0
  const isFloat = theirs instanceof Float32Array || theirs instanceof Float64Array
  const size = theirs.length / rows
  return all.filter((row) =>
    theirs.subarray(row * size, (row + 1) * size).some((value, at) => {
      const own = ours.values[row * size + at]
      return !(Math.abs(value - own) <= (isFloat ? 1e-8 + 1e-5 * Math.abs(own) + rounding : 0))
    }),
  )
}

test(
  `of ${CASES} random recipes, 99% are found with the spoilt rows, and no claim is false`,
  { timeout: 0 },
  async () => {
    const missed: string[] = []
    for (let seed = FIRST; seed < FIRST + CASES; seed++) {
      const { a, b, clean, rows, spoilt, steps } = randomPair(seed)
      const open = <T>(stack: Stack, work: (dataset: Dataset) => Promise<T>) =>
        using([blobAt('x.arrow', arrowFile({ x: stack }))], {}, work)
      const [column, fixed] = await open(a, async (ours) => {
        const diff = await open(b, (theirs) =>
          diffDatasets({ a: { ...ours, rules: [] }, b: { ...theirs, rules: [] } }, {}, undefined, {}),
        )
        const [found] = diff.columns
        return [found, found.fix ? await converted(ours, found.fix) : a] as const
      })
      const isScaled = Boolean(column.fix?.scale ?? column.fix?.shift)
      const told = `${seed}: ${steps.join()} ${a.shape.join('x')} gave ${JSON.stringify(column.fix)}`
      const apart = rowsApart(fixed, b.values, b.shape, rows, isScaled)
      expect(column.rows, told).toEqual(expect.arrayContaining(apart))
      expect(column.verdict === 'different', told).toBe(column.rows.length > 0)
      expect(column.verdict === 'explained', told).toBe(column.rows.length === 0 && column.fix !== null)
      if (column.verdict === 'equal')
        expect(
          b.values.every((value, at) => value === a.values[at]),
          told,
        ).toBe(true)
      if (column.rows.join() !== spoilt.join() || rowsApart(fixed, clean, b.shape, rows, isScaled).length > 0)
        missed.push(`${told}, and ${column.rows.length} of ${rows} rows for ${spoilt.length}`)
    }
    if (process.env.CASES) console.info([`${CASES - missed.length} of ${CASES} were found`, ...missed].join('\n'))
    expect(missed.length, missed.join('\n')).toBeLessThanOrEqual(CASES / 100)
  },
)
