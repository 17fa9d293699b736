import { FileDown } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { useApp } from '../../state/hooks/app.ts'
import { takeDropped } from './dropped-files.ts'
import styles from './open.module.css'

/** Makes the whole window take files and folders. */
export function DropTarget(): ReactNode {
  const { openFiles } = useApp().opening
  const [over, setOver] = useState(false)

  useEffect(() => {
    const listening = new AbortController()
    // Entering a child comes before leaving its parent.
    let depth = 0
    const on = (type: `drag${'enter' | 'over' | 'leave'}` | 'drop', handle: (transfer: DataTransfer) => void): void => {
      const listener = (event: DragEvent): void => {
        if (!event.dataTransfer?.types.includes('Files')) return
        event.preventDefault()
        handle(event.dataTransfer)
        setOver(depth > 0)
      }
      window.addEventListener(type, listener, { signal: listening.signal })
    }
    on('dragenter', () => depth++)
    on('dragleave', () => (depth = Math.max(depth - 1, 0)))
    on('dragover', (transfer) => (transfer.dropEffect = 'copy'))
    on('drop', (transfer) => {
      depth = 0
      openFiles(takeDropped(transfer))
    })
    return () => listening.abort()
  }, [openFiles])

  return (
    over && (
      <div className={styles.dropping}>
        <FileDown />
        Drop to open
      </div>
    )
  )
}
