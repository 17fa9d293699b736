import { UserError } from '../../../core/errors.ts'
import { applyRecipe } from '../../../core/recipe/apply.ts'
import { castBytes } from '../../../core/tensor/cast.ts'
import { dimKind } from '../../../core/tensor/dim-names.ts'
import { elementsOf } from '../../../core/tensor/dtype.ts'
import { identity } from '../../../core/tensor/permutation.ts'
import { elementCount, type Tensor, tensorAt } from '../../../core/tensor/tensor.ts'
import { picked, piecesOf } from '../../../dataset/batches.ts'
import { columnIn, scalesOf } from '../../../dataset/rows.ts'
import type { RowSelection } from '../../../dataset/selection.ts'
import { cellValue } from '../../../formats/arrow/cell-value.ts'
import type { Context } from '../../../formats/context.ts'
import { isObject, type Json } from '../../../formats/sidecars/change.ts'
import { renumbered } from '../renumber.ts'
import type { Figure, Figures, Measured } from './figures.ts'
import { isQuantile, Lanes } from './lanes.ts'
import type { ConvertedPart, Robot } from './robot.ts'

const KEYS = ['min', 'max', 'mean', 'std']
const MOST_CHANNELS = 4

export function featureOf({ info }: Robot, name: string): Json | undefined {
  const feature = (info.features as Json)[name]
  return isObject(feature) ? feature : undefined
}

/** A feature's rows as they will be written, in logical order. A plain number is a vector of one. */
export async function* writtenRows(
  { written: dataset, plan }: ConvertedPart,
  name: string,
  rows: RowSelection,
  context: Context,
): AsyncGenerator<Tensor> {
  const isTensor = dataset.info.columns.some((column) => column.name === name)
  const path = [dataset.info.fields.findIndex((field) => field.name === name)]
  const gaps = plan.spec.counters?.find((counter) => counter.name === name)?.gaps ?? []
  for await (const { shard, start, end, picks, file } of piecesOf(
    dataset,
    rows,
    scalesOf([isTensor ? name : path]),
    context,
  )) {
    const open = await dataset.shards[shard].open(context)
    if (isTensor) {
      for (const [run] of picked(await columnIn(open, name, file.location.name).read(start, end, context), picks))
        for (let at = 0; run.kind === 'tensors' && at < run.count; at++)
          yield applyRecipe(tensorAt(run, at), {}, 'logical')
      continue
    }
    const array = await open.table.read(path, start, end, context)
    for (const at of picks ?? identity(array.length)) {
      const bytes = new Uint8Array(Float64Array.of(renumbered(Number(cellValue(array, at)), gaps)).buffer)
      yield { dtype: 'float64', shape: [1], dimNames: null, permutation: null, bytes, valid: null }
    }
  }
}

/** A picture's values with the channels last, and the shape that LeRobot gives their statistics. */
function byChannel(row: Tensor): [Tensor, number[]] {
  if (row.shape.length !== 3) return [row, [1, 1, 1]]
  const named = row.dimNames?.findIndex((name) => dimKind(name) === 'C') ?? -1
  const dim = named >= 0 ? named : row.shape[2] <= MOST_CHANNELS ? 2 : row.shape.indexOf(Math.min(...row.shape))
  const to = [...identity(3).filter((other) => other !== dim), dim]
  return [applyRecipe(row, { to }, 'logical'), [row.shape[dim], 1, 1]]
}

/** `old` are the feature's statistics in the input, whose keys and form are kept. */
export function measure(
  robot: Robot,
  name: string,
  old: { keys: string[]; rank: number },
  context: Context,
): Promise<Measured> {
  const keys = [...new Set([...KEYS, ...old.keys.filter(isQuantile)])].sort()
  const id = JSON.stringify([name, keys, old.rank])
  if (!robot.measured.has(id)) robot.measured.set(id, measureAll(robot, name, keys, old.rank, context))
  return robot.measured.get(id)!
}

async function measureAll(
  robot: Robot,
  name: string,
  keys: string[],
  rank: number,
  context: Context,
): Promise<Measured> {
  const feature = featureOf(robot, name)
  const wasPicture = feature?.dtype === 'image'
  // Later versions take an array's statistics along its last dimension alone.
  const lastOnly = rank === 1 && Array.isArray(feature?.shape) && feature.shape.length > 1
  const episodes = new Map<number, Figures>()
  let all: Lanes | undefined
  let form = { shape: [0], unit: 1 }
  let total = 0
  const figuresOf = (lanes: Lanes | undefined, count: number): Figures => {
    if (!lanes) return new Map()
    const figures = keys.map((key): [string, Figure] => [
      key,
      { shape: form.shape, values: lanes.figure(key)!.map((value) => value / form.unit) },
    ])
    return new Map([...figures, ['count', { shape: [1], values: Float64Array.of(count) }]])
  }

  for (const { number, part, kept } of robot.episodes.values()) {
    context.onProgress?.({
      label: `Taking the statistics of ${name}`,
      done: total,
      total: part.plan.rows.count,
      unit: 'rows',
    })
    const isPicture =
      wasPicture && (part.plan.spec.columns.find((column) => column.name === name)?.type ?? 'image') === 'image'
    let own: Lanes | undefined
    for await (const row of writtenRows(part, name, kept, { signal: context.signal })) {
      const [{ bytes, dtype }, shape] = wasPicture ? byChannel(row) : [row, lastOnly ? row.shape.slice(-1) : row.shape]
      // LeRobot gives pictures to a model as 0 to 1.
      form = { shape, unit: isPicture && dtype === 'uint8' ? 255 : 1 }
      own ??= new Lanes(elementCount(shape), keys.some(isQuantile))
      all ??= new Lanes(own.width, keys.some(isQuantile))
      if (elementCount(shape) !== all.width)
        throw new UserError(`The rows of "${name}" differ in shape, so LeRobot's statistics cannot be taken`)
      const values = elementsOf('float64', castBytes(bytes, dtype, 'float64', null))
      for (const lanes of [own, all]) lanes.add(values)
    }
    episodes.set(number, figuresOf(own, kept.count))
    total += kept.count
  }
  return { all: figuresOf(all, total), episodes }
}

/** What an export does to a feature's statistics. Videos are not read, so theirs stay. */
export function fateOf({ parts, losesRows }: Robot, name: string): 'dropped' | 'changed' | 'fewer rows' | 'kept' {
  if (parts.some(({ plan }) => plan.spec.drop.includes(name))) return 'dropped'
  const changes = ({ plan: { spec } }: ConvertedPart): boolean =>
    [...spec.columns, ...(spec.counters ?? [])].some((one) => one.name === name)
  if (!parts.every(({ dataset }) => dataset.info.fields.some((field) => field.name === name))) return 'kept'
  return parts.some(changes) ? 'changed' : losesRows ? 'fewer rows' : 'kept'
}

/** Whether the statistics of single episodes have to be taken again. */
export function changesEpisodes(robot: Robot, name: string): boolean {
  const isCut = [...robot.episodes.values()].some(({ kept, start, end }) => kept.count > 0 && kept.count < end - start)
  const fate = fateOf(robot, name)
  return fate === 'changed' || (fate === 'fewer rows' && isCut)
}
