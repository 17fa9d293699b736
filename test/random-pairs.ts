// Pairs of data sets in which B is made from A by a random recipe. The arithmetic here shares nothing with the product's.
import { random } from './scenes.ts'

export type Values = Uint8Array | Int32Array | Float32Array | Float64Array

/** Rows of one shape, one after another. */
export interface Stack {
  values: Values
  shape: number[]
  names?: string
}

const sizeOf = (shape: number[]) => shape.reduce((a, b) => a * b, 1)
const range = (count: number) => Array.from({ length: count }, (_, at) => at)

/** For each element of a row of B, the element of A's row that it comes from. */
interface Places {
  shape: number[]
  from: number[]
}

function remap({ shape, from }: Places, next: number[], indexOf: (index: number[]) => number[]): Places {
  const offsets = range(sizeOf(next)).map((at) => {
    const index = next.map((size, dim) => Math.floor(at / sizeOf(next.slice(dim + 1))) % size)
    return indexOf(index).reduce((offset, each, dim) => offset * shape[dim] + each, 0)
  })
  return { shape: next, from: offsets.map((offset) => from[offset]) }
}

export function randomPair(seed: number) {
  const next = random(seed)
  const upTo = (count: number) => Math.floor(next() * count)
  const oneOf = <T>(...choices: T[]) => choices[upTo(choices.length)]
  const shuffled = (items: number[]) =>
    items
      .map((item) => [next(), item])
      .sort(([a], [b]) => a - b)
      .map(([, item]) => item)
  const steps: string[] = []
  const sometimes = (share: number, step: string) => next() < share && steps.push(step) > 0

  const side = 4 + upTo(12)
  const other = () => oneOf(side, 4 + upTo(12))
  const [shape, names] = oneOf<[number[], string]>(
    [[side, other(), 3], 'HWC'],
    [[3, side, other()], 'CHW'],
    [[side, other(), 4], 'HWC'],
    [[4, 4, 4], 'CHW'],
    [[side, other()], 'HW'],
    [[2 + upTo(3), 3, 6, 6], 'TCHW'],
  )
  const rows = 12 + upTo(150)
  const length = sizeOf(shape)
  const Stored = oneOf(Uint8Array, Uint8Array, Float32Array, Float64Array, Int32Array)
  const isWhole = Stored === Uint8Array || Stored === Int32Array
  const draw = () => (isWhole ? upTo(256) : 255 * next())
  const dullShare = oneOf(0, 0, 0.3, 0.85)
  const values = new Stored(rows * length)
  const lively = new Set([upTo(rows), upTo(rows), upTo(rows)])
  for (const row of range(rows)) {
    const kind = lively.has(row) || next() >= dullShare ? 'noise' : oneOf('blank', 'constant', 'symmetric')
    const own = range(length).map(draw)
    const valueAt = { noise: (at: number) => own[at], blank: () => 0, constant: () => own[0] }[kind as 'noise']
    values.set(range(length).map(valueAt ?? ((at) => own[Math.min(at, length - 1 - at)])), row * length)
  }

  let places: Places = { shape, from: range(length) }
  let channel = names.indexOf('C')
  const isFlat = sometimes(0.15, 'reshape')
  const along = (dim: number, picks: number[]) =>
    (places = remap(places, places.shape.with(dim, picks.length), (index) => index.with(dim, picks[index[dim]])))
  if (channel >= 0 && sometimes(0.3, 'channels')) along(channel, shuffled(range(shape[channel])))
  for (const dim of [names.indexOf('H'), names.indexOf('W')]) {
    if (!isFlat && sometimes(0.2, 'crop')) along(dim, range(shape[dim]).slice(upTo(2), shape[dim] - upTo(2)))
    if (sometimes(0.25, 'flip')) along(dim, range(places.shape[dim]).reverse())
  }
  const order = sometimes(0.6, 'order') ? shuffled(range(shape.length)) : range(shape.length)
  places = remap(
    places,
    order.map((dim) => places.shape[dim]),
    (index) => range(order.length).map((dim) => index[order.indexOf(dim)]),
  )
  channel = order.indexOf(channel)

  let Result: typeof Stored = Stored
  let change = (value: number, _channel: number) => value
  const lines = range(4).map(() => [oneOf(1, -1) * (0.01 + 3 * next()), 20 * next() - 10])
  const kind = oneOf('none', 'none', 'cast', 'round', 'unit', 'line', 'lines', 'imagenet')
  steps.push(kind)
  if (kind === 'cast') Result = oneOf(Float32Array, Float64Array, Int32Array)
  else if (kind === 'round') [Result, change] = [oneOf(Uint8Array, Stored), Math.round]
  else if (kind !== 'none') {
    Result = oneOf(Float32Array, Float32Array, Float64Array)
    // float32 pipelines round after every step.
    const keep = Result === Float32Array ? Math.fround : Number
    const [mean, deviation] = [
      [0.485, 0.456, 0.406, 0.5],
      [0.229, 0.224, 0.225, 0.5],
    ]
    change = (value, at) => {
      if (kind === 'unit') return value / 255
      if (kind === 'imagenet') return keep(keep(value / 255) - keep(mean[at])) / keep(deviation[at])
      const [scale, shift] = lines[kind === 'lines' ? at : 0]
      return value * scale + shift
    }
  }
  const size = places.from.length
  const inner = sizeOf(places.shape.slice(channel + 1))
  const clean = new Result(rows * size).map((_, at) =>
    change(
      values[Math.floor(at / size) * length + places.from[at % size]],
      channel < 0 ? 0 : Math.floor(at / inner) % places.shape[channel],
    ),
  )

  const spoilt = shuffled(range(rows))
    .filter((row) => !lively.has(row))
    .slice(0, upTo(4))
    .sort((a, b) => a - b)
  const damaged = clean.slice()
  for (const row of spoilt) {
    const harm = oneOf('element', 'element', 'row', 'nan')
    for (const at of harm === 'row' ? range(size) : [upTo(size)])
      damaged[row * size + at] += harm === 'nan' && Result.name.startsWith('Float') ? NaN : 1 + upTo(100)
  }
  const isNamed = next() < 0.5
  const a: Stack = isFlat ? { values, shape: [length] } : { values, shape, names: isNamed ? names : undefined }
  const namesOfB = isNamed && next() < 0.5 ? order.map((dim) => names[dim]).join('') : undefined
  const b: Stack = { values: damaged, shape: places.shape, names: namesOfB }
  return { a, b, clean, rows, spoilt, steps }
}
