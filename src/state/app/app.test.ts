import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { blobAt } from '../../../test/datasets.ts'
import { openTab, pictures } from '../../../test/fake-shell.ts'
import { sample } from '../../../test/paths.ts'
import { UNEDITED } from '../dataset/edited.ts'
import { defaultOptions } from '../dataset/export-options.ts'
import { orderOf } from '../dataset/export-order.ts'
import { OPEN_DATASETS } from './visits.ts'
import { goTo } from './go-to.ts'

const REPAIR = { flip: [1] }
const reshaped = (name = 'reshaped.parquet') => blobAt(name, readFileSync(sample('reshaped.parquet')))
const recipes = (tab) => [...tab.current.edits.getState().recipes.values()]
const row = (tab) => tab.current.selection.getState().loaded.row
const coffee = { field: 'label', operator: '=', text: 'coffee' }

async function repaired(...files) {
  const tab = await openTab()
  await tab.drop(...files)
  tab.current.edits.setColumn(tab.current.firstColumn, { recipe: REPAIR })
  tab.current.selection.select({ row: 3 })
  await tab.settle()
  return tab
}

describe('work is kept', () => {
  test('Back from another file, and from the start page', async () => {
    const tab = await repaired(pictures('a.npy'))
    await tab.drop(pictures('b.npy'))
    expect([recipes(tab), row(tab)]).toEqual([[], 0])
    await tab.go(-1)
    expect([tab.current.info.name, recipes(tab), row(tab)]).toEqual(['a.npy', [REPAIR], 3])

    tab.app.navigation.showStart()
    await tab.go(-1)
    expect([tab.current.info.name, recipes(tab), row(tab)]).toEqual(['a.npy', [REPAIR], 3])
    await tab.go(-1)
    expect(tab.current).toBeNull()
  })

  test('Back leads from a row to the Overview, and from there to the picture', async () => {
    const tab = await repaired(pictures('a.npy'))
    const place = () => [tab.current.overview.getState().isOpen, row(tab), recipes(tab)]
    tab.current.overview.setState({ isOpen: true })
    await goTo(tab.app, { dataset: 'a.npy', row: 1 })
    tab.current.edits.setColumn(tab.current.firstColumn, { recipe: { flip: [0] } })
    await expect.poll(() => tab.history.href).toContain('row=1')
    await tab.go(-1)
    expect(place()).toEqual([true, 3, [{ flip: [0] }]])
    await tab.go(-1)
    expect(place()).toEqual([false, 3, [{ flip: [0] }]])
    await tab.go(1)
    await tab.go(1)
    expect(place()).toEqual([false, 1, [{ flip: [0] }]])
  })

  test('a reload keeps the files that were not on the screen, until the user forgets them', async () => {
    const first = await repaired(pictures('a.npy'))
    first.current.exportOptions.setState({ types: new Map([['a', 'list']]), drop: ['label'], target: 'arrows' })
    await first.drop(pictures('b.npy'))
    const tab = await first.reload()
    await tab.drop(pictures('a.npy', undefined, 1))
    expect(recipes(tab)).toEqual([])
    await tab.drop(pictures('a.npy'))
    expect([recipes(tab), row(tab), tab.message?.title]).toEqual([[REPAIR], 3, 'Your earlier edits are back'])
    expect(tab.current.exportOptions.getState()).toMatchObject({
      types: new Map([['a', 'list']]),
      drop: ['label'],
      target: 'arrows',
    })

    const last = await tab.reload()
    last.app.opening.forgetWaiting()
    expect(last.history.href).not.toContain('#')
    await last.drop(pictures('a.npy'))
    expect([recipes(last), row(last)]).toEqual([[], 0])
  })

  test('after reloads, a split has its own filter and the latest edits of any', async () => {
    const files = [reshaped('set/train.parquet'), reshaped('set/test.parquet')]
    let tab = await repaired(...files)
    await tab.current.rowOrder.queryRows({ filters: [coffee] })
    await tab.switchTo('test')
    tab = await tab.reload()
    await tab.drop(...files)
    tab.current.edits.undo()
    tab.app.navigation.showStart()
    tab = await tab.reload()
    await tab.drop(...files)
    const { info, rowOrder } = tab.current
    expect([info.name, rowOrder.getState().wanted.filters, recipes(tab)]).toEqual(['set/train.parquet', [coffee], []])
  })

  test('Back after a reload does not bring old edits over newer ones', async () => {
    const files = [reshaped('set/train.parquet'), reshaped('set/test.parquet')]
    const first = await openTab()
    await first.drop(...files)
    await first.switchTo('test')
    first.current.edits.setColumn('image', { recipe: REPAIR })
    const tab = await first.reload()
    await tab.go(-1)
    await tab.drop(...files)
    expect([tab.current.info.name, recipes(tab)]).toEqual(['set/train.parquet', [REPAIR]])
  })

  test('Back to an old entry does not undo what was done since', async () => {
    const tab = await repaired(pictures('a.npy'))
    await tab.drop(pictures('b.npy'))
    await tab.drop(pictures('a.npy'))
    tab.current.edits.setColumn(tab.current.firstColumn, { recipe: { flip: [0] } })
    await tab.go(-1)
    await tab.go(-1)
    expect(recipes(tab)).toEqual([{ flip: [0] }])
  })

  test('a data set that had to be closed comes back with its view and its undo steps', async () => {
    const tab = await repaired(reshaped())
    await tab.current.rowOrder.queryRows({ filters: [coffee] })
    const first = tab.current
    for (let index = 0; index < OPEN_DATASETS + 1; index++) await tab.drop(pictures(`${index}.npy`))
    expect([first.signal.aborted, tab.worker.open.size]).toEqual([true, OPEN_DATASETS])
    await tab.go(-OPEN_DATASETS - 1)
    expect([recipes(tab), row(tab), tab.current.rowOrder.getState().order.length]).toEqual([[REPAIR], 2, 6])
    tab.current.edits.undo()
    expect(recipes(tab)).toEqual([])
  })

  test('splits share their edits, keep their own filter, and are not blocked by a damaged one', async () => {
    const tab = await repaired(
      reshaped('d/test.parquet'),
      reshaped('d/train.parquet'),
      blobAt('d/validation.parquet', 'PAR1'),
    )
    expect(tab.current.info.name).toBe('d/train.parquet')
    await tab.current.rowOrder.queryRows({ filters: [coffee] })
    await tab.switchTo('test')
    expect([recipes(tab), row(tab), tab.current.rowOrder.getState().order]).toEqual([[REPAIR], 0, null])
    await tab.switchTo('validation')
    expect([tab.message.title, tab.current.info.name]).toEqual(['Cannot open d/validation.parquet', 'd/test.parquet'])
    await tab.switchTo('train')
    expect([recipes(tab), [...tab.current.rowOrder.getState().order]]).toEqual([[REPAIR], [2, 6, 10, 14, 18, 22]])
  })

  test('unrelated files are offered to choose from, and share no edits', async () => {
    const tab = await openTab()
    await tab.drop(reshaped(), pictures('other.npy'))
    const { choice } = tab.app.opening.getState()
    await tab.app.opening.openSource({ ...choice, member: choice.collection.members[1], options: {} })
    tab.current.edits.setColumn('image', { recipe: REPAIR })
    await tab.switchTo('other')
    expect(recipes(tab)).toEqual([])
  })
})

