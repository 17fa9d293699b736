import { describe, expect, test } from 'vitest'
import { blobAt } from '../../../test/datasets.ts'
import { findingsIn, scanOf } from '../../../test/scans.ts'
import { photo, random } from '../../../test/scenes.ts'
import { arrowFile } from '../../../test/tensor-files.ts'
import { openSource } from '../../cli/open-source.ts'
import { isProblem } from '../../core/doctor/finding.ts'
import { normalizeCall } from '../../core/stats/statistics.ts'
import { editsToFlags } from '../export/edit-flags.ts'
import { createTasks } from '../pool/tasks.ts'
import { parseReference } from './reference.ts'
import { fixesOf, withFixes } from './repairs.ts'
import { verdictOf } from './verdict.ts'

const SIDE = 32
const SHAPE = [SIDE, SIDE, 3]
/** Warm, as photos are. */
const PHOTOS = Array.from({ length: 48 }, (_, seed) =>
  photo(seed, 'HWC', SHAPE).map((level, at) => Math.round(level * [1, 0.8, 0.55][at % 3])),
)
const TRAIN = PHOTOS.slice(0, 32)
const TEST = PHOTOS.slice(32)

const each = (rows: number[][], change: (value: number, at: number, row: number[]) => number) =>
  rows.map((row) => row.map(change))
const unit = (rows: number[][]) => each(rows, (level) => level / 255)
const bgr = (rows: number[][]) => each(rows, (_, at, row) => row[at + 2 - 2 * (at % 3)])
const planar = (rows: number[][]) => each(rows, (_, at, row) => row[(at % SIDE ** 2) * 3 + Math.floor(at / SIDE ** 2)])
const imagenet = (rows: number[][]) =>
  each(rows, (value, at) => (value - [0.485, 0.456, 0.406][at % 3]) / [0.229, 0.224, 0.225][at % 3])
/** By figures that are nobody's but the data set's. The first picture runs from black to white. */
const standardised = (rows: number[][]) =>
  each(
    unit(
      rows.with(
        0,
        rows[0].map((_, at) => [0, 255, 99][Math.floor(at / SIDE / 12) % 3]),
      ),
    ),
    (value) => (value - 0.41) / 0.27,
  )
const mixed = (rest: number[][], odd: number[][], rows: number[]) =>
  rest.map((row, index) => (rows.includes(index) ? odd[index] : row))

const floats = (rows: number[][], shape = SHAPE, names = 'HWC') => ({
  values: Float32Array.from(rows.flat()),
  shape,
  names,
})
const file = (name: string, columns) => blobAt(`${name}.arrow`, arrowFile(columns))
const pictures = (name: string, rows: number[][]) => file(name, { x: floats(rows) })
const flat = (name: string, rows: number[][]) =>
  file(name, { x: { values: Float32Array.from(rows.flat()), shape: [rows[0].length] } })

/** A bright box on each photo, and its mask. */
function segmented(turn: (y: number, x: number, row: number) => number[], side = SIDE) {
  const boxes = TRAIN.map((_, row) => Array.from({ length: 2 }, random(row)).map((share) => 3 + Math.floor(share * 6)))
  const isInside = (row: number, [y, x]: number[]) =>
    y >= boxes[row][0] && y < boxes[row][0] + 15 && x >= boxes[row][1] && x < boxes[row][1] + 8
  const place = (pixel: number, width: number): [number, number] => [Math.floor(pixel / width), pixel % width]
  const images = TRAIN.map((levels, row) =>
    levels.map((level, at) => (isInside(row, place(Math.floor(at / 3), SIDE)) ? 200 + level / 5 : level)),
  )
  const masks = TRAIN.flatMap((_, row) =>
    Array.from({ length: side * side }, (_, at) => Number(isInside(row, turn(...place(at, side), row)))),
  )
  const x = { values: Uint8Array.from(images.flat()), shape: SHAPE, names: 'HWC' }
  return [file('data', { x, mask: { values: Uint8Array.from(masks), shape: [side, side], names: 'HW' } })]
}

