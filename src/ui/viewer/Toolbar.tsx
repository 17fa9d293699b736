import { FileDown, ImageDown } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Look } from '../../core/render/look.ts'
import type { Scene } from '../../core/render/scene.ts'
import { rowRequest, type Shown } from '../../state/dataset/shown.ts'
import { useDataset } from '../../state/hooks/dataset.ts'
import { RoomButtons } from '../app/RoomButtons.tsx'
import { IconButton } from '../common/IconButton.tsx'
import { saveBlob } from '../common/save-blob.ts'
import { useShortcut } from '../common/shortcuts.ts'
import { snapshotOfView } from './snapshot.ts'
import { ViewButton } from './ViewButton.tsx'
import styles from './Viewer.module.css'
import { type ViewKind, VIEWS } from './views.tsx'

interface ToolbarProps {
  view: ViewKind
  scene: Scene | null
  shown: Shown | null
  look: Look
}

export function Toolbar({ view, scene, shown, look }: ToolbarProps): ReactNode {
  const { info, display, call, runTask } = useDataset()
  const lastScene = useLastScene(scene)
  const applies = (other: ViewKind): boolean => other.accepts(lastScene, info) && (!!other.Component || info.rows > 1)
  const save = (suffix: 'png' | 'npy'): void => {
    if (!shown) return
    const arrangement = view.arrangement === 'channels' ? 'channels' : 'picture'
    const request = { ...rowRequest(shown), look, arrangement } as const
    void runTask('Saving', async (context) => {
      const seen = suffix === 'png' ? snapshotOfView() : null
      const blob = await (seen ?? call(suffix === 'png' ? 'pngOfRow' : 'npyOfRow', request, context))
      saveBlob(`${shown.column}-${shown.row}.${suffix}`, blob)
    })
  }
  useShortcut({ keys: ['s'], label: 'Save the view as PNG', group: 'File' }, () => save('png'))
  useShortcut({ keys: ['Shift+S'], label: 'Save the row as .npy', group: 'File' }, () => save('npy'))

  return (
    <div className={styles.toolbar}>
      <div className={styles.views} role="group" aria-label="View">
        {VIEWS.map(
          (other, index) =>
            (other === view || applies(other)) && (
              <ViewButton
                key={other.id}
                view={other}
                digit={index + 1}
                isShown={other === view}
                onChoose={() => display.setView(other.id)}
              />
            ),
        )}
      </div>
      <IconButton
        Icon={ImageDown}
        label="Save as PNG"
        title={`Save ${view.Component ? 'the view' : "the selected row's picture"} as PNG (S)`}
        disabled={!shown}
        onClick={() => save('png')}
      />
      <IconButton
        Icon={FileDown}
        label="Save as .npy"
        title="Save the row as .npy (Shift+S)"
        disabled={!shown}
        onClick={() => save('npy')}
      />
      <RoomButtons />
    </div>
  )
}

/** A null row has no scene, and keeps the buttons of the row before it. */
function useLastScene(scene: Scene | null): Scene | null {
  const [last, setLast] = useState(scene)
  if (scene && JSON.stringify(scene) !== JSON.stringify(last)) setLast(scene)
  return scene ?? last
}
