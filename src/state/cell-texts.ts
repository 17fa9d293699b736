import { LRUCache } from 'lru-cache'
import { useEffect, useState } from 'react'
import { isAbort, messageOf } from '../core/errors.ts'
import type { CellText } from '../jobs/table/cell-texts.ts'
import { call } from '../worker/client.ts'
import { onDatasetChange, useDataset } from './dataset.ts'
import { useFirstPicture } from './first-picture.ts'
import { runTask } from './tasks.ts'

interface Wish {
  field: number
  row: number
  deliver(cell: CellText): void
}

const cache = new LRUCache<string, CellText>({ max: 20_000 })
const waiting = new Set<Wish>()
/** One request at a time, so that fast scrolling only reads the rows where it stops. */
let batch: { wishes: Wish[]; controller: AbortController } | null = null

const keyOf = (field: number, row: number): string => `${field} ${row}`

/** A cell of the row table, by the index of its field; null until it is read. */
export function useCellText(field: number, row: number): CellText | null {
  const key = keyOf(field, row)
  const [done, setDone] = useState<{ key: string; cell: CellText } | null>(null)
  const cell = done?.key === key ? done.cell : (cache.get(key) ?? null)
  const missing = cell === null

  useEffect(() => {
    if (!missing) return
    const wish: Wish = { field, row, deliver: (cell) => setDone({ key, cell }) }
    waiting.add(wish)
    queueMicrotask(sendBatch)
    return () => {
      waiting.delete(wish)
      if (batch && !batch.wishes.some((other) => waiting.has(other))) batch.controller.abort()
    }
  }, [field, row, key, missing])

  return cell
}

function sendBatch(): void {
  if (batch || waiting.size === 0 || !useFirstPicture.getState().drawn) return
  const wishes = [...waiting]
  const controller = new AbortController()
  batch = { wishes, controller }
  const finish = (cellOf: (index: number) => CellText): void =>
    wishes.forEach((wish, index) => {
      const cell = cellOf(index)
      // A failure may pass, as when a connection drops.
      if (cell.kind !== 'error') cache.set(keyOf(wish.field, wish.row), cell)
      if (waiting.delete(wish)) wish.deliver(cell)
    })
  const fail = (error: unknown): void => {
    const text = isAbort(error) ? 'Reading was cancelled' : messageOf(error)
    if (!controller.signal.aborted) finish(() => ({ kind: 'error', text }))
  }
  const { fields } = useDataset.getState()
  const cells = wishes.map(({ field, row }) => ({ field: fields[field], row }))
  void runTask(
    'Reading the table',
    (context) => call('cellTexts', { cells }, context).then((texts) => finish((index) => texts[index]), fail),
    controller.signal,
  ).then(() => {
    batch = null
    sendBatch()
  })
}

useFirstPicture.subscribe(() => setTimeout(sendBatch))
onDatasetChange(() => {
  cache.clear()
  waiting.clear()
  batch?.controller.abort()
})