/** A grid that is mostly zeros, and has nothing to do with the photos. */
function besidePhotos(name: string, shape: number[]) {
  const next = random(3)
  const values = Uint8Array.from({ length: TRAIN.length * shape[0] * shape[1] }, () => Number(next() < 0.1))
  return [file('data', { x: floats(TRAIN), [name]: { values, shape } })]
}

const problemsIn = (report) => findingsIn(report).filter(isProblem)

describe('a fault is found, shown and mended', () => {
  test.each([
    ['mixed-scale', [3, 20], '--at 3,20 --scale 1/255', () => [pictures('data', mixed(unit(TRAIN), TRAIN, [3, 20]))]],
    [
      'mixed-scale',
      [5],
      '--at 5 --scale 0.229,0.224,0.225 --shift 0.485,0.456,0.406',
      () => [pictures('data', mixed(unit(TRAIN), imagenet(unit(TRAIN)), [5]))],
    ],
    [
      'mixed-scale',
      [3, 5, 20],
      '--at 3,20 --scale 1/255 --column x --at 5 --scale 0.229',
      () => [pictures('data', mixed(mixed(unit(TRAIN), TRAIN, [3, 20]), imagenet(unit(TRAIN)), [5]))],
    ],
    [
      'parts-differ',
      null,
      '--in test.arrow --scale 0.25 --shift 0.4',
      () => {
        const blackToWhite = TEST.with(0, TEST[0].toSpliced(0, 6, 0, 0, 0, 255, 255, 255))
        return [
          pictures('train', unit(TRAIN)),
          pictures(
            'test',
            each(unit(blackToWhite), (value) => (value - 0.4) / 0.25),
          ),
        ]
      },
    ],
    [
      'odd-rows',
      [9],
      '--at 9 --as C=3,H=32,W=32 --to HWC',
      () => {
        const blades = Array.from({ length: 2 * SIDE }, random(1))
        const noise = Array.from({ length: SIDE ** 2 }, random(2))
        const grass = TRAIN[0].map((_, at) => {
          const pixel = Math.floor(at / 3)
          const x = (pixel % SIDE) + Math.floor(pixel / SIDE / 3)
          return Math.round(
            [90, 150, 10][at % 3] + 25 * (blades[x] + blades[x + 1] + blades[x + 2]) + 25 * noise[pixel],
          )
        })
        return [pictures('data', TRAIN.with(9, planar([grass])[0]))]
      },
    ],
    ['mixed-scale', [6], '--at 6 --scale 0.0145243', () => [pictures('data', mixed(standardised(TRAIN), TRAIN, [6]))]],
    [
      'mixed-scale',
      [0, 6],
      '--at 0,6 --scale 0.27 --shift 0.41',
      () => [pictures('data', mixed(unit(TRAIN), standardised(TRAIN), [0, 6]))],
    ],
    ['wrong-scale', null, '--scale 255', () => [pictures('data', unit(unit(TRAIN)))]],
    ['wrong-scale', null, '--scale 1/255 --shift=', () => [pictures('data', imagenet(TRAIN))]],
    ['odd-rows', [9], '--at 9 --as C=3,H=32,W=32 --to HWC', () => [pictures('data', mixed(TRAIN, planar(TRAIN), [9]))]],
    [
      'parts-differ',
      null,
      '--in test.arrow --scale 1/255',
      () => [pictures('train', unit(TRAIN)), pictures('test', TEST)],
    ],
    [
      'parts-differ',
      null,
      '--in test.arrow --to HWC',
      () => [pictures('train', TRAIN), file('test', { x: floats(planar(TEST), [3, SIDE, SIDE], 'CHW') })],
    ],
    [
      'parts-differ',
      null,
      '--in part-1.arrow --flip C',
      () => [pictures('part-0', TRAIN), pictures('part-1', bgr(TEST))],
    ],
    [
      'parts-differ',
      null,
      '--in part-1.arrow --scale 1/255',
      () => [pictures('part-0', unit(TRAIN)), pictures('part-1', TEST)],
    ],
    [
      'parts-differ',
      null,
      '--in part-1.arrow --as C=3,H=32,W=32 --to HWC',
      () => [pictures('part-0', TRAIN), pictures('part-1', planar(TEST.slice(0, 8)))],
    ],
    ['misaligned', null, '--flip W', () => segmented((y, x) => [y, SIDE - 1 - x])],
    ['misaligned', null, '--as W=H,H=W --to HW', () => segmented((y, x) => [x, y])],
    [
      'misaligned',
      [4, 11],
      '--at 4,11 --flip H',
      () => segmented((y, x, row) => [[4, 11].includes(row) ? SIDE - 1 - y : y, x]),
    ],
  ])('%s in rows %j, by %s', async (kind, rows, flags, files) => {
    const report = (await scanOf(files())).report()
    const [problem, ...others] = problemsIn(report)
    expect([problem.kind, problem.rows, others]).toEqual([kind, rows, []])
    expect(problem.evidence?.at(-1)?.caption ?? problem.example).toBeTruthy()
    const edits = withFixes([], fixesOf(report))
    expect(editsToFlags(edits).join(' ')).toContain(`--column ${problem.column} ${flags}`)
    expect(verdictOf((await scanOf(files(), { edits })).report()).tone).toBe('sound')
  })

  test.each([
    ['a split in BGR', () => [unit(TRAIN), bgr(unit(TEST))]],
    ['a planar split', () => [unit(TRAIN), planar(unit(TEST))]],
    ['normalised rows', () => [mixed(unit(TRAIN), imagenet(unit(TRAIN)), [5, 6]), unit(TEST)]],
    ['planar rows', () => [mixed(unit(TRAIN), planar(unit(TRAIN)), [5, 6]), unit(TEST)]],
  ])('in flat pictures, which stay flat: %s', async (_, splits) => {
    const files = splits().map((rows, index) => flat(['train', 'test'][index], rows))
    const report = (await scanOf(files)).report()
    expect(problemsIn(report)).toHaveLength(1)
    const scan = await scanOf(files, { edits: withFixes([], fixesOf(report)) })
    const clean = await scanOf([flat('train', unit(TRAIN)), flat('test', unit(TEST))])
    const [ours, theirs] = [scan, clean].map((one) => one.report().datasets.map(({ columns }) => columns[0].statistics))
    expect(problemsIn(scan.report())).toEqual([])
    expect(ours).toMatchObject(theirs.map(({ shapes, mean }) => ({ shapes, mean: expect.closeTo(mean, 6) })))
  })

  test('on top of the edits that are there', async () => {
    const files = [pictures('data', mixed(unit(TRAIN), TRAIN, [3]))]
    const before = [{ column: 'x', recipe: { scale: [2], shift: [-1] } }]
    const clean = (await scanOf([pictures('data', unit(TRAIN))], { edits: before })).report()
    const edits = withFixes(before, fixesOf((await scanOf(files, { edits: before })).report()))
    const [ours, theirs] = [(await scanOf(files, { edits })).report(), clean].map(
      ({ datasets }) => datasets[0].columns[0].statistics,
    )
    expect([ours.mean, ours.std]).toEqual([expect.closeTo(theirs.mean, 6), expect.closeTo(theirs.std, 6)])
  })
})

