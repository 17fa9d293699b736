import { type KeyboardEvent, type PointerEvent, type ReactNode, useId, useRef, useState } from 'react'
import type { DType } from '../../core/tensor/dtype.ts'
import { UserError } from '../../core/errors.ts'
import type { Box } from '../../core/render/exact.ts'
import { indicesAt } from '../../core/render/scene.ts'
import { formatCount } from '../../core/text/format.ts'
import { useDataset } from '../../state/hooks/dataset.ts'
import { useNewest } from '../../state/hooks/use-newest.ts'
import { clamp } from '../common/clamp.ts'
import { CopyButton } from '../common/CopyButton.tsx'
import { Notice } from '../common/Notice.tsx'
import { useVirtualScroll } from '../rows/use-virtual-scroll.ts'
import type { Point } from './camera.ts'
import { Controls } from './Controls.tsx'
import { useFound } from './found.ts'
import { type Subject, useFirstAnswer, layerOf } from './layer.ts'
import styles from './NumbersView.module.css'
import { Readout, ReadoutCard } from './Readout.tsx'
import stage from './Stage.module.css'
import { ARROW_STEPS } from './Stage.tsx'

const ROW_HEIGHT = 22
const HEADER_WIDTH = 72
/** Below every browser's limit on an element's width; beyond it the scroll bar moves in proportion. */
const MAX_WIDTH = 4_000_000
const MAX_COPIED = 2_000_000

/** The longest exact text of each type. */
const CHARACTERS: Record<DType, number> = {
  bool: 5,
  int8: 4,
  uint8: 4,
  int16: 6,
  uint16: 5,
  int32: 11,
  uint32: 10,
  int64: 20,
  uint64: 20,
  float16: 14,
  bfloat16: 14,
  float32: 15,
  float64: 24,
}

function between(a: Point, b: Point): Box {
  return {
    left: Math.min(a.x, b.x),
    top: Math.min(a.y, b.y),
    width: Math.abs(a.x - b.x) + 1,
    height: Math.abs(a.y - b.y) + 1,
  }
}

