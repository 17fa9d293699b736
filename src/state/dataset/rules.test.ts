import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { blobAt } from '../../../test/datasets.ts'
import { openTab } from '../../../test/fake-shell.ts'
import { arrowFile } from '../../../test/tensor-files.ts'
import { editDim, reorder, scrubSize, setByteOffset, setDtype, setSkipBytes } from '../../core/recipe/edit.ts'
import { recipeToFlags } from '../../core/recipe/flags.ts'
import { readShape } from '../../core/recipe/printed-shape.ts'
import { listRows, rangesOfRows, subtract, unite } from '../../core/recipe/ranges.ts'
import { scaleFurther } from '../../core/recipe/value-edits.ts'
import { DEFAULT_LOOK } from '../../core/render/look.ts'
import { shardOf } from '../../dataset/shard-of.ts'
import { editsToFlags } from '../../jobs/export/edit-flags.ts'
import { readEdits, writeEdits } from '../address/edits.ts'
import { columnEditsOf, tidied } from './edited.ts'
import { leaveOutOf, setLeftOut } from './left-out.ts'
import { rowCode } from './row-code.ts'
import { numbered } from './selectors.ts'

/** Row r is [[10r, 10r + 1], [10r + 2, 10r + 3]], and is of site r % 2. */
const file = (name: string, shape = [2, 2], rows = 6) =>
  blobAt(
    name,
    arrowFile({
      x: {
        values: Uint8Array.from({ length: 4 * rows }, (_, at) => 10 * (at >> 2) + (at & 3)),
        shape,
        names: shape.length === 2 ? 'HW' : undefined,
      },
      site: { values: Int32Array.from({ length: rows }, (_, row) => row % 2) },
    }),
  )

async function opened(...files) {
  const tab = await openTab()
  await tab.drop(...(files.length > 0 ? files : [file('a.arrow')]))
  return tab
}

const flags = ({ current }) => editsToFlags(columnEditsOf(current.edits.getState())).join(' ')
const flip = (dim: number) => (form) => editDim(form, dim, { flip: !form.dims[dim].flip })

async function act(tab, work) {
  await work(tab.current)
  await tab.settle()
}

/** What the read-out says of a row's four elements. */
async function seen(tab, row: number) {
  await act(tab, ({ selection }) => selection.select({ row }))
  const { column, rules, recipe } = tab.current.shown.getState().shown
  const indices = [0, 1, 2, 3].map((at) => [at >> 1, at & 1])
  return (await tab.current.call('textsAt', { column, row, rules, recipe, indices })).join(' ')
}

async function editRow(tab, row: number, edit) {
  await act(tab, ({ selection }) => selection.select({ row }))
  await act(tab, ({ target }) => target.aimAtShownRow())
  await act(tab, ({ editor }) => editor.apply(edit))
}