describe('other findings', () => {
  test.each([
    [
      'dark rows',
      () => [
        pictures(
          'data',
          mixed(
            TRAIN,
            each(TRAIN, (level) => Math.floor(level / 120)),
            [1, 2, 3],
          ),
        ),
      ],
    ],
    ['a dark split', () => [pictures('train', unit(TRAIN)), pictures('test', unit(each(TEST, (level) => level >> 4)))]],
    [
      'a blue shard',
      () => [
        pictures('part-0', TRAIN),
        pictures(
          'part-1',
          each(TEST, (level, at) => (at % 3 === 2 ? 128 + level : level >> 2)),
        ),
      ],
    ],
    [
      'a line of print at the foot of a white picture',
      () => [
        pictures(
          'data',
          TRAIN.with(
            4,
            TRAIN[0].map((_, at) => (at >= 90 * SIDE && at < 93 * SIDE ? 0 : 255)),
          ),
        ),
      ],
    ],
    ['pictures normalised by their own figures', () => [pictures('data', standardised(TRAIN))]],
    ['padded boxes that are called labels', () => besidePhotos('labels', [20, 5])],
    ['one-hot targets', () => besidePhotos('target', [24, 16])],
    ['a mask of patches', () => besidePhotos('mask', [8, 8])],
    ['masks that fit', () => segmented((y, x) => [y, x])],
    [
      'files that are no splits of each other',
      () => [
        pictures('photos', unit(TRAIN)),
        file('thumbnails', { x: floats(TEST), id: { values: new Int32Array(16) } }),
      ],
    ],
  ])('none for %s', async (_, files) => {
    expect(problemsIn((await scanOf(files())).report())).toEqual([])
  })

  test('a mask of another size has no fix, and is found where only its column is asked for', async () => {
    const report = (
      await scanOf(
        segmented((y, x) => [2 * y, 2 * x], SIDE / 2),
        { columns: ['m*'] },
      )
    ).report()
    expect(problemsIn(report)).toMatchObject([{ kind: 'misaligned', column: 'mask', rows: null }])
    expect([fixesOf(report), verdictOf(report).text]).toEqual([
      [],
      'Read 32 of 32 rows, in 1 of 2 columns, and found 1 problem.',
    ])
  })

  test('a test row that is in the training split, and a row that repeats', async () => {
    const found = findingsIn(
      (await scanOf([pictures('test', [TEST[0], TRAIN[7], TEST[0]]), pictures('train', TRAIN)])).report(),
    )
    expect(found).toMatchObject([{ kind: 'duplicate-rows', dataset: 'test.arrow', rows: [1, 2] }])
    expect(found[0].evidence).toMatchObject([
      { dataset: 'test.arrow', row: 1 },
      { dataset: 'train.arrow', row: 7 },
    ])
  })

  test('an embedding that was never divided by its length, among ones that were', async () => {
    const raw = TRAIN.map((_, row) => Array.from({ length: 384 }, random(row)).map((share) => (share - 0.5) / 4))
    const normed = each(raw, (value, _, row) => value / Math.hypot(...row))
    const found = async (rows: number[][]) => problemsIn((await scanOf([flat('data', rows)])).report())
    expect(await found(mixed(normed, raw, [4]))).toMatchObject([{ kind: 'mixed-scale', rows: [4], repairs: [] }])
    expect(await found(each(raw, (value) => value / Math.SQRT2))).toEqual([])
  })

  test('landscapes get the note in BGR alone, though half of their colours are cool either way', async () => {
    const ground = (at: number) => (at < SIDE * 48 ? [0.4, 0.7, 1] : at % 96 < 48 ? [0.6, 0.9, 0.2] : [0.8, 0.4, 0.2])
    const sky = (at: number) => (at % 96 < 24 && at < SIDE * 48 ? [0.3, 0.35, 1] : ground(at))
    const landscapes = each(TRAIN, (_, at, row) => Math.round((90 + row[at - (at % 3)] / 2) * sky(at)[at % 3]))
    const kinds = async (rows: number[][]) =>
      findingsIn((await scanOf([pictures('data', rows)])).report()).map(({ kind }) => kind)
    expect([await kinds(landscapes), await kinds(bgr(landscapes))]).toEqual([[], ['colour-order']])
  })

  test('photos in BGR get a note, which no repair of all problems acts on', async () => {
    const report = (await scanOf([pictures('data', bgr(TRAIN))])).report()
    expect([findingsIn(report).map(({ kind }) => kind), fixesOf(report)]).toEqual([['colour-order'], []])
  })

  test.each([
    [SHAPE, 'float32', []],
    [[SIDE, 24, 3], 'float32', ['metadata-mismatch']],
    [SHAPE, 'uint8', ['metadata-mismatch']],
  ])('a side file that declares %j of %s', async (shape, dtype, kinds) => {
    const info = blobAt(
      'meta/info.json',
      JSON.stringify({ codebase_version: 'v2.1', features: { x: { dtype, shape } } }),
    )
    const report = (await scanOf([pictures('data/chunk-000/episode_000000', TEST), info])).report()
    expect(problemsIn(report).map(({ kind }) => kind)).toEqual(kinds)
  })
})

