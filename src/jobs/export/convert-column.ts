import { advice, UserError } from '../../core/errors.ts'
import { applyPlan } from '../../core/recipe/apply.ts'
import { keepsMeaning, type Plan, planRecipe, storedWith } from '../../core/recipe/plan.ts'
import type { Allocate } from '../../core/buffers/allocate.ts'
import { type Layout, type Run, type TensorRun } from '../../core/tensor/tensor.ts'
import { formatShape } from '../../core/text/format.ts'
import type { ArrayData } from '../../formats/arrow/array.ts'
import { checkpoint, type Context } from '../../formats/context.ts'
import type { ColumnInfo } from '../../formats/encodings/column.ts'
import { castAdvice, chooseType } from '../../formats/outputs/advice.ts'
import { frameLayout, framesArray, splitFrames } from '../../formats/outputs/frames.ts'
import { OUTPUTS } from '../../formats/outputs/index.ts'
import type { OutputRun } from '../../formats/outputs/output.ts'
import { applyRules, planRule } from '../rules/apply.ts'
import { groupsWithin } from '../rules/samples.ts'
import type { Origin } from './arrange.ts'
import { type ColumnPlan, keepsSteps, STEPS_STAY } from './column-plan.ts'
import { picked, type Piece, rowOf } from '../../dataset/batches.ts'

/** One piece of a converted column, after its rules and its recipe. An error names the row. */
export async function convertColumn(
  origin: Origin,
  piece: Piece,
  forNpy: boolean,
  context: Context,
): Promise<ArrayData> {
  const { plan } = origin.converted!
  const { rows, cells } = await convertRows(origin.converted!, piece, forNpy, context)
  const output = OUTPUTS[plan.type]
  if (!plan.frames) return output.encode(rows, plan.layout)
  const frames = await output.encode(cells, frameLayout(plan.layout))
  return plan.inSteps ? frames : framesArray(rows, frames, origin.field)
}

/** The piece's rows as they are written, and, where the type holds frames, those as `cells`. */
export async function convertRows(
  { column, plan }: NonNullable<Origin['converted']>,
  piece: Piece,
  forNpy: boolean,
  context: Context,
): Promise<{ rows: OutputRun[]; cells: OutputRun[] }> {
  const rows: OutputRun[] = []
  const cells: OutputRun[] = []
  const read = await column.read(piece.start, piece.end, context)
  for (const [run, at] of picked(applyRules(read, piece.firstRow, plan.rules, context.allocate), piece.picks)) {
    await checkpoint(context)
    eachRowOnError(run, piece.firstRow + at, plan.name, (part) => {
      if (part.kind === 'invalid') throw new UserError(part.error)
      if (forNpy && (part.kind === 'null' || part.valid?.includes(0)))
        throw new UserError('A .npy, .npz or .safetensors file cannot hold null rows or elements')
      if (part.kind === 'null') return void rows.push(part)
      if (plan.inSteps && !keepsSteps(column, part, planFor(part, plan))) throw new UserError(STEPS_STAY)
      if (part.padded) {
        cells.push(...convertUnequalFrames(part, column, plan))
        return void rows.push(part)
      }
      const result = convertRun(part, plan, context.allocate)
      rows.push(result)
      if (plan.frames) cells.push(...splitFrames(result))
    })
  }
  if (plan.inSteps) requireStepsInRules(read, piece, column, plan)
  return { rows, cells }
}

function requireStepsInRules(read: Run[], { firstRow, picks }: Piece, column: ColumnInfo, plan: ColumnPlan): void {
  for (const [run, at] of plan.rules.length > 0 ? picked(read, picks) : []) {
    if (run.kind !== 'tensors') continue
    for (const { rules, ranges } of groupsWithin(plan.rules, firstRow + at, firstRow + at + run.count)) {
      let layout: Layout = run
      for (const rule of rules) {
        const moved = planRule(layout, rule)
        if (!keepsSteps(column, layout, moved))
          throw new UserError(`Column "${plan.name}", row ${ranges[0]}: ${STEPS_STAY}`)
        layout = moved.output
      }
    }
  }
}

/** A run that fails is tried again row by row, only to learn which row to name. */
function eachRowOnError(run: Run, firstRow: number, column: string, convert: (run: Run) => void): void {
  try {
    convert(run)
  } catch (error) {
    if (!(error instanceof UserError)) throw error
    for (let index = 0; run.count > 1 && index < run.count; index++)
      eachRowOnError(rowOf(run, index), firstRow + index, column, convert)
    throw new UserError(`Column "${column}", row ${firstRow}: ${error.message}`)
  }
}

function planFor(layout: Layout, { recipe, layout: { permutation } }: ColumnPlan): Plan {
  const plan = planRecipe(layout, recipe)
  // A row of another rank is refused by `checkFit`.
  return storedWith(plan, permutation?.length === plan.axes.length ? permutation : null)
}

function convertRun(run: TensorRun, column: ColumnPlan, allocate?: Allocate): TensorRun {
  const plan = planFor(run, column)
  checkFit(plan.output, column)
  return { ...applyPlan(run, plan, 'physical', allocate), colours: keepsMeaning(plan) ? run.colours : undefined }
}

/** The padding that lets such a row be shown is not data, so each frame is converted from its own elements. */
function convertUnequalFrames(row: TensorRun, { frameDims }: ColumnInfo, column: ColumnPlan): OutputRun[] {
  // Only a list can hold each frame apart. The frames within a picture file would have to make one array.
  if (!frameDims || row.padded!.some((frames) => frames.kind === 'tensors' && frames.padded)) {
    const leave = advice('Leave the row out with --leave-out', 'Leave the row out under Rows')
    throw new UserError(
      `${frameDims ? 'A cell holds' : 'The picture file holds'} frames of different sizes, which make no one array. ${leave}, or export the column unedited`,
    )
  }
  const { logical, stored } = planFor(row, column)
  const keepsAll =
    logical.shape[0] === row.shape[0] && logical.strides[0] === stored.view.strides[0] && !logical.picks[0]
  if (!column.frames || !keepsAll) {
    throw new UserError(
      `The frames differ in shape, so they can only stay a list of frames: keep all of them, first and in order, in Parquet or Arrow, ${advice('without --type', 'with the automatic type')}`,
    )
  }
  const { dimNames, permutation, impliedNames } = row
  return row.padded!.flatMap((frames) =>
    frames.kind === 'tensors'
      ? splitFrames(
          convertRun(
            { ...frames, shape: [1, ...frames.shape], dimNames, permutation, impliedNames },
            { ...column, layout: { ...column.layout, shape: column.layout.shape.with(0, null) } },
          ),
        )
      : [{ kind: 'null', count: frames.count }],
  )
}

function checkFit(result: Layout, { type, layout, frames }: ColumnPlan): void {
  if (type === 'image') {
    const refusal = OUTPUTS.image.refusal(frames ? frameLayout(result) : result)
    if (refusal) throw new UserError(`It cannot be an image: ${refusal}`)
    return
  }
  if (result.dtype !== layout.dtype)
    throw new UserError(`It is ${result.dtype}, but the column is ${layout.dtype}; ${castAdvice()}`)
  const rankFits = result.shape.length === layout.shape.length
  if (rankFits && layout.shape.every((size, dim) => size === null || size === result.shape[dim])) return
  const reason = rankFits
    ? `for rows of any shape, ${chooseType('variable', 'list')}, in Parquet or Arrow`
    : 'all rows need the same number of dimensions'
  throw new UserError(
    `Its shape is ${formatShape(result.shape)}, but the column's is ${formatShape(layout.shape)}; ${reason}`,
  )
}
