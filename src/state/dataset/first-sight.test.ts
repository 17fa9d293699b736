import { expect, test, vi } from 'vitest'
import { blobAt } from '../../../test/datasets.ts'
import { openTab } from '../../../test/fake-shell.ts'
import { photo } from '../../../test/scenes.ts'
import { arrowFile } from '../../../test/tensor-files.ts'

const values = Uint8Array.from([0, 1].flatMap((seed) => photo(seed, 'HWC', [32, 40, 3])))
const file = () => blobAt('flat.arrow', arrowFile({ x: { values, shape: [3840] } }))

async function examined(address: string) {
  const tab = await openTab(address)
  await tab.drop(file())
  await vi.waitUntil(() => tab.current.scan.getState().result, 20_000)
  await tab.settle()
  return tab
}

test('a flat picture opens on a preview, which stays ended once the user has ended it', async () => {
  const tab = await examined('#file=flat.arrow')
  const { shown, edits, selection } = tab.current
  expect(shown.getState().shown!.plan.logical.shape).toEqual([32, 40, 3])
  expect(edits.getState().recipes.size).toBe(0)
  edits.setPreview(null)
  selection.select({ row: 1 })
  await tab.settle()
  expect(shown.getState().shown!.plan.logical.shape).toEqual([3840])
})

test('a link to the plot of a flat picture opens that plot', async () => {
  const { current } = await examined('#file=flat.arrow&column=x&view=plot')
  expect(current.shown.getState().shown!.plan.logical.shape).toEqual([3840])
})
