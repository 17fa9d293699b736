import { CircleAlert, Info, TriangleAlert } from 'lucide-react'
import { type ReactNode, useEffect, useRef } from 'react'
import styles from './Notice.module.css'

const ICONS = { error: CircleAlert, warning: TriangleAlert, info: Info }

export function Notice({ tone, children }: { tone: keyof typeof ICONS; children: ReactNode }): ReactNode {
  const Icon = ICONS[tone]
  const element = useRef<HTMLDivElement>(null)
  const text = typeof children === 'string' && children
  useEffect(() => {
    if (tone === 'error') element.current!.scrollIntoView({ block: 'nearest' })
  }, [tone, text])
  return (
    <div ref={element} className={styles.notice} data-tone={tone} role={tone === 'error' ? 'alert' : 'status'}>
      <Icon />
      <div>{children}</div>
    </div>
  )
}
