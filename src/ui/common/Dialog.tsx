import { X } from 'lucide-react'
import { type MouseEvent, type ReactNode, useId, useLayoutEffect, useRef } from 'react'
import styles from './Dialog.module.css'
import { IconButton } from './IconButton.tsx'

interface DialogProps {
  title: string
  onClose: () => void
  /** In pixels. */
  width?: number
  /** Buttons, which stay in view while the body scrolls. */
  footer?: ReactNode
  children: ReactNode
}

/** The first click of a double one may have put another button, such as Cancel, under the pointer. */
function dropSecondClick(event: MouseEvent): void {
  if (event.detail > 1 && (event.target as Element).closest('button')) event.stopPropagation()
}

/** A modal dialog, open for as long as it is mounted. An element marked `data-autofocus` gets the focus. */
export function Dialog({ title, onClose, width = 520, footer, children }: DialogProps): ReactNode {
  const ref = useRef<HTMLDialogElement>(null)
  const titleId = useId()

  // Closed before it leaves the page, so that the browser gives the focus back.
  useLayoutEffect(() => {
    const dialog = ref.current!
    dialog.showModal()
    dialog.querySelector<HTMLElement>('[data-autofocus]')?.focus()
    return () => dialog.close()
  }, [])

  return (
    <dialog
      ref={ref}
      className={styles.dialog}
      style={{ width }}
      aria-labelledby={titleId}
      onClose={(event) => event.target === ref.current && !ref.current.open && onClose()}
      onMouseDown={(event) => event.target === ref.current && event.detail < 2 && onClose()}
      onClickCapture={dropSecondClick}
    >
      <div className={styles.head}>
        <h2 id={titleId}>{title}</h2>
        <IconButton Icon={X} label="Close" onClick={onClose} />
      </div>
      <div className={styles.body} tabIndex={0}>
        {children}
      </div>
      {footer && <div className={styles.footer}>{footer}</div>}
    </dialog>
  )
}
