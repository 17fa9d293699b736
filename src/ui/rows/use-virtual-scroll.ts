import { type RefObject, useCallback, useLayoutEffect, useRef, useState } from 'react'
import { clamp } from '../common/clamp.ts'

/** Below every browser's limit on an element's height, and small enough that positions stay exact in a float32. */
const MAX_HEIGHT = 4_000_000

export interface VirtualScroll {
  /** The items from `first` to before `end` are in view. */
  first: number
  end: number
  /** The height to give the element that holds the items. */
  contentHeight: number
  topOf: (index: number) => number
  scrollLeft: number
  width: number
  /** Scrolls as little as will show the item. */
  reveal: (index: number) => void
}

/**
 * Scrolls through any number of equal items. Where they are taller than an element may be, the scroll bar moves in
 * proportion while the wheel and the keys still move by the pixel. `inset` is the height of a sticky header.
 */
export function useVirtualScroll(
  scroller: RefObject<HTMLElement | null>,
  count: number,
  itemHeight: number,
  inset = 0,
): VirtualScroll {
  const fullHeight = count * itemHeight
  const contentHeight = Math.min(fullHeight, MAX_HEIGHT)
  // `offset` is how far the items have scrolled, and `top` how far the element has.
  const [view, setView] = useState({ offset: 0, top: 0, left: 0, width: 0, height: 0 })
  const latest = useRef(view)

  const update = useCallback(
    (wanted?: number) => {
      const element = scroller.current
      if (!element) return
      const height = Math.max(element.clientHeight - inset, 0)
      const [maxOffset, maxTop] = [Math.max(fullHeight - height, 0), Math.max(contentHeight - height, 1)]
      let offset = clamp(wanted ?? latest.current.offset, 0, maxOffset)
      if (wanted !== undefined) element.scrollTo({ top: (offset / (maxOffset || 1)) * maxTop })
      const top = element.scrollTop
      if (fullHeight === contentHeight) offset = top
      else if (wanted === undefined && top !== latest.current.top)
        offset = top > maxTop - 1 ? maxOffset : Math.round((top / maxTop) * maxOffset)
      latest.current = { offset, top, left: element.scrollLeft, width: element.clientWidth, height }
      setView(latest.current)
    },
    [scroller, fullHeight, contentHeight, inset],
  )

  useLayoutEffect(() => {
    const element = scroller.current!
    const listening = new AbortController()
    const { signal } = listening
    const onWheel = (event: WheelEvent): void => {
      if (event.ctrlKey || event.shiftKey) return
      event.preventDefault()
      const { deltaX: across, deltaY: down } = event
      const unit = [1, itemHeight, latest.current.height][event.deltaMode]
      element.scrollBy({ left: across * unit })
      update(latest.current.offset + down * unit)
    }
    element.addEventListener('scroll', () => update(), { signal })
    if (fullHeight > contentHeight) element.addEventListener('wheel', onWheel, { signal, passive: false })
    const observer = new ResizeObserver(() => update())
    observer.observe(element)
    update()
    return () => {
      listening.abort()
      observer.disconnect()
    }
  }, [scroller, update, fullHeight, contentHeight, itemHeight])

  const reveal = useCallback(
    (index: number) => {
      const { offset, height } = latest.current
      update(clamp(offset, (index + 1) * itemHeight - height, index * itemHeight))
    },
    [update, itemHeight],
  )

  return {
    // None beyond the view, since each item costs a tensor's read.
    first: clamp(Math.floor(view.offset / itemHeight), 0, count),
    end: Math.min(Math.ceil((view.offset + view.height) / itemHeight), count),
    contentHeight,
    topOf: (index) => view.top + (index * itemHeight - view.offset),
    scrollLeft: view.left,
    width: view.width,
    reveal,
  }
}