describe('a rule', () => {
  test('for this row changes no other, and comes before the recipe', async () => {
    const tab = await opened()
    await act(tab, ({ editor }) => editor.apply(flip(0)))
    await editRow(tab, 2, (form) => reorder(form, [1, 0]))
    expect(flags(tab)).toBe('--column x --at 2 --to WH --column x --flip H')
    expect([await seen(tab, 2), await seen(tab, 3)]).toEqual(['21 23 20 22', '32 33 30 31'])
    // The aim has moved on with the row.
    await act(tab, ({ editor }) => editor.apply(flip(1)))
    expect(flags(tab)).toBe('--column x --at 2 --to WH --column x --at 3 --flip W --column x --flip H')
  })

  test('reaches thumbnails and the memory strip', async () => {
    const tab = await opened()
    await editRow(tab, 1, flip(1))
    const { call, shown } = tab.current
    const { rules } = shown.getState().shown
    const texts = await call('storedTexts', { column: 'x', row: 1, rules, elements: [0, 1] })
    expect(texts.map(([, text]) => text)).toEqual(['11', '10'])
    const look = { ...DEFAULT_LOOK, range: 'fixed', fixed: [0, 255] }
    const [{ rgba }] = await call('drawThumbnails', { column: 'x', rules, recipe: {}, look, size: 2, rows: [1] })
    expect([rgba[0], rgba[4]]).toEqual([11, 10])
  })

  test('takes on and lets go of rows that are clicked, each as a step', async () => {
    const tab = await opened()
    await editRow(tab, 1, flip(1))
    await act(tab, ({ target }) => Promise.all([target.toggle(4), target.toggle(3), target.toggle(1)]))
    expect(flags(tab)).toBe('--column x --at 3,4 --flip W')
    await act(tab, ({ edits }) => edits.undo())
    await act(tab, ({ editor }) => editor.apply(flip(0)))
    expect(flags(tab)).toBe('--column x --at 1,3,4 --flip H --flip W')
  })

  test('keeps its rows where typed ones are refused', async () => {
    const tab = await opened()
    await editRow(tab, 1, flip(1))
    const { typeRows } = tab.current.target
    expect(await typeRows('3, 9')).toContain('only 6 rows')
    expect(await typeRows('sight = 1')).toContain('sight')
    expect(await typeRows('three')).toContain('three')
    expect(await typeRows('1-3')).toContain('1:4')
    for (const joined of [' and ', ', ', ' & ', ' '])
      expect(await typeRows(`site=1${joined}site<2`)).toContain('two tests')
    expect(await typeRows(' ')).toContain('Type row numbers')
    expect(flags(tab)).toBe('--column x --at 1 --flip W')
    expect(await typeRows('0:4; site = 1')).toBe(null)
    expect([await seen(tab, 2), await seen(tab, 3), await seen(tab, 5)]).toEqual([
      '20 21 22 23',
      '31 30 33 32',
      '50 51 52 53',
    ])
  })

  test('is for typed rows at once, also while they are being found', async () => {
    const tab = await opened()
    const { target, editor, edits } = tab.current
    target.aimAtShownRow()
    expect(await target.typeRows('sight = 1')).toContain('sight')
    expect(target.getState()).toMatchObject({ rows: { at: [0] }, follows: 'row' })
    const typed = target.typeRows('site = 1')
    editor.apply(flip(0))
    expect(flags(tab)).toBe('--column x --where site=1 --flip H')
    expect([await typed, edits.getState().past.length]).toEqual([null, 1])
  })

  test('is taken back where its typed rows are then refused', async () => {
    const tab = await opened()
    const { target, editor } = tab.current
    target.aimAtShownRow()
    const typed = target.typeRows('1,99')
    editor.apply(flip(0))
    expect([await typed, flags(tab)]).toEqual([expect.stringContaining('only 6 rows'), ''])
  })

  test.each(['before', 'after'])('acts on the reinterpreted picture, when made %s that', async (when) => {
    const tab = await opened()
    const reinterpret = async () => {
      await act(tab, ({ target }) => target.aimAt(null))
      await act(tab, ({ editor }) => editor.apply((form) => readShape(form, 'W=2,H=2')))
    }
    if (when === 'after') await reinterpret()
    await editRow(tab, 2, (form) => flip(form.dims.findIndex(({ name }) => name === 'W'))(form))
    if (when === 'before') await reinterpret()
    // W is now the outer dimension, so its flip swaps the pairs.
    expect([await seen(tab, 2), await seen(tab, 1)]).toEqual(['22 23 20 21', '10 11 12 13'])
  })

  test('for one row never changes what edits for all do to another, whenever it is made', async () => {
    const shapes = ['W=2,H=2', 'H=2,W=2', 'H=1,W=4', 'W=4,H=1'].map((text) => (form) => readShape(form, text))
    const narrow = (size: number) => (form) => scrubSize(form, 1, size, 0)
    const edit = fc.constantFrom(
      ...shapes,
      narrow(3),
      narrow(2),
      flip(0),
      (form) => reorder(form, [1, 0]),
      (form) => scaleFurther(form, { scale: [2] }),
    )
    const outcome = async (steps, ruleAt: number) => {
      const tab = await opened()
      for (const [at, step] of steps.entries()) {
        if (at === ruleAt) await editRow(tab, 2, flip(1))
        await act(tab, ({ target, selection }) => (target.aimAt(null), selection.select({ row: 1 })))
        await act(tab, ({ editor }) => editor.apply(step))
      }
      const { column, row, rules, recipe } = tab.current.shown.getState().shown
      const npy = await tab.current.call('npyOfRow', { column, row, rules, recipe })
      return [Buffer.from(await npy.arrayBuffer()), recipeToFlags(tab.current.editor.getState().draft.plan.recipe)]
    }
    await fc.assert(
      fc.asyncProperty(fc.array(edit, { minLength: 3, maxLength: 5 }), fc.nat(2), async (steps, ruleAt) => {
        expect(await outcome(steps, ruleAt)).toEqual(await outcome(steps, -1))
      }),
      { numRuns: 25 },
    )
  })

  test('with a number for each channel follows a new reading, past a rule that has no dimension', async () => {
    const tab = await opened()
    const rules = [
      { rows: { at: [0] }, recipe: { scale: [1, 0] } },
      { rows: { at: [1] }, recipe: { scale: [2] } },
    ]
    await act(
      tab,
      ({ edits, selection }) => (edits.setColumn('x', { rules, recipe: {} }), selection.select({ row: 3 })),
    )
    await act(tab, ({ editor }) => editor.apply((form) => readShape(form, 'H=1,W=2,C=2')))
    expect(tab.current.edits.getState().rules.get('x').slice(1)).toEqual(rules)
  })

  test('by a test is not turned into numbers by a click', async () => {
    const tab = await opened()
    await act(tab, ({ target }) => target.aimAt({ where: [{ field: 'site', operator: '=', text: '1' }] }))
    expect(tab.current.selection.getState().row).toBe(1)
    await act(tab, ({ editor }) => editor.apply(flip(1)))
    await act(tab, ({ target }) => target.toggle(0))
    expect(flags(tab)).toBe('--column x --where site=1 --flip W')
  })

  test('for a flat column acts on the picture that its recipe makes', async () => {
    const tab = await opened(file('a.arrow', [4]))
    await act(tab, ({ editor }) => editor.apply((form) => readShape(form, 'H=2,W=2')))
    await editRow(tab, 2, flip(1))
    expect([await seen(tab, 2), await seen(tab, 1)]).toEqual(['21 20 23 22', '10 11 12 13'])
  })

  test('that does not fit its row says so, and can be changed', async () => {
    const tab = await opened()
    await act(tab, ({ edits }) =>
      edits.setColumn('x', { rules: [{ rows: { at: [0] }, recipe: { flip: ['C'] } }], recipe: {} }),
    )
    expect(tab.current.shown.getState().error).toContain('Rule 1 does not fit')
    await act(tab, ({ target }) => target.aimAtRule(0))
    await act(tab, ({ editor }) => editor.apply(flip(1)))
    expect(await seen(tab, 0)).toBe('1 0 3 2')
  })
})