/** A spreadsheet of one plane's exact values. A vector runs down the page. */
export function NumbersView(subject: Subject): ReactNode {
  const { call, runTask } = useDataset()
  const layer = layerOf(subject)
  const { shown, scene, request } = layer
  const id = useId()
  const scroller = useRef<HTMLDivElement>(null)
  const rows = useVirtualScroll(scroller, scene.height, ROW_HEIGHT, ROW_HEIGHT)
  const cellWidth = Math.ceil(Math.max(CHARACTERS[shown.plan.output.dtype], String(scene.width).length) * 7.3) + 14
  const fitting = clamp(Math.floor((rows.width - HEADER_WIDTH) / cellWidth), 1, scene.width)
  const lastLeft = scene.width - fitting
  const travel = Math.min(lastLeft * cellWidth, MAX_WIDTH)
  const left = travel && Math.min(lastLeft, Math.round((rows.scrollLeft / travel) * lastLeft))
  const box = { left, top: rows.first, width: Math.min(fitting + 1, scene.width - left), height: rows.end - rows.first }
  const grid = useNewest('textGrid', rows.width > 0 ? { request: { ...request, box } } : null)
  useFirstAnswer(grid)

  const [picked, setPicked] = useState<{ anchor: Point; focus: Point } | null>(null)
  const [hovered, setHovered] = useState<Point | null>(null)
  const inside = ({ x, y }: Point): Point => ({ x: clamp(x, 0, scene.width - 1), y: clamp(y, 0, scene.height - 1) })
  const selection = picked && between(inside(picked.anchor), inside(picked.focus))
  const pick = (focus: Point, extend: boolean): void =>
    setPicked({ anchor: (extend && picked?.anchor) || focus, focus })
  const goTo = (focus: Point, extend = false): void => {
    pick(focus, extend)
    setHovered(focus)
    rows.reveal(focus.y)
    scroller.current!.scrollLeft = lastLeft && (clamp(left, focus.x - fitting + 1, focus.x) / lastLeft) * travel
  }
  useFound(layer, goTo)

  const copiedText = async (): Promise<string> => {
    const part = selection ?? { left: 0, top: 0, width: scene.width, height: scene.height }
    if (part.width * part.height > MAX_COPIED)
      throw new UserError(
        `At most ${formatCount(MAX_COPIED)} numbers can be copied; select fewer, or save the row as .npy`,
      )
    return (await call('textGrid', { ...request, box: part })).map((row) => row.join('\t')).join('\n')
  }
  const onKeyDown = (event: KeyboardEvent): void => {
    const [step, mod] = [ARROW_STEPS[event.key], event.ctrlKey || event.metaKey]
    if (step) {
      const next = picked ? { x: picked.focus.x + step.x, y: picked.focus.y + step.y } : { x: left, y: rows.first }
      goTo(inside(next), event.shiftKey)
    } else if (mod && event.key === 'c')
      void runTask('Copying', async () => navigator.clipboard.writeText(await copiedText()))
    else if (mod && event.key === 'a')
      setPicked({ anchor: { x: 0, y: 0 }, focus: inside({ x: Infinity, y: Infinity }) })
    else if (event.key === 'Escape') setPicked(null)
    else return
    event.preventDefault()
  }
  const onPointer = (cell: Point, event: PointerEvent): void => {
    setHovered(cell)
    if (event.buttons === 1) pick(cell, event.shiftKey || event.type !== 'pointerdown')
  }

  const textAt = ({ x, y }: Point): string | undefined =>
    grid.done?.answer[y - grid.done.request.box.top]?.[x - grid.done.request.box.left]
  const isSelected = ({ x, y }: Point): boolean =>
    !!selection &&
    x >= selection.left &&
    x < selection.left + selection.width &&
    y >= selection.top &&
    y < selection.top + selection.height
  const columns = Array.from({ length: box.width }, (_, index) => left + index)
  const line = {
    left: rows.scrollLeft,
    width: rows.width,
    gridTemplateColumns: `${HEADER_WIDTH}px repeat(${box.width}, ${cellWidth}px)`,
  }
  const active = picked && columns.includes(picked.focus.x) && picked.focus.y >= rows.first && picked.focus.y < rows.end

  return (
    <>
      <div className={stage.area}>
        <div
          ref={scroller}
          className={styles.grid}
          role="grid"
          tabIndex={0}
          aria-label="Values"
          aria-multiselectable
          aria-rowcount={scene.height + 1}
          aria-colcount={scene.width + 1}
          aria-activedescendant={active ? `${id}-${picked.focus.y}-${picked.focus.x}` : undefined}
          onKeyDown={onKeyDown}
          onPointerLeave={() => setHovered(null)}
          onBlur={() => setHovered(null)}
        >
          <div role="rowgroup" className={styles.head} style={{ width: rows.width + travel }}>
            <div role="row" aria-rowindex={1} style={line}>
              <div role="columnheader">
                <span className="visually-hidden">Index</span>
              </div>
              {columns.map((x) => (
                <div key={x} role="columnheader" aria-colindex={x + 2}>
                  {scene.x < 0 ? 'value' : x}
                </div>
              ))}
            </div>
          </div>
          <div
            role="rowgroup"
            className={styles.body}
            style={{ width: rows.width + travel, height: rows.contentHeight }}
          >
            {Array.from({ length: box.height }, (_, index) => box.top + index).map((y) => (
              <div key={y} role="row" aria-rowindex={y + 2} style={{ ...line, top: rows.topOf(y) }}>
                <div role="rowheader">{y}</div>
                {columns.map((x) => (
                  <div
                    key={x}
                    id={`${id}-${y}-${x}`}
                    role="gridcell"
                    aria-colindex={x + 2}
                    aria-selected={isSelected({ x, y })}
                    data-probed={(hovered?.x === x && hovered.y === y) || undefined}
                    data-odd={/^(NaN|-?inf|null)$/.test(textAt({ x, y }) ?? '')}
                    onPointerDown={(event) => onPointer({ x, y }, event)}
                    onPointerEnter={(event) => onPointer({ x, y }, event)}
                  >
                    {textAt({ x, y })}
                  </div>
                ))}
              </div>
            ))}
          </div>
        </div>
        {hovered && (
          <ReadoutCard>
            <Readout shown={shown} indices={indicesAt(scene, hovered.x, hovered.y)} />
          </ReadoutCard>
        )}
      </div>
      {grid.error && <Notice tone="error">{grid.error}</Notice>}
      <Controls layer={layer}>
        <CopyButton text={copiedText} label="Copy as tab-separated text">
          {selection ? `Copy ${formatCount(selection.height)} × ${formatCount(selection.width)}` : 'Copy all'}
        </CopyButton>
      </Controls>
    </>
  )
}