describe('a reference', () => {
  const reference = scanOf([pictures('train', unit(TRAIN))])
  const saved = async (edit = (column) => column) => {
    const { statistics } = (await reference).report().datasets[0].columns[0]
    return parseReference(
      new TextEncoder().encode(JSON.stringify({ columns: [edit({ name: 'x', ...statistics })] })),
      'saved.json',
    )
  }
  const against = async (files, like) => problemsIn((await scanOf(files)).report(like))

  test.each([
    ['a fresh sample', () => pictures('new', unit(TEST)), null],
    ['another scale', () => pictures('new', TEST), /from 0 to 255/],
    ['a normalisation', () => pictures('new', imagenet(unit(TEST))), /ImageNet/],
    ['BGR', () => pictures('new', bgr(unit(TEST))), /BGR/],
    ['another layout', () => file('new', { x: floats(planar(unit(TEST)), [3, SIDE, SIDE], 'CHW') }), /C=3 × H=32/],
    ['NaN', () => pictures('new', unit(TEST).with(2, unit(TEST)[2].with(5, NaN))), /1 NaN value/],
    ['no rows', () => pictures('new', []), /no rows/],
    ['a missing column', () => file('new', { y: floats(unit(TEST)) }), /the data does not/],
  ])('as a data set or as saved statistics judges %s', async (_, data, told) => {
    for (const like of [(await reference).asReference(), await saved()]) {
      const found = (await against([data()], like)).filter(({ kind }) => kind === 'unlike-reference')
      expect(found.map(({ message }) => message)).toEqual(told ? [expect.stringMatching(told)] : [])
    }
  })

  test('asks nothing of what was deleted from it', async () => {
    expect(await against([pictures('new', bgr(TEST))], await saved(({ name, shapes }) => ({ name, shapes })))).toEqual(
      [],
    )
    expect(
      await against([pictures('new', bgr(unit(TEST)))], await saved((column) => ({ ...column, channels: null }))),
    ).toEqual([])
    expect(
      await against([pictures('new', TEST)], await saved(({ name, min, max }) => ({ name, min, max }))),
    ).toHaveLength(1)
  })

  test('holds the data to what is left of it, and never rounds a rescaled picture', async () => {
    const bytes = [file('new', { x: { values: Uint8Array.from(TEST.flat()), shape: SHAPE, names: 'HWC' } })]
    const [top] = await against(bytes, await saved(({ name }) => ({ name, max: 1 })))
    expect([top.message, top.repairs]).toEqual([
      expect.stringContaining('at most 1.'),
      [{ recipe: { scale: [1 / 255] } }],
    ])
    const means = await saved(({ name, channels }) => ({ name, channels: channels.map(({ mean }) => ({ mean })) }))
    expect(await against(bytes, means)).toHaveLength(1)
    expect(await against([pictures('new', unit(TEST))], means)).toEqual([])
  })

  test('passes flat pictures like its own, and gives them its shape', async () => {
    const like = await saved((column) => ({ ...column, shapes: [{ shape: [3 * SIDE ** 2] }], channels: null }))
    expect(await against([flat('new', unit(TEST))], like)).toEqual([])
    expect(await against([flat('new', unit(TEST))], await saved())).toMatchObject([
      { kind: 'unlike-reference', repairs: [{ recipe: { as: { sizes: SHAPE } } }] },
    ])
  })

  test('is read as Windows saves it, and refused with the place of a mistake', () => {
    const text = '\ufeff{"columns": [{"name": "x"}]}\r\n'
    for (const encoding of ['utf8', 'utf16le'] as const)
      expect(parseReference(Buffer.from(text, encoding), 'a.json')[0].columns[0].name).toBe('x')
    expect(() => parseReference(Buffer.from('{"columns": [{"name": "x", "max": "1"}]}'), 'a.json')).toThrow(
      /columns\.0\.max/,
    )
  })
})

