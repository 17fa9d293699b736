import { LRUCache } from 'lru-cache'
import type { Thumbnail } from '../../core/render/thumbnail.ts'
import type { CellText } from '../../jobs/table/cell-texts.ts'
import type { ThumbnailStyle } from '../../worker/calls/thumbnails.ts'
import type { Scope } from './scope.ts'
import type { SelectionStore } from './selection.ts'
import { createWishQueue, type WishQueue } from './wish-queue.ts'

/** The texts and thumbnails that the table and the gallery show. */
export interface Cells {
  /** By the index of a field. */
  texts: WishQueue<{ field: number; row: number }, CellText>
  /** `style` is a `ThumbnailStyle` as JSON. */
  thumbnails: WishQueue<{ style: string; row: number }, Thumbnail>
  forget(): void
}

const THUMBNAILS_AT_ONCE = 16

export function createCells(scope: Scope, selection: SelectionStore): Cells {
  const { fields, call, runTask } = scope
  const textCache = new LRUCache<string, CellText>({ max: 20_000 })
  const thumbnailCache = new LRUCache<string, Thumbnail>({
    maxSize: 48 * 2 ** 20,
    sizeCalculation: (thumbnail) => 1024 + ('rgba' in thumbnail ? thumbnail.rgba.length : 0),
  })

  const texts: Cells['texts'] = createWishQueue(scope, {
    cache: textCache,
    pick: (waiting) => (selection.getState().drawn ? waiting : []),
    fetch(wishes, signal) {
      const cells = wishes.map(({ field, row }) => ({ field: fields[field], row }))
      // The task is there for its progress and its Cancel; the cells show a failure themselves.
      return new Promise((resolve, reject) => {
        void runTask(
          'Reading the table',
          (context) => call('cellTexts', { cells }, context).then(resolve, reject),
          signal,
        )
      })
    },
    failure: (text) => ({ kind: 'error', text }),
    isFailure: ({ kind }) => kind === 'error',
  })

  const thumbnails: Cells['thumbnails'] = createWishQueue(scope, {
    cache: thumbnailCache,
    pick(waiting) {
      const { column, row, loaded, drawn } = selection.getState()
      const pictureIsLoading = column !== null && (!drawn || loaded?.column !== column || loaded.row !== row)
      const alike = pictureIsLoading ? [] : waiting.filter(({ style }) => style === waiting[0].style)
      return alike.slice(0, THUMBNAILS_AT_ONCE).sort((a, b) => a.row - b.row)
    },
    fetch(wishes, signal) {
      const style = JSON.parse(wishes[0].style) as ThumbnailStyle
      return call('drawThumbnails', { ...style, rows: wishes.map(({ row }) => row) }, { signal })
    },
    failure: (error) => ({ text: '!', error, isUnread: true }),
    isFailure: (thumbnail) => 'isUnread' in thumbnail,
  })

  // After the viewer has asked for the row's picture, so that the picture is first in the worker's queue.
  selection.subscribe(() => setTimeout(() => [thumbnails, texts].forEach((queue) => queue.send())))

  return { texts, thumbnails, forget: () => [textCache, thumbnailCache].forEach((cache) => cache.clear()) }
}
