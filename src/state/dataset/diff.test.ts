import { expect, test } from 'vitest'
import { blobAt } from '../../../test/datasets.ts'
import { openTab } from '../../../test/fake-shell.ts'
import { random } from '../../../test/scenes.ts'
import { arrowFile } from '../../../test/tensor-files.ts'
import { figureField } from '../../jobs/table/figures.ts'
import { until } from '../store.ts'

const SIZE = 64

/** Six rows, with `errors` added to the first element of some. */
function file(name: string, errors: Record<number, number> = {}, isReversed = false) {
  const values = Float32Array.from({ length: 6 * SIZE }, random(1))
  for (let row = 0; row < 6; row++) {
    if (isReversed) values.subarray(row * SIZE, (row + 1) * SIZE).reverse()
    values[row * SIZE] += errors[row] ?? 0
  }
  return blobAt(name, arrowFile({ x: { values, shape: [8, 8], names: 'HW' } }))
}

type Tab = Awaited<ReturnType<typeof openTab>>

async function settled(tab: Tab) {
  await until(tab.current.diff, ({ result, error }) => Boolean(result ?? error))
  await tab.settle()
  return tab.current.diff.getState()
}

const listed = (tab: Tab) => Array.from(tab.current.rowOrder.getState().order ?? [])

test('the rows that differ are listed worst first, until the comparison is closed', async () => {
  const tab = await openTab()
  await tab.drop(file('a.arrow'))
  await tab.current.diff.compareWithFiles([file('b.arrow', { 1: 0.5, 4: 3 }, true)])
  expect((await settled(tab)).result!.columns[0]).toMatchObject({ fix: { flip: ['H', 'W'] }, rows: [1, 4] })
  expect([listed(tab), tab.current.selection.getState().row]).toEqual([[4, 1], 4])
  expect([...(await tab.current.rowOrder.filteredRows())!]).toEqual([1, 4])

  tab.current.diff.change({ isOpen: false })
  await tab.settle()
  expect([listed(tab), tab.app.navigation.currentHref().includes('with')]).toEqual([[], false])
  tab.current.diff.change({ isOpen: true })
  await tab.settle()
  expect([listed(tab), tab.worker.log.filter((name) => name === 'compare').length]).toEqual([[4, 1], 1])
})

test('the table has its own list of rows again after a comparison', async () => {
  const tab = await openTab()
  await tab.drop(file('a.arrow'))
  const sort = { field: figureField('max', 'x'), descending: true }
  await tab.current.rowOrder.queryRows({ only: { label: 'Some', rows: Uint32Array.of(0, 2, 5) }, sort })
  const before = listed(tab)
  await tab.current.diff.compareWithFiles([file('b.arrow', { 1: 0.5, 4: 3 })])
  await settled(tab)
  expect(listed(tab)).toEqual([4, 1])
  tab.current.diff.change({ isOpen: false })
  await tab.settle()
  expect([listed(tab), before.length, tab.current.rowOrder.getState().query.sort]).toEqual([before, 3, sort])
})

test('after a reload, B is asked for again, and its key and tolerance are kept', async () => {
  const first = await openTab()
  await first.drop(file('a.arrow'))
  await first.current.diff.compareWithFiles([file('b.arrow', { 2: 0.25 })])
  first.current.diff.change({ atol: 0.5, mode: 'wipe' })
  await settled(first)
  const tab = await first.reload()
  await tab.drop(file('a.arrow'))
  expect((await settled(tab)).error).toContain('Choose b.arrow again')
  await tab.current.diff.compareWithFiles([file('b.arrow', { 2: 0.25 })])
  expect(await settled(tab)).toMatchObject({ mode: 'wipe', result: { columns: [{ verdict: 'close' }] } })
})

test('a comparison with the edits follows them, and an answer that was overtaken is dropped', async () => {
  const tab = await openTab()
  await tab.drop(file('a.arrow'))
  const { edits, diff } = tab.current
  edits.setColumn('x', { rules: [{ rows: { at: [3] }, recipe: { flip: ['W'] } }], recipe: {} })
  diff.change({ isOpen: true, other: { from: 'edits' } })
  expect((await settled(tab)).result!.columns[0].rows).toEqual([3])
  const release = tab.worker.hold('compare')
  edits.setColumn('x', { recipe: { to: ['W', 'H'] } })
  await tab.settle()
  edits.undo()
  edits.undo()
  await settled(tab)
  release()
  expect((await settled(tab)).result!.columns[0].verdict).toBe('equal')
  expect(listed(tab)).toEqual([])
})

test('with a folder as B, another split of A is compared with its own counterpart', async () => {
  const tab = await openTab()
  await tab.drop(file('train.arrow'), file('test.arrow'))
  await tab.current.diff.compareWithFiles([file('b/train.arrow', { 1: 1 }), file('b/test.arrow', { 2: 1 })])
  expect([(await settled(tab)).nameOfB, listed(tab)]).toEqual(['b/train.arrow', [1]])
  await tab.switchTo('test')
  expect([(await settled(tab)).nameOfB, listed(tab)]).toEqual(['b/test.arrow', [2]])
})

test('a split is compared with another, and Back returns to the comparison', async () => {
  const tab = await openTab()
  await tab.drop(file('train.arrow'), file('test.arrow', { 5: 1 }))
  tab.current.diff.change({ isOpen: true, other: { from: 'splits', member: 'test.arrow' } })
  await settled(tab)
  await tab.switchTo('test')
  expect(tab.current.diff.getState().isOpen).toBe(false)
  await tab.go(-1)
  expect([(await settled(tab)).isOpen, listed(tab)]).toEqual([true, [5]])
})

test('columns are paired by hand, the rest stay compared, and the address keeps the pair', async () => {
  const tab = await openTab()
  const x = { values: Float32Array.from({ length: SIZE }, random(1)), shape: [SIZE] }
  await tab.drop(blobAt('a.arrow', arrowFile({ image: x, mask: x })))
  await tab.current.diff.compareWithFiles([blobAt('b.arrow', arrowFile({ pixels: x, mask: x }))])
  await settled(tab)
  tab.current.diff.change({ renamings: ['image=pixels'] })
  expect((await settled(tab)).result!.columns).toMatchObject([
    { name: 'image', nameInB: 'pixels', verdict: 'equal' },
    { name: 'mask', verdict: 'equal' },
  ])
  expect(decodeURIComponent(tab.app.navigation.currentHref())).toContain('with-column=image=pixels')
})
