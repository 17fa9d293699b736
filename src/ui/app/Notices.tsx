import type { ReactNode } from 'react'
import { useStore } from 'zustand'
import { recipeToFlags } from '../../core/recipe/flags.ts'
import { useDataset } from '../../state/hooks/dataset.ts'
import { Notice } from '../common/Notice.tsx'
import styles from './Workspace.module.css'

/** What holds for the whole data set: what is amiss with its files, and edits that are on offer. */
export function Notices(): ReactNode {
  const { info, offer, edits } = useDataset()
  const { recipes } = useStore(offer)
  const decline = (): void => offer.setState({ recipes: null })
  const accept = (): void => {
    edits.setRecipes(new Map([...edits.getState().recipes, ...recipes!]))
    decline()
  }
  return (
    <div className={styles.notices}>
      {info.warnings.map((warning) => (
        <Notice key={warning} tone="warning">
          {warning}
        </Notice>
      ))}
      {recipes && (
        <Notice tone="info">
          <div className={styles.offer}>
            <p
              title={Array.from(recipes, ([column, recipe]) => `${column}: ${recipeToFlags(recipe).join(' ')}`).join(
                '\n',
              )}
            >
              <b>Shown as stored.</b> You edited {[...recipes.keys()].join(', ')} in another file of this name.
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
