import type { ReactNode } from 'react'
import { useStore } from 'zustand'
import { editsToFlags } from '../../jobs/export/edit-flags.ts'
import { columnEditsOf } from '../../state/dataset/edited.ts'
import { useDataset } from '../../state/hooks/dataset.ts'
import { Notice } from '../common/Notice.tsx'
import { ShardNotice } from '../open/ShardNotice.tsx'
import styles from './Workspace.module.css'

/** What holds for the whole data set: what is amiss with its files, and edits that are on offer. */
export function Notices(): ReactNode {
  const { info, offer, edits } = useDataset()
  const { edits: offered, isPartial } = useStore(offer)
  const decline = (): void => offer.setState({ edits: null })
  const accept = (): void => {
    edits.setColumns([...columnEditsOf(edits.getState()), ...offered!])
    decline()
  }
  return (
    <div className={styles.notices}>
      <ShardNotice className={styles.offer} />
      {info.warnings.map((warning) => (
        <Notice key={warning} tone="warning">
          {warning}
        </Notice>
      ))}
      {offered && (
        <Notice tone="info">
          <div className={styles.offer}>
            <p title={editsToFlags(offered).join(' ')}>
              <b>Shown as stored.</b> You edited {offered.map(({ column }) => column).join(', ')} in another file of
              this name.
              {isPartial && ' Rules that name its rows by number stay with it.'}
            </p>
            <button onClick={accept}>Apply the earlier edits</button>
            <button className="quiet" onClick={decline}>
              No, thanks
            </button>
          </div>
        </Notice>
      )}
    </div>
  )
}
