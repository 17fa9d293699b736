import type { ReactNode } from 'react'
import { useStore } from 'zustand'
import { plural } from '../../core/text/format.ts'
import { isUnread } from '../../state/app/first-look.ts'
import { wholeMember } from '../../state/app/source.ts'
import { useApp } from '../../state/hooks/app.ts'
import { useDataset } from '../../state/hooks/dataset.ts'
import { Notice } from '../common/Notice.tsx'

/** A large data set on the hub starts as its first shard, which must not pass for all of it. */
export function ShardNotice({ className }: { className: string }): ReactNode {
  const { opening } = useApp()
  const { isCompleting } = useStore(opening)
  const { source } = useDataset()
  const whole = wholeMember(source)
  if (!isUnread(whole) || source.member.shards.length === whole.shards.length) return null
  const files = plural(whole.shards.length, 'file')
  return (
    <Notice tone="info">
      <div className={className}>
        <p>
          <b>This is one of the {files}</b> of {whole.split ?? whole.name}.{' '}
          {isCompleting ? 'The others are being opened.' : 'Rows, checks and exports cover only this one.'}
        </p>
        {!isCompleting && <button onClick={opening.openWhole}>Open all {files}</button>}
      </div>
    </Notice>
  )
}
