import { LRUCache } from 'lru-cache'
import { isAbort, messageOf } from '../core/errors.ts'
import type { Thumbnail, ThumbnailStyle } from '../worker/calls/thumbnails.ts'
import { call } from '../worker/client.ts'
import { onDatasetChange } from './dataset.ts'
import { useFirstPicture } from './first-picture.ts'
import { useSelection } from './selection.ts'

interface Wish {
  /** A `ThumbnailStyle` as JSON. */
  style: string
  row: number
  deliver(thumbnail: Thumbnail): void
}

const BATCH_ROWS = 16
/** While the recipe or the look keeps changing, the worker's time goes to the main picture. */
const RESTYLE_MS = 150

const cache = new LRUCache<string, Thumbnail>({
  maxSize: 48 * 2 ** 20,
  sizeCalculation: (thumbnail) => 1024 + ('rgba' in thumbnail ? thumbnail.rgba.length : 0),
})
const waiting = new Set<Wish>()
let batch: { wishes: Wish[]; controller: AbortController } | null = null

const keyOf = ({ row, style }: Wish): string => `${row} ${style}`

/** Delivers a thumbnail unless the function that it returns is called first. One batch is drawn at a time. */
export function requestThumbnail(wish: Wish, restyled: boolean): () => void {
  const cached = cache.get(keyOf(wish))
  if (cached) {
    wish.deliver(cached)
    return () => {}
  }
  const enqueue = (): void => {
    waiting.add(wish)
    queueMicrotask(sendBatch)
  }
  const timer = restyled ? setTimeout(enqueue, RESTYLE_MS) : undefined
  if (!restyled) enqueue()
  return () => {
    clearTimeout(timer)
    waiting.delete(wish)
    if (batch && !batch.wishes.some((other) => waiting.has(other))) batch.controller.abort()
  }
}

function mainPictureIsLoading(): boolean {
  const { column, row, loaded } = useSelection.getState()
  return column !== null && (!useFirstPicture.getState().drawn || loaded?.column !== column || loaded.row !== row)
}

function sendBatch(): void {
  const [first] = waiting
  if (batch || !first || mainPictureIsLoading()) return
  const wishes = [...waiting]
    .filter(({ style }) => style === first.style)
    .slice(0, BATCH_ROWS)
    .sort((a, b) => a.row - b.row)
  const controller = new AbortController()
  batch = { wishes, controller }
  const request = { ...(JSON.parse(first.style) as ThumbnailStyle), rows: wishes.map(({ row }) => row) }
  const finish = (wish: Wish, thumbnail: Thumbnail): void => {
    // A failure may pass, as when a connection drops.
    if (!('error' in thumbnail)) cache.set(keyOf(wish), thumbnail)
    if (waiting.delete(wish)) wish.deliver(thumbnail)
  }
  void call('drawThumbnails', request, { signal: controller.signal })
    .then(
      (thumbnails) => wishes.forEach((wish, index) => finish(wish, thumbnails[index])),
      (error: unknown) =>
        isAbort(error) || wishes.forEach((wish) => finish(wish, { text: '!', error: messageOf(error) })),
    )
    .finally(() => {
      batch = null
      sendBatch()
    })
}

useFirstPicture.subscribe(sendBatch)
// After the viewer has asked for the row's picture, so that the picture is first in the worker's queue.
useSelection.subscribe(() => setTimeout(sendBatch))
onDatasetChange(() => {
  cache.clear()
  waiting.clear()
  batch?.controller.abort()
})
