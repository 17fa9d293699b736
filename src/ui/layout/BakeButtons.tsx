import { FilePen } from 'lucide-react'
import type { ReactNode } from 'react'
import { bakeChannelOrder, bakeNormalisation } from '../../core/render/bake.ts'
import { undoneNormalisation } from '../../core/render/range.ts'
import { sceneOf } from '../../core/render/scene.ts'
import { bakeLook } from '../../state/dataset/bake.ts'
import type { Shown } from '../../state/dataset/shown.ts'
import { useDataset, useLook } from '../../state/hooks/dataset.ts'

const HINT = 'For now it changes only how the rows are drawn. In the recipe it changes every row that is exported'

/** One for each display setting in use that could be an edit. */
export function BakeButtons({ shown }: { shown: Shown }): ReactNode {
  const dataset = useDataset()
  const look = useLook(shown.column)
  const scene = sceneOf(shown.plan, look, 'picture')
  return (
    <>
      {scene.mode.startsWith('bgr') && (
        <button title={HINT} onClick={() => bakeLook(dataset, bakeChannelOrder)}>
          <FilePen /> Swap red and blue in the recipe
        </button>
      )}
      {undoneNormalisation(look, scene) && (
        <button title={HINT} onClick={() => bakeLook(dataset, bakeNormalisation)}>
          <FilePen /> Undo the normalisation in the recipe
        </button>
      )}
    </>
  )
}
