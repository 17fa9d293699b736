import { type KeyboardEvent, type PointerEvent, type ReactNode, useMemo, useState } from 'react'
import { shortLabel } from '../../core/tensor/dim-names.ts'
import { itemSize } from '../../core/tensor/dtype.ts'
import { readingsOf, skippedCount } from '../../core/memory/map.ts'
import { placementOf } from '../../core/memory/placement.ts'
import { elementCount } from '../../core/tensor/tensor.ts'
import { extent, makeView, transpose } from '../../core/tensor/view.ts'
import type { Shown } from '../../state/dataset/shown.ts'
import { useDataset, usePointer, useRoles, useShown } from '../../state/hooks/dataset.ts'
import { useCall } from '../../state/hooks/use-call.ts'
import { clamp } from '../common/clamp.ts'
import { Select } from '../common/Select.tsx'
import { useSize } from '../common/use-size.ts'
import { CloseUp } from './CloseUp.tsx'
import { describeElement, describeOrder } from './describe.ts'
import { Legend } from './Legend.tsx'
import { cellsAround } from './magnify.ts'
import styles from './memory.module.css'
import { Overview } from './Overview.tsx'
import { paletteFor } from './palette.ts'

const NONE: number[] = []

/** The shown row's elements in stored order. */
export function MemoryStrip(): ReactNode {
  const shown = useShown((state) => state.shown)
  return (
    <section className={styles.strip} aria-label="Memory">
      {shown && shown.plan.stored.elements > 0 ? (
        <Strip key={shown.column} {...shown} />
      ) : (
        <div className={styles.head}>
          <h2 className="caps">Memory</h2>
          <p>No elements to show</p>
        </div>
      )}
    </section>
  )
}

function Strip({ column, row, rules, plan }: Shown): ReactNode {
  const { info, pointer: pointerStore } = useDataset()
  const setPointer = pointerStore.setState
  const { output, recipe } = plan
  const saved = info.columns.find((other) => other.name === column)?.saved
  const { logical, elements, inFile, inRow } = useMemo(() => placementOf(plan, saved), [plan, saved])
  const [track, setTrack] = useState<HTMLElement | null>(null)
  const { width } = useSize(track)

  // Kept as a stored dimension, which a reorder leaves alone.
  const [chosen, setChosen] = useState(-1)
  const colour = useRoles().roles.indexOf('colour')
  const dim = plan.axes.includes(chosen) ? plan.axes.indexOf(chosen) : Math.max(0, colour)
  const size = logical.shape[dim] ?? 1
  const palette = useMemo(() => paletteFor(size, dim === colour), [size, dim, colour])
  const read = useMemo(() => readingsOf(logical), [logical])
  const reordered = useMemo(() => transpose(makeView(output.dtype, output.shape), output.permutation), [output])

  const pointer = usePointer((state) => state.pointed)
  // The picture knows nothing of an element that the row skips.
  const [own, setOwn] = useState(NONE)
  const pointed = useMemo(
    () => (pointer?.from === 'strip' ? own : (pointer?.elements.map(inFile) ?? NONE)),
    [pointer, own, inFile],
  )
  const [visited, setVisited] = useState<{ recipe: object; anchors: number[] } | null>(null)
  const setAnchors = (anchors: number[]): void => setVisited({ recipe, anchors })
  const anchors = visited?.recipe === recipe ? visited.anchors : [extent(logical)?.first ?? 0]
  // The close-up follows the picture's pointer, and stays where that left it.
  if (pointer?.from === 'picture' && pointed.length > 0 && pointed !== anchors) setAnchors(pointed)
  const cellPixels = itemSize(logical.dtype) === 1 && logical.dtype !== 'bool' ? 32 : 52
  const cells = cellsAround(anchors, Math.max(4, Math.floor(width / cellPixels)), elements)
  const { skipBytes, asDtype } = recipe
  const { answer } = useCall('storedTexts', {
    column,
    row,
    rules,
    skipBytes,
    asDtype,
    elements: cells.flatMap((cell) => inRow(cell) ?? []),
  })
  const ofRow = new Map<number | null, string>(answer)
  const texts = new Map(cells.filter((cell) => ofRow.has(inRow(cell))).map((cell) => [cell, ofRow.get(inRow(cell))!]))

  const cursor = Math.min(pointed[0] ?? anchors[0], elements - 1)
  const readout = describeElement(plan, cursor, read(cursor), texts.get(cursor))
  const point = (element: number): void => {
    if (pointer?.from === 'strip' && element === pointed[0]) return
    setOwn([element])
    setPointer({ pointed: { from: 'strip', elements: [inRow(element) ?? []].flat() } })
  }
  const leave = (): void => setPointer({ pointed: null })
  const moveTo = (target: number): void => {
    const element = clamp(Math.floor(target), 0, elements - 1)
    setAnchors([element])
    point(element)
  }
  const onPointer = ({ clientX, currentTarget }: PointerEvent): void => {
    const box = currentTarget.getBoundingClientRect()
    moveTo(((clientX - box.left) / box.width) * elements)
  }
  const onKeyDown = (event: KeyboardEvent): void => {
    const page = Math.ceil(elements / 20)
    const steps: Record<string, number> = {
      ArrowLeft: -1,
      ArrowRight: 1,
      PageUp: -page,
      PageDown: page,
      Home: -elements,
      End: elements,
    }
    if (!(event.key in steps)) return
    event.preventDefault()
    moveTo(cursor + steps[event.key])
  }

  const name = (at: number): string => shortLabel(plan.stored.dimNames, plan.axes[at])
  const line = pointed.length > 0 ? readout : describeOrder({ logical, elements }, dim, name(dim), dim === colour)

  return (
    <>
      <div className={styles.head}>
        <h2 className="caps">Memory</h2>
        <p className="clip" title={line}>
          {line}
        </p>
        {pointed.length === 0 && <Legend size={size} palette={palette} skipped={skippedCount(logical, elements)} />}
        {plan.axes.length > 1 && (
          <Select
            label="Colour the memory by"
            options={plan.axes.map((axis, at) => [axis, `by ${name(at)}`] as const)}
            value={plan.axes[dim]}
            onChange={setChosen}
          />
        )}
      </div>
      <div className={styles.tracks} onPointerLeave={leave}>
        <span>Whole row</span>
        <div
          ref={setTrack}
          className={styles.track}
          role="slider"
          tabIndex={0}
          aria-label="Stored element"
          aria-valuemin={0}
          aria-valuemax={elements - 1}
          aria-valuenow={cursor}
          aria-valuetext={readout}
          onPointerMove={onPointer}
          onPointerDown={onPointer}
          onKeyDown={onKeyDown}
          onBlur={leave}
        >
          <Overview view={logical} elements={elements} dim={dim} palette={palette} />
          {(pointed.length > 0 ? pointed : anchors).slice(0, 16).map((element, at) => (
            <i key={at} style={{ left: `${(100 * (Math.min(element, elements - 1) + 0.5)) / elements}%` }} />
          ))}
        </div>
        <span>Close-up</span>
        <CloseUp
          cells={cells}
          texts={texts}
          read={read}
          dim={dim}
          palette={palette}
          pointed={pointed}
          onPoint={point}
        />
        {recipe.to && elementCount(output.shape) > 0 && (
          <>
            <span className={styles.reordered}>Reordered</span>
            <Overview view={reordered} elements={elementCount(output.shape)} dim={dim} palette={palette} />
          </>
        )}
      </div>
    </>
  )
}
