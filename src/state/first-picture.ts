import { create } from 'zustand'
import { onDatasetChange } from './dataset.ts'

/** `drawn` once the viewer has shown this data set's first picture, or that there is none. Background work waits for it. */
export const useFirstPicture = create<{ drawn: boolean }>(() => ({ drawn: false }))

let marked = false

export function pictureDrawn(): void {
  if (!marked) performance.mark('stridescope:first-tensor')
  marked = true
  nothingToDraw()
}

export function nothingToDraw(): void {
  if (!useFirstPicture.getState().drawn) useFirstPicture.setState({ drawn: true })
}

export function afterFirstPicture(): Promise<void> {
  return new Promise((resolve) => {
    if (useFirstPicture.getState().drawn) return resolve()
    const stop = useFirstPicture.subscribe(({ drawn }) => {
      if (!drawn) return
      stop()
      resolve()
    })
  })
}

onDatasetChange(() => {
  marked = false
  useFirstPicture.setState({ drawn: false })
})
