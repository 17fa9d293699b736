import { Check, Copy } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { useApp } from '../../state/hooks/app.ts'

const CONFIRM_MS = 1500

interface CopyButtonProps {
  text: string | (() => string | Promise<string>)
  /** The accessible name, where there are no children to show. */
  label?: string
  icon?: ReactNode
  children?: ReactNode
}

export function CopyButton({ text, label = 'Copy', icon = <Copy />, children }: CopyButtonProps): ReactNode {
  const { runTask } = useApp().activity
  const [copied, setCopied] = useState(false)

  useEffect(() => {
    if (!copied) return
    const timer = setTimeout(() => setCopied(false), CONFIRM_MS)
    return () => clearTimeout(timer)
  }, [copied])

  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(typeof text === 'string' ? text : await text())
    setCopied(true)
  }

  return (
    <button
      type="button"
      className={children ? undefined : 'quiet icon'}
      aria-label={children ? undefined : label}
      title={copied ? 'Copied' : label}
      onClick={() => void runTask('Copying', copy)}
    >
      {copied ? <Check /> : icon}
      {children}
    </button>
  )
}
