import { describe, expect, test } from 'vitest'
import { openTab } from '../../../test/fake-shell.ts'
import { npyBytes } from '../../../test/npy.ts'
import { photo } from '../../../test/scenes.ts'
import { isProblem } from '../../core/doctor/finding.ts'
import type { Location } from '../../formats/sources/source.ts'
import { fixesOf } from '../../jobs/scan/repairs.ts'
import { verdictOf } from '../../jobs/scan/verdict.ts'
import { goTo } from '../app/go-to.ts'
import { columnEditsOf } from './edited.ts'

const SHAPE = [32, 32, 3]
const photos = (count: number, from = 0, order = 'HWC') =>
  Array.from({ length: count }, (_, row) =>
    photo(from + row, order, order === 'HWC' ? SHAPE : [3, 32, 32]).map(Math.round),
  )
const unit = (rows: number[][]) => rows.map((row) => row.map((level) => level / 255))

function floats(name: string, rows: number[][], shape = SHAPE): Location {
  const bytes = new Uint8Array(Float32Array.from(rows.flat()).buffer)
  return { kind: 'blob', name, blob: new Blob([npyBytes('<f4', [rows.length, ...shape], bytes)]) }
}

async function opened(...files: Location[]) {
  const tab = await openTab()
  await tab.drop(...files)
  if (tab.current.info.rowsAxis === 'available') {
    await tab.app.opening.openSource({ ...tab.current.source, options: { rowsAxis: 0 } })
    await tab.settle()
  }
  const state = () => tab.current.scan.getState()
  const report = () => state().result!.report
  const problems = () =>
    report().datasets.flatMap(({ split, columns }) =>
      columns.flatMap(({ findings }) =>
        findings.filter(isProblem).map(({ kind, rows }) => [split, kind, rows].filter(Boolean)),
      ),
    )
  return { tab, state, report, problems, verdict: () => verdictOf(report()), column: tab.current.firstColumn! }
}

/** More rows than a sample takes, with one NaN between its stretches. */
function longWithNaN() {
  const rows = Array.from({ length: 600 }, (_, row) => Array.from({ length: 100 }, (_, at) => row + ((at * 37) % 11)))
  rows[50][3] = NaN
  return floats('long.npy', rows, [100])
}

describe('a verdict', () => {
  test('says what was read, and finds the rest when asked', async () => {
    const { tab, problems, verdict } = await opened(longWithNaN())
    expect(verdict()).toMatchObject({ tone: 'partial', text: expect.stringContaining('256 of 600 rows') })
    await tab.current.findings.checkEveryRow()
    await tab.settle()
    expect(problems()).toEqual([['non-finite', [50]]])
    expect([...tab.current.rowOrder.getState().order!]).toEqual([50])
  })

  test('of constant rows is not green', async () => {
    const { verdict } = await opened(
      floats(
        'blank.npy',
        unit(photos(6)).map((row) => row.fill(0)),
      ),
    )
    expect(verdict().tone).toBe('nothing')
  })

  test('is stale from an edit until the rows are read through it', async () => {
    const { tab, state, report, column } = await opened(floats('a.npy', photos(6)))
    const release = tab.worker.hold('summarise')
    tab.current.edits.setColumn(column, { recipe: { scale: [2] } })
    await tab.settle()
    expect(state()).toMatchObject({ isStale: true, changed: new Set([column]) })
    release()
    await tab.settle()
    expect(state()).toMatchObject({ isStale: false, work: null })
    expect(report().datasets[0].columns[0].statistics.max).toBe(2 * Math.max(...photos(6).flat()))
  })

  test('follows an edit that is made while every row is being read', async () => {
    const { tab, state, report, column } = await opened(longWithNaN())
    const release = tab.worker.hold('summarise')
    const checked = tab.current.scan.checkEveryRow()
    tab.current.edits.setColumn(column, { recipe: { take: [{ dim: 0, slice: [10, null, null] }] } })
    release()
    expect(await checked).toBe(true)
    expect(state().isStale).toBe(false)
    expect(report().datasets[0].columns[0].statistics).toMatchObject({ rowsRead: 600, nan: 0 })
  })

  test('stays as it was when the check is cancelled or fails', async () => {
    const { tab, state, verdict } = await opened(longWithNaN())
    const checked = tab.current.scan.checkEveryRow()
    tab.app.activity.getState().tasks.at(-1)!.cancel()
    expect(await checked).toBe(false)
    await tab.settle()
    expect([state().work, verdict().tone]).toEqual([null, 'partial'])

    const mend = tab.worker.fail('summarise', 'The connection dropped')
    expect(await tab.current.scan.checkEveryRow()).toBe(false)
    await tab.settle()
    expect(state().error).toBe('The connection dropped')
    mend()
    tab.current.retry()
    await tab.settle()
    expect(state().error).toBeNull()
  })
})

