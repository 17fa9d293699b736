import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { inFolder } from '../../../test/cli.ts'
import { blobAt } from '../../../test/datasets.ts'
import { openTab } from '../../../test/fake-shell.ts'
import { FAULTY, withNaN } from '../../../test/faulty.ts'
import { arrowFile } from '../../../test/tensor-files.ts'
import { editsToFlags } from '../../jobs/export/edit-flags.ts'
import { parseRecipeFile } from '../../jobs/export/recipe-file.ts'
import { beforeAndAfter } from './before-after.ts'
import { columnEditsOf } from './edited.ts'
import { isProposed, proposalsOf, repair } from './repair.ts'

async function checked({ files }) {
  const tab = await openTab()
  await tab.drop(...Object.entries<Uint8Array>(files).map(([name, bytes]) => blobAt(name, bytes)))
  const proposals = async () => {
    await tab.current.scan.checkEveryRow()
    await tab.settle()
    return proposalsOf(tab.current.scan.getState().result.report)
  }
  return { dataset: tab.current, proposals }
}

test.each(['some masks flipped', 'a split with channels first', 'both splits divided twice'])(
  'Repair all makes the recipe of check --save-recipe, in one step: %s',
  async (kind) => {
    const faulty = FAULTY[kind]()
    const { at, run } = inFolder()
    mkdirSync(at('data'))
    for (const [name, bytes] of Object.entries(faulty.files)) writeFileSync(at(`data/${name}`), bytes)
    run('check', 'data', '--save-recipe', 'fix.json')
    const saved = parseRecipeFile(readFileSync(at('fix.json')), 'fix.json').edits

    const { dataset, proposals } = await checked(faulty)
    await repair(dataset, (await proposals()).filter(isProposed))
    expect(saved).toHaveLength(1)
    expect(editsToFlags(columnEditsOf(dataset.edits.getState()))).toEqual(editsToFlags(saved))
    expect((await proposals()).filter(isProposed)).toEqual([])
    dataset.edits.undo()
    expect(columnEditsOf(dataset.edits.getState())).toEqual([])
  },
)

test('a turned mask is shown over its picture, without the fix and with it', async () => {
  const { dataset, proposals } = await checked(FAULTY['some masks flipped']())
  const { fix } = (await proposals()).find(isProposed)
  const [before, after] = beforeAndAfter(dataset.scan.getState().result, fix)
  expect([3, 17, 18, 40]).toContain(before.row)
  expect(before).toMatchObject({ column: 'image', overlay: { column: 'mask', row: before.row, recipe: undefined } })
  expect(after).toMatchObject({ column: 'image', row: before.row, overlay: { recipe: { flip: ['W'] } } })
})

test('rows are left out only where that is ticked, with their episodes if asked, in the same step', async () => {
  const { dataset, proposals } = await checked(withNaN())
  const { edits } = dataset
  await repair(dataset, (await proposals()).filter(isProposed))
  expect([edits.getState().rules.size, edits.getState().leftOut.size]).toEqual([1, 0])
  edits.undo()
  await repair(
    dataset,
    (await proposals()).filter((one) => isProposed(one) || !one.fix),
    true,
  )
  expect([edits.getState().rules.size, edits.getState().leftOut]).toEqual([1, new Map([['data.arrow', [6, 12]]])])
  edits.undo()
  expect([edits.getState().rules.size, edits.getState().leftOut.size]).toEqual([0, 0])
})

test('leaving out is offered once for the same rows, and never for all of them', async () => {
  const column = (nanRows: number[]) => ({
    values: Float32Array.from({ length: 4 * 100 }, (_, at) =>
      at % 100 === 0 && nanRows.includes(at / 100) ? NaN : at,
    ),
    shape: [100],
  })
  const file = arrowFile({ a: column([2]), b: column([2]), c: column([0, 1, 2, 3]) })
  const { proposals } = await checked({ files: { 'data.arrow': file } })
  expect((await proposals()).map(({ column, rows }) => [column, rows])).toEqual([
    ['a', [2, 3]],
    ['c', []],
  ])
})

test('a fix is not applied twice', async () => {
  const { dataset, proposals } = await checked(withNaN())
  const ticked = (await proposals()).filter(isProposed)
  expect([await repair(dataset, ticked), await repair(dataset, ticked)]).toEqual([true, false])
})

test('a check that starts as a first answer arrives is not taken for cancelled', async () => {
  const tab = await openTab()
  const release = tab.worker.hold('summarise')
  await tab.drop(blobAt('data.arrow', withNaN().files['data.arrow']))
  const { scan } = tab.current
  const isRead = new Promise((resolve) => {
    const stop = scan.subscribe(({ result }) => result && (stop(), resolve(scan.checkEveryRow())))
  })
  release()
  expect(await isRead).toBe(true)
})