describe('after a reload', () => {
  test('the view waits for its own file', async () => {
    const tab = await (await repaired(pictures('train.npy'))).reload()
    await tab.drop(pictures('else.npy'))
    expect(tab.app.opening.getState().waiting.file).toBe('train.npy')
    await tab.drop(pictures('train.npy'))
    expect([recipes(tab), row(tab), tab.app.opening.getState().waiting]).toEqual([[REPAIR], 3, null])
  })

  test.each([true, false])(
    'another file of that name is shown as stored, with an offer (reloaded: %s)',
    async (reloads) => {
      const before = await repaired(pictures('train.npy'))
      const tab = reloads ? await before.reload() : before
      await tab.drop(pictures('train.npy', undefined, 1))
      expect([recipes(tab), row(tab)]).toEqual([[], 0])
      expect(tab.current.offer.getState().edits).toMatchObject([{ recipe: REPAIR }])
    },
  )

  test.each([700, 40_000])('a list of %i rows survives', async (count) => {
    const file = pictures('many.npy', [3 * count, 8, 8])
    const rows = Array.from({ length: count }, (_, index) => 3 * index)
    const before = await repaired(file)
    before.current.rowOrder.showOnlyRows('Rows with NaN', rows)
    await before.settle()
    const tab = await before.reload()
    await tab.drop(file)
    const { query, order } = tab.current.rowOrder.getState()
    expect([query.only.label, [...order]]).toEqual(['Rows with NaN', rows])
  })
})

test('a changed fragment is followed, and Back undoes it', async () => {
  const tab = await (await repaired(pictures('a.npy'))).reload()
  await tab.drop(pictures('a.npy'))
  await tab.type(tab.app.navigation.currentHref().replace('row=3', 'row=5').replace('flip=1', 'flip=0'))
  expect([recipes(tab), row(tab)]).toEqual([[{ flip: [0] }], 5])
  await tab.go(-1)
  expect([recipes(tab), row(tab)]).toEqual([[REPAIR], 3])
})

test('one shard can be opened alone, also from an address', async () => {
  const tab = await openTab('#file=part-1.parquet')
  await tab.drop(reshaped('part-0.parquet'), reshaped('part-1.parquet'))
  expect(tab.current.info).toMatchObject({ name: 'part-1.parquet', rows: 24 })
  await tab.switchTo('part-*')
  expect(tab.current.info.rows).toBe(48)
})

