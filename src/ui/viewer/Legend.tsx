import { type ReactNode, useMemo } from 'react'
import { colourTable, labelColour, labelLevel, type Mark, MARKS, RAMPS } from '../../core/render/colours.ts'
import { numberWithin } from '../../core/render/exact.ts'
import type { ColourMap, Range } from '../../core/render/look.ts'
import { withClassName } from '../../formats/encodings/features.ts'
import { useDataset } from '../../state/hooks/dataset.ts'
import styles from './Controls.module.css'
import type { Layer } from './layer.ts'
import { Pixels } from './Pixels.tsx'

const LISTED_LABELS = 10

export function rampGradient(map: ColourMap): string {
  return `linear-gradient(to right, ${Array.from({ length: 17 }, (_, stop) => RAMPS[map](stop / 16)).join()})`
}

export function Swatch({ colour, children }: { colour: string; children: ReactNode }): ReactNode {
  return (
    <span className={styles.key} data-key={colour !== 'transparent' || undefined}>
      <i style={{ background: colour }} />
      {children}
    </span>
  )
}

export function Ramp({ map, range }: { map: ColourMap; range: Range }): ReactNode {
  const picture = useMemo(
    () => ({ width: 256, height: 1, rgba: new Uint8ClampedArray(colourTable(map).slice().buffer) }),
    [map],
  )
  return (
    <span className={styles.key} data-key>
      {numberWithin(range[0], range)}
      <Pixels picture={picture} className={styles.ramp} aria-hidden />
      {numberWithin(range[1], range)}
    </span>
  )
}

/** What the colours mean: the map's ends or the labels, and each kind of mark that is in view. */
export function Legend({ layer, marks = [], range }: { layer: Layer; marks?: Mark[]; range?: Range }): ReactNode {
  const { display, fields } = useDataset()
  const { scene, look, shown, statistics } = layer
  const feature = fields.find(({ name }) => name === shown.column)?.feature
  const mapped = scene.mode === 'single' && layer.arrangement !== 'line'
  const labels = (mapped && statistics?.labels) || []
  const sharedRange = range && !(look.perSlice && scene.tile.count > 1)
  return (
    <div className={styles.legend} data-mapped={mapped}>
      {mapped && scene.map !== 'labels' && sharedRange && <Ramp map={scene.map} range={range} />}
      {scene.map === 'labels' && labels.length > 0 && (
        <span className={styles.group}>
          {labels.slice(0, LISTED_LABELS).map((label) => (
            <Swatch key={label} colour={labelColour(labelLevel(label))}>
              {withClassName(String(label), feature)}
            </Swatch>
          ))}
          {labels.length > LISTED_LABELS && '…'}
        </span>
      )}
      {labels.length > 0 && look.map === null && range && shown.plan.output.dtype !== 'bool' && (
        <button
          title={`It holds only ${labels.length} different integers`}
          onClick={() => display.setLook(shown.column, { map: 'labels' })}
        >
          Colour as labels
        </button>
      )}
      {marks.length > 0 && (
        <span className={styles.group} role="group" aria-label="Marks">
          {[...new Set(marks.toReversed())].map((mark) => (
            <Swatch key={mark} colour={MARKS[mark].colour}>
              {MARKS[mark].label}
            </Swatch>
          ))}
        </span>
      )}
    </div>
  )
}
