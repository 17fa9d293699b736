import { useLayoutEffect, useState, useSyncExternalStore } from 'react'

/** An element's size in CSS pixels, and the device pixels to one of those. */
export function useSize(element: HTMLElement | null): { width: number; height: number; ratio: number } {
  const [size, setSize] = useState({ width: 0, height: 0, ratio: devicePixelRatio })
  useLayoutEffect(() => {
    if (!element) return
    const measure = (): void =>
      setSize({ width: element.clientWidth, height: element.clientHeight, ratio: devicePixelRatio })
    const observer = new ResizeObserver(measure)
    observer.observe(element)
    // Moving to another screen changes the ratio and nothing else.
    const resolution = matchMedia(`(resolution: ${size.ratio}dppx)`)
    resolution.addEventListener('change', measure)
    measure()
    return () => {
      observer.disconnect()
      resolution.removeEventListener('change', measure)
    }
  }, [element, size.ratio])
  return size
}

function onResize(listener: () => void): () => void {
  addEventListener('resize', listener)
  return () => removeEventListener('resize', listener)
}

export function useWindowSize(side: 'innerWidth' | 'innerHeight'): number {
  return useSyncExternalStore(onResize, () => window[side])
}