describe('the pass', () => {
  test.each([
    ['sound', 'Read 16 of 16 rows and found no problem.', TEST, {}],
    ['partial', 'Read 4 of 16 rows and found no problem in those.', TEST, { sample: { rows: 4 } }],
    ['nothing', 'There was nothing to check. data.arrow has no rows.', [], {}],
    ['nothing', 'There was nothing to check. "x" showed only null or constant rows.', each(TEST, () => 7), {}],
  ])('is %s where it says: %s', async (tone, text, rows, request) => {
    expect(verdictOf((await scanOf([pictures('data', rows)], request)).report())).toEqual({ tone, text, problems: 0 })
  })

  test('gives the page a mean picture, histograms and a call of Normalize', async () => {
    const values = Uint8Array.from([...PHOTOS[0], ...PHOTOS[1]])
    const scan = await scanOf([file('data', { x: { values, shape: SHAPE } })], { depth: 'overview' })
    const { meanPicture, histograms, statistics } = scan.report().datasets[0].columns[0]
    expect([...meanPicture!.values]).toEqual(PHOTOS[0].map((level, at) => (level + PHOTOS[1][at]) / 2))
    const blues = values.filter((_, at) => at % 3 === 2)
    expect(histograms[2].counts[blues[0] - histograms[2].first]).toBe(
      blues.filter((level) => level === blues[0]).length,
    )
    const blue = Number((blues.reduce((a, b) => a + b) / blues.length / 255).toPrecision(4))
    expect(normalizeCall(statistics)!.code).toMatch(new RegExp(`^Normalize\\(mean=\\[.*, ${blue}\\], std=\\[`))
    expect([...scan.figures('data.arrow', 'x')!.max]).toEqual([Math.max(...PHOTOS[0]), Math.max(...PHOTOS[1])])
  })

  test('gives the same on workers, after rules, and stops when cancelled', async () => {
    const values = Float32Array.from({ length: 5 * 2 ** 20 }, (_, at) => at % 1009)
    const files = [file('data', { x: { values, shape: [2 ** 12] } })]
    const request = { edits: [{ column: 'x', rules: [{ rows: { at: [1200] }, recipe: { scale: [2] } }], recipe: {} }] }
    const tasks = createTasks(openSource)
    let posted = 0
    const run = async (name, input, context) => (
      posted++,
      structuredClone(await tasks[name](structuredClone(input), context))
    )
    const host = { openSource, executor: { width: 2, run } }
    const pooled = (await scanOf(files, request, host)).report()
    expect([posted, pooled.datasets[0].columns[0].statistics.max]).toEqual([3, 2016])
    expect(pooled).toEqual((await scanOf(files, request)).report())
    const controller = new AbortController()
    const context = { signal: controller.signal, onProgress: () => controller.abort() }
    await expect(scanOf(files, request, undefined, context)).rejects.toThrow(/abort/i)
  })
})