test('raw bytes are offered only where there are some', async () => {
  const tab = await openTab()
  await tab.drop(blobAt('empty.parquet', ''))
  expect(tab.message).toMatchObject({ text: expect.stringContaining('empty'), action: undefined })
  await tab.drop(blobAt('table.csv', 'a,b\n1,2\n3,4\n'))
  tab.message.action.run()
  await tab.settle()
  expect(tab.current.info.format).toBe('raw')
})

test('opening a file during an export asks, and the export goes on behind it', async () => {
  const tab = await repaired(reshaped())
  const { exportRun } = tab.current
  const finish = tab.worker.hold('runExport')
  const order = orderOf(tab.current, defaultOptions(tab.current), { edited: UNEDITED, column: null, filtered: null })
  const exported = exportRun.start({ ...order, output: 'out.parquet' }, 1)
  await tab.settle()
  await tab.drop(pictures('b.npy'))
  expect(tab.current.info.name).toBe('reshaped.parquet')
  tab.app.opening.getState().question.open()
  await tab.settle()
  for (let index = 0; index < OPEN_DATASETS; index++) await tab.drop(pictures(`${index}.npy`))
  finish()
  await exported
  expect([tab.saved, exportRun.getState().run.stage]).toEqual([['out.parquet'], 'done'])
  expect(tab.current.exportRun.getState().run).toEqual({ stage: 'idle' })
})

describe('races', () => {
  test('a slow file does not replace the one chosen after it, and is closed', async () => {
    const tab = await openTab()
    const release = tab.worker.hold('open')
    await tab.drop(pictures('slow.npy'))
    await tab.drop(pictures('quick.npy'))
    release()
    await tab.settle()
    expect([tab.current.info.name, [...tab.worker.open]]).toEqual(['quick.npy', [tab.current.id]])
    expect(tab.history.entries).toHaveLength(2)
  })

  test('the logo ends an opening', async () => {
    const tab = await openTab()
    const release = tab.worker.hold('open')
    await tab.drop(pictures('slow.npy'))
    tab.app.navigation.showStart()
    release()
    await tab.settle()
    expect([tab.current, tab.worker.open.size]).toEqual([null, 0])
  })

  test('the row chosen last wins', async () => {
    const tab = await repaired(pictures('a.npy'))
    const release = tab.worker.hold('layout')
    tab.current.selection.select({ row: 1 })
    tab.current.selection.select({ row: 4 })
    await tab.settle()
    release()
    await tab.settle()
    expect(tab.current.selection.getState()).toMatchObject({ row: 4, loaded: { row: 4 } })
  })

  test('a filter that ends after a switch goes to its own data set, and a later change builds on it', async () => {
    const tab = await repaired(reshaped())
    const { rowOrder } = tab.current
    const release = tab.worker.hold('orderRows')
    const filtered = rowOrder.queryRows({ filters: [coffee] })
    await tab.settle()
    const sorted = rowOrder.queryRows({ sort: { field: 'label', descending: true } })
    await tab.drop(pictures('b.npy'))
    release()
    expect(await Promise.all([filtered, sorted])).toEqual([false, true])
    expect([rowOrder.getState().order.length, tab.current.rowOrder.getState().order]).toEqual([6, null])
  })

  test('dispose ends the work in flight in silence', async () => {
    const tab = await repaired(pictures('a.npy'))
    const { selection } = tab.current
    const release = tab.worker.hold('layout')
    selection.select({ row: 1 })
    tab.current.dispose()
    release()
    await tab.settle()
    expect([selection.getState().loaded.row, tab.message, tab.worker.open.size]).toEqual([3, null, 0])
  })
})

test('a failed filter changes nothing, and its error goes when one succeeds', async () => {
  const { rowOrder } = (await repaired(reshaped())).current
  expect(await rowOrder.queryRows({ filters: [{ ...coffee, field: 'none' }] })).toBe(false)
  expect(rowOrder.getState()).toMatchObject({ error: expect.stringContaining('"none"'), wanted: { filters: [] } })
  expect(await rowOrder.queryRows({ filters: [coffee] })).toBe(true)
  expect(rowOrder.getState().error).toBeNull()
})

test('cells and rows that failed with the network can be retried', async () => {
  const tab = await repaired(reshaped())
  const { cells, selection, fields } = tab.current
  const mends = ['cellTexts', 'layout'].map((name) => tab.worker.fail(name, 'The connection dropped'))
  const texts = []
  cells.texts.request({ field: fields.findIndex(({ name }) => name === 'label'), row: 2 }, ({ text }) =>
    texts.push(text),
  )
  selection.select({ row: 1 })
  await tab.settle()
  expect([cells.texts.getState(), selection.getState().loaded.error]).toEqual([1, 'The connection dropped'])
  for (const mend of mends) mend()
  tab.current.retry()
  await tab.settle()
  expect([texts, cells.texts.getState(), selection.getState().loaded.error]).toEqual([
    ['The connection dropped', 'coffee'],
    0,
    null,
  ])
})
