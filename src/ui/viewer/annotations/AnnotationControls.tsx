import type { ReactNode } from 'react'
import {
  heatOf,
  isHeat,
  isMask,
  isOutlined,
  isShapes,
  LIKELIEST,
  type Mask,
  type Shapes,
  thresholdOf,
} from '../../../core/render/annotations/annotation.ts'
import { ANNOTATION_KINDS, BOX_FORMATS, type Look, UNITS } from '../../../core/render/look.ts'
import { useDataset, useDisplay, useLook } from '../../../state/hooks/dataset.ts'
import type { Judged } from '../../../worker/calls/annotations.ts'
import { Select } from '../../common/Select.tsx'
import styles from '../Controls.module.css'
import { classText } from './ClassLegend.tsx'

interface Settings {
  look: Look
  change: (part: Partial<Look>) => void
}

/** The settings of a column that is drawn with another; only those that bear on its kind. */
export function AnnotationControls({ judged, isOver }: { judged: Judged; isOver: boolean }): ReactNode {
  const { setLook, setComparison } = useDataset().display
  const { column, annotation, kinds } = judged
  const look = useLook(column)
  const opacity = useDisplay((state) => state.comparison.opacity)
  const change = (part: Partial<Look>): void => setLook(column, part)
  const mask = isMask(annotation) ? annotation : null
  return (
    <>
      {kinds.length > 1 && (
        <Select
          label="Draw as"
          options={kinds.map((key) => [key, ANNOTATION_KINDS[key]] as const)}
          value={annotation.kind}
          onChange={(drawAs) => change({ drawAs, hidden: null })}
        />
      )}
      {isShapes(annotation) && <Coordinates shapes={annotation} look={look} change={change} />}
      {mask?.scores === 'probabilities' && <Probabilities judged={judged} mask={mask} look={look} change={change} />}
      {isOver && mask && !isHeat(mask, look) && (
        <button aria-pressed={look.outline} onClick={() => change({ outline: !look.outline })}>
          Outlines
        </button>
      )}
      {isOver && !isShapes(annotation) && !(mask && isOutlined(mask, look)) && (
        <Share label="Opacity" value={opacity} onChange={(opacity) => setComparison({ opacity })} />
      )}
    </>
  )
}

function Coordinates({ shapes, look, change }: Settings & { shapes: Shapes }): ReactNode {
  return (
    <>
      {shapes.kind === 'boxes' && (
        <Select
          label="Box format"
          options={BOX_FORMATS}
          value={look.boxFormat ?? shapes.format}
          onChange={(boxFormat) => change({ boxFormat })}
        />
      )}
      <Select
        label="Units"
        options={UNITS}
        value={look.units ?? shapes.units}
        onChange={(units) => change({ units })}
      />
    </>
  )
}

function Probabilities({ judged, mask, look, change }: Settings & { judged: Judged; mask: Mask }): ReactNode {
  const classes = mask.dim < 0 ? [1] : judged.classes
  const threshold = thresholdOf(mask, look)
  return (
    <>
      <Select
        label="Class shown"
        options={[
          [LIKELIEST, 'Likeliest class'],
          ...classes.map((number) => [number, `Probability of ${classText(number, judged)}`] as const),
        ]}
        value={heatOf(mask, look)}
        onChange={(heat) => change({ heat })}
      />
      <Share label="At least" value={threshold} onChange={(threshold) => change({ threshold })}>
        <span className="mono">{threshold.toFixed(2)}</span>
      </Share>
    </>
  )
}

function Share(props: {
  label: string
  value: number
  onChange: (value: number) => void
  children?: ReactNode
}): ReactNode {
  return (
    <label className={styles.share}>
      {props.label}
      <input
        type="range"
        aria-label={props.label}
        max={1}
        step={0.05}
        value={props.value}
        onChange={({ target }) => props.onChange(target.valueAsNumber)}
      />
      {props.children}
    </label>
  )
}