describe('rows by number', () => {
  test('stay in their split, as do rows that are left out', async () => {
    const tab = await opened(file('set/train.arrow'), file('set/test.arrow'))
    await tab.switchTo('train')
    await editRow(tab, 2, flip(1))
    const { name } = tab.current.source.member
    setLeftOut(tab.current.edits, name, [4, 5], true)
    await tab.switchTo('test')
    expect(await seen(tab, 2)).toBe('20 21 22 23')
    expect(leaveOutOf(tab.current.edits.getState())).toEqual([{ dataset: name, rows: [4] }])
    await tab.switchTo('train')
    expect(await seen(tab, 2)).toBe('21 20 23 22')
  })

  test('of a whole data set are not taken for those of one shard', async () => {
    const tab = await opened(file('set/part-0.arrow'), file('set/part-1.arrow'))
    await editRow(tab, 2, flip(1))
    const { source } = tab.current
    await act(tab, () => tab.app.opening.openSource({ ...source, member: shardOf(source.member, 1) }))
    expect([tab.current.info.rows, await seen(tab, 2)]).toEqual([6, '20 21 22 23'])
  })

  test('are not offered to another file of the same name', async () => {
    const tab = await opened()
    await act(tab, ({ editor }) => editor.apply(flip(0)))
    await editRow(tab, 2, flip(1))
    await tab.drop(file('a.arrow', [2, 2], 7))
    expect(tab.current.offer.getState()).toEqual({ edits: [{ column: 'x', recipe: { flip: ['H'] } }], isPartial: true })
  })

  test.each([10, 12_000])('survive a reload, in a file of %i', async (rows) => {
    const stored = file('a.arrow', [2, 2], rows)
    const tab = await opened(stored)
    const { edits, source } = tab.current
    const even = rangesOfRows(Array.from({ length: rows / 2 }, (_, at) => 2 * at))
    edits.setColumn('x', {
      rules: [{ rows: numbered(source, even), recipe: { flip: ['W'] } }],
      recipe: { flip: ['H'] },
    })
    setLeftOut(edits, 'a.arrow', even, true)
    await tab.settle()
    const again = await tab.reload()
    expect(again.history.href.length).toBeLessThan(1000)
    await again.drop(stored)
    expect([flags(again), again.current.edits.getState().leftOut, again.message]).toEqual([
      flags(tab),
      new Map([['a.arrow', even]]),
      null,
    ])
  })
})