describe('findings follow the edits', () => {
  const reshaped = (name: string, from = 0) => floats(name, unit(photos(8, from)), [3, 32, 32])

  test('a repair by hand clears them, and Undo brings them back', async () => {
    const { tab, problems, verdict, column } = await opened(reshaped('a.npy'))
    expect(problems()).toEqual([['layout-mismatch']])
    tab.current.edits.setColumn(column, { recipe: { as: { sizes: SHAPE } } })
    await tab.settle()
    expect(verdict().tone).toBe('sound')
    tab.current.edits.undo()
    await tab.settle()
    expect(problems()).toEqual([['layout-mismatch']])
  })

  test('a new order of scrambled pictures hides nothing, and gives way to the fix', async () => {
    const { tab, report, problems, column } = await opened(reshaped('a.npy'))
    tab.current.edits.setColumn(column, { recipe: { to: [1, 2, 0], cast: 'float16' } })
    await tab.settle()
    expect(problems()).toEqual([['layout-mismatch']])
    tab.current.findings.applyFixes(fixesOf(report()))
    expect(columnEditsOf(tab.current.edits.getState())).toEqual([
      { column, recipe: { as: expect.anything(), cast: 'float16' } },
    ])
    expect(tab.message?.text).toContain('the new order')
    await tab.settle()
    expect(problems()).toEqual([])
    expect(report().datasets[0].columns[0].statistics).toMatchObject({ dtype: 'float16', shapes: [{ shape: SHAPE }] })
  })

  test('a fix that all splits need is the plain recipe', async () => {
    const { tab, report, verdict } = await opened(reshaped('d/train.npy'), reshaped('d/test.npy', 20))
    tab.current.findings.applyFix(fixesOf(report())[0])
    await tab.settle()
    const { recipes, rules, past } = tab.current.edits.getState()
    expect([recipes.size, rules.size, past.length, verdict().tone]).toEqual([1, 0, 1, 'sound'])
  })

  test('a split on another scale is mended alone, and the splits share what is known', async () => {
    const files = [floats('d/train.npy', unit(photos(12))), floats('d/test.npy', photos(6, 20))]
    const { tab, report, problems, verdict, column } = await opened(...files)
    expect(problems()).toEqual([['test', 'parts-differ']])
    const { scan } = tab.current
    tab.current.overview.setState({ isOpen: true })
    await goTo(tab.app, { dataset: 'd/test.npy', column, row: 4 })
    await tab.settle()
    expect(tab.current.scan).toBe(scan)
    expect([tab.current.source.member.split, tab.current.selection.getState().row]).toEqual(['test', 4])

    tab.current.findings.applyFixes(fixesOf(report()))
    await tab.settle()
    expect(verdict().tone).toBe('sound')
    await tab.go(-1)
    expect(tab.current.overview.getState().isOpen).toBe(true)
  })
})

describe("rows' figures", () => {
  const rows = [
    [3, 4],
    [1, NaN],
    [9, 1],
    [NaN, NaN],
    [0.7, 0.5],
    [-2, 8],
  ]
  const orderIn = (tab) => [...tab.current.rowOrder.getState().order]

  test.each([
    [{ sort: { field: 'mean(#)', descending: true } }, [2, 0, 5, 1, 4, 3]],
    [{ sort: { field: 'std(#)', descending: false } }, [1, 4, 0, 2, 5, 3]],
    [{ filters: [{ field: 'nan(#)', operator: '>', text: '0' }] }, [1, 3]],
    [{ filters: [{ field: 'max(#)', operator: '=', text: '0.7' }] }, [4]],
    [{ filters: [{ field: 'min(#)', operator: '≠', text: '1' }] }, [0, 4, 5]],
    [{ filters: [{ field: 'min(#)', operator: 'is null', text: '' }] }, [3]],
  ])('%j', async (query, expected) => {
    const { tab, column } = await opened(floats('a.npy', rows, [2]))
    await tab.current.rowOrder.queryRows(JSON.parse(JSON.stringify(query).replace('#', column)))
    expect(orderIn(tab)).toEqual(expected)
  })

  test('come back from the address, are read for every row, and follow an edit', async () => {
    const file = longWithNaN()
    const { tab, column } = await opened(file)
    tab.current.overview.setState({ isOpen: true, showsFigures: true })
    await tab.current.rowOrder.queryRows({ filters: [{ field: `min(${column})`, operator: '<', text: '51' }] })
    const again = await tab.reload()
    await again.drop(file)
    expect(again.current.overview.getState()).toEqual({ isOpen: true, showsFigures: true })
    expect(orderIn(again)).toHaveLength(51)
    again.current.edits.setColumn(column, { recipe: { shift: [49] } })
    await again.settle()
    expect(orderIn(again)).toEqual([0, 1])
  })

  test('of a column that is not there are refused by name', async () => {
    const { tab } = await opened(floats('a.npy', rows, [2]))
    await tab.current.rowOrder.queryRows({ sort: { field: 'mean(other)', descending: false } })
    expect(tab.current.rowOrder.getState().error).toBe('There is no tensor column "other"')
  })
})
