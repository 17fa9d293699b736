import type { ReactNode } from 'react'
import { identity } from '../../core/tensor/permutation.ts'
import { COLOUR_MODES, type ColourMode } from '../../core/render/look.ts'
import { colourModesFor } from '../../core/render/scene.ts'
import { useDataset } from '../../state/hooks/dataset.ts'
import { Select } from '../common/Select.tsx'
import { useShortcut } from '../common/shortcuts.ts'
import styles from './Controls.module.css'
import { dimLabel, type Layer } from './layer.ts'
import { NumberField } from './LookField.tsx'
import { Sliders } from './Sliders.tsx'
import type { Viewport } from './use-viewport.ts'
import { ZoomControls } from './ZoomControls.tsx'

/** Up to here each channel has a button; more get a slider. */
const BUTTONED_CHANNELS = 4

interface ControlsProps {
  layer: Layer
  viewport?: Viewport
  children?: ReactNode
}

/** The bar under a view: its channels, its sliders, what the view adds, and the zoom. */
export function Controls({ layer, viewport, children }: ControlsProps): ReactNode {
  const { shape, colour, sliders, tiled } = layer.scene
  const channels = layer.arrangement === 'picture' && !tiled.includes(colour) ? (shape[colour] ?? 0) : 0
  const buttoned = channels > 1 && channels <= BUTTONED_CHANNELS
  const dims = sliders.filter((dim) => shape[dim] > 1 && !(buttoned && dim === colour))
  return (
    <div className={styles.controls}>
      <div className={styles.main}>
        {channels > 1 && <Channels layer={layer} buttoned={buttoned} />}
        {dims.length > 0 && <Sliders layer={layer} dims={dims} />}
        {children}
      </div>
      {viewport && <ZoomControls viewport={viewport} />}
    </div>
  )
}

function Channels({ layer: { shown, scene }, buttoned }: { layer: Layer; buttoned: boolean }): ReactNode {
  const { setIndex, setLook } = useDataset().display
  const count = scene.shape[scene.colour]
  const alone = scene.mode === 'single' ? scene.at[scene.colour] : -1
  const show = (channel: number): void => {
    if (channel < 0 || channel >= count) setIndex(shown, scene.colour, 0, { alone: false })
    else setIndex(shown, scene.colour, channel, { alone: true })
  }
  useShortcut({ keys: ['c'], label: 'Each channel alone, in turn', group: 'Slices' }, () => show(alone + 1))
  const setMode = (mode: ColourMode): void =>
    setLook(shown.column, mode === 'single' ? { alone: true } : { mode, alone: false })

  return (
    <div className={styles.group}>
      <Select
        label="Colour mode"
        options={colourModesFor(count).map((key) => [key, COLOUR_MODES[key]] as const)}
        value={scene.mode}
        onChange={setMode}
      />
      {scene.mode === 'false'
        ? ['Red', 'Green', 'Blue'].map((name, band) => (
            <label key={name} className={styles.group}>
              {name[0]}
              <NumberField
                label={`${name} channel`}
                column={shown.column}
                value={scene.channels[band]}
                expects={`a channel from 0 to ${count - 1}`}
                change={(value, { bands }) =>
                  Number.isInteger(value) && value >= 0 && value < count && { bands: bands.with(band, value) }
                }
              />
            </label>
          ))
        : buttoned && (
            <div className={styles.segments}>
              {identity(count).map((channel) => (
                <button
                  key={channel}
                  className="icon"
                  aria-label={`Channel ${channel} alone`}
                  title={`${dimLabel(shown, scene.colour)} = ${channel} alone`}
                  aria-pressed={alone === channel}
                  onClick={() => show(alone === channel ? -1 : channel)}
                >
                  {channel}
                </button>
              ))}
            </div>
          )}
    </div>
  )
}