test('ranges of rows are joined and taken apart as sets are', () => {
  const rows = fc.uniqueArray(fc.nat(20))
  const sorted = (list: number[]) => [...new Set(list)].sort((a, b) => a - b)
  fc.assert(
    fc.property(rows, rows, (a, b) => {
      expect([...listRows(unite(rangesOfRows(a), rangesOfRows(b)))]).toEqual(sorted([...a, ...b]))
      expect(subtract(rangesOfRows(a), rangesOfRows(b))).toEqual(rangesOfRows(a.filter((row) => !b.includes(row))))
    }),
  )
})

test('a data set’s own mean and deviation are those after its edits', async () => {
  const { current } = await opened(file('a.arrow', [2, 2], 2))
  const edits = [{ column: 'x', rules: [{ rows: { at: [1] }, recipe: { shift: [-10], cast: 'uint8' } }], recipe: {} }]
  // Both rows are then 0, 1, 2, 3.
  expect(await current.call('meanAndDeviation', { member: current.source.member, column: 'x', edits })).toEqual({
    mean: [1.5],
    deviation: [expect.closeTo(Math.sqrt(1.25), 5)],
  })
})

test('a row’s code has its own rules, and then the recipe', () => {
  const rules = [7, 8].map((row) => ({ rows: { at: [row] }, recipe: { flip: [row - 7] } }))
  const layout = { dtype: 'uint8', shape: [4, 5], dimNames: null, permutation: null }
  const code = rowCode('numpy', layout, rules, [{ index: 1, recipe: rules[1].recipe, whole: false, flat: false }], {
    to: [1, 0],
  })
  expect(code).toContain('# Rule 1, for --at "7", is not for this row')
  expect(code.match(/^[xy] = .*/gm)).toEqual(['y = x[:, ::-1]', 'x = y', 'y = x.transpose(1, 0).copy()'])
})

test('any rule comes back from a link', () => {
  const text = fc.string({ unit: fc.constantFrom(...'a ~_=&%+@#;"é'.split('')) })
  const rows = fc.record(
    {
      at: fc.array(fc.nat(99), { minLength: 1 }),
      where: fc.array(fc.record({ field: text, operator: fc.constantFrom('=', '≥'), text }), { minLength: 1 }),
      in: fc.array(text, { minLength: 1 }),
    },
    { requiredKeys: [] },
  )
  const rule = fc.record({ rows, recipe: fc.constantFrom({ flip: ['a b'] }, { scale: [1 / 255], round: true }) })
  fc.assert(
    fc.property(fc.array(fc.tuple(text, fc.array(rule))), text, (rules, selected) => {
      const edited = tidied({
        recipes: new Map(),
        rules: new Map(rules),
        leftOut: new Map([[selected, [0, 2, 7, 90]]]),
      })
      const params = new URLSearchParams()
      writeEdits(params, edited, selected)
      expect(readEdits(new URLSearchParams(String(params)), selected)).toEqual(edited)
    }),
    { numRuns: 30 },
  )
})

describe('a header of 3 bytes before big-endian uint16', () => {
  const bytes = Uint8Array.of(9, 9, 9, 0, 1, 0, 2, 1, 0, 1, 1)
  const steps = {
    skip: (form) => setSkipBytes(form, 3),
    offset: (form) => setByteOffset(form, 3),
    dtype: (form) => setDtype(form, { dtype: 'uint16', bigEndian: true }),
    shape: (form) => readShape(form, 'H=2,W=2'),
  }
  test.each([
    'skip dtype shape',
    'dtype skip shape',
    'dtype offset shape',
    'dtype shape offset',
    'offset dtype shape',
    'dtype shape skip',
  ])('is passed by %s', async (order) => {
    const tab = await opened(blobAt('a.arrow', arrowFile({ x: { values: bytes, shape: [11] } })))
    for (const step of order.split(' ')) tab.current.editor.apply(steps[step])
    expect(flags(tab)).toBe('--column x --skip-bytes 3 --as-dtype >uint16 --as H=2,W=2')
    expect(await seen(tab, 0)).toBe('1 2 256 257')
  })
})
