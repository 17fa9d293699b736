import { type CSSProperties, type KeyboardEvent, type ReactNode, useEffect, useId, useRef, useState } from 'react'
import { formatCount } from '../../core/text/format.ts'
import type { TableField } from '../../jobs/table/fields.ts'
import { usePreference } from '../../state/hooks/app.ts'
import { useDataset, useDisplay, useListedRows, useSelection } from '../../state/hooks/dataset.ts'
import type { Overlay } from '../../worker/calls/annotations.ts'
import { Select } from '../common/Select.tsx'
import { useSize } from '../common/use-size.ts'
import { ChooseButton } from '../rules/ChooseButton.tsx'
import { RowMarks } from '../rules/RowMarks.tsx'
import { useRowClick } from '../rules/use-row-click.ts'
import { OverlayBar, OverlayChoice, useGalleryOverlay } from '../viewer/annotations/GalleryOverlay.tsx'
import { Thumbnail } from '../viewer/Thumbnail.tsx'
import { CellText } from './CellText.tsx'
import styles from './Gallery.module.css'
import { RowsFrame } from './RowsFrame.tsx'
import { useVirtualScroll } from './use-virtual-scroll.ts'

const PADDING = 12
const CAPTION_HEIGHT = 18

function likeliestCaption(fields: TableField[]): string {
  const plain = fields.filter(({ comparable }) => comparable)
  const named = plain.find(({ name }) => /(^|[._])(labels?|class|category|caption|target|y)$/i.test(name))
  return (named ?? plain.find(({ type }) => type.includes('string')) ?? plain[0])?.name ?? ''
}

/** Fills its parent. `onOpen` is called when the user asks for a closer look at the selected row. */
export function Gallery({ onOpen }: { onOpen?: () => void }): ReactNode {
  const { fields, display } = useDataset()
  const caption = useDisplay((state) => state.caption) ?? likeliestCaption(fields)
  const [size, setSize] = usePreference('galleryTile')
  const overlay = useGalleryOverlay()
  const captions = fields.filter(({ shows }) => shows !== 'picture').map(({ name }) => name)
  return (
    <div className={styles.gallery}>
      <div className={styles.bar}>
        <label className="row">
          Caption
          <Select
            options={[['', 'None'], ...captions]}
            value={caption}
            onChange={(caption) => display.setState({ caption })}
          />
        </label>
        <OverlayChoice {...overlay} />
        <ChooseButton />
        <label className="row">
          Tile size
          <input
            type="range"
            min={64}
            max={256}
            step={16}
            value={size}
            onChange={(event) => setSize(event.target.valueAsNumber)}
          />
        </label>
      </div>
      <Tiles
        size={size}
        caption={caption ? fields.findIndex(({ name }) => name === caption) : -1}
        over={overlay.over}
        onOpen={onOpen}
      />
      <OverlayBar {...overlay} />
    </div>
  )
}

interface TilesProps {
  size: number
  caption: number
  over?: Overlay
  onOpen?: () => void
}

function Tiles({ size, caption, over, onOpen }: TilesProps): ReactNode {
  const { rowOrder, target } = useDataset()
  const onRowClick = useRowClick()
  const column = useSelection((state) => state.column)
  const { count, order, position: selected } = useListedRows()
  const scroller = useRef<HTMLDivElement>(null)
  const [tiles, setTiles] = useState<HTMLElement | null>(null)
  const { width } = useSize(tiles)
  const across = Math.max(Math.floor(width / (size + PADDING)), 1)
  const height = size + PADDING + CAPTION_HEIGHT
  const { first, end, contentHeight, topOf, reveal } = useVirtualScroll(scroller, Math.ceil(count / across), height)
  useEffect(() => reveal(Math.floor(Math.max(selected, 0) / across)), [reveal, selected, across, order])
  const id = useId()

  const onKeyDown = (event: KeyboardEvent): void => {
    const steps: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -across, ArrowDown: across }
    if (event.key === 'Enter') onOpen?.()
    else if (event.key in steps) rowOrder.stepRow(steps[event.key])
    else return
    event.preventDefault()
  }

  const [from, to] = [first * across, Math.min(end * across, count)]
  return (
    <RowsFrame isEmpty={count === 0}>
      <div
        ref={scroller}
        className={styles.scroller}
        role="listbox"
        aria-label="Gallery"
        aria-activedescendant={selected >= from && selected < to ? `${id}${selected}` : undefined}
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        <div
          ref={setTiles}
          className={styles.tiles}
          style={{ height: contentHeight, '--tile': `${size}px` } as CSSProperties}
        >
          {Array.from({ length: to - from }, (_, at) => {
            const position = from + at
            const row = order?.[position] ?? position
            const place = { top: topOf(Math.floor(position / across)), left: (width / across) * (position % across) }
            return (
              <div
                key={row}
                id={`${id}${position}`}
                role="option"
                aria-selected={position === selected}
                aria-posinset={position + 1}
                aria-setsize={count}
                className={styles.tile}
                style={{ ...place, width: width / across, height }}
                onClick={(event) => onRowClick(row, event)}
                onDoubleClick={() => target.getState().follows !== 'clicks' && onOpen?.()}
              >
                {column !== null && <Thumbnail column={column} row={row} size={size} over={over} />}
                {column !== null && <RowMarks column={column} row={row} />}
                <div className={styles.caption} style={{ width: size, height: CAPTION_HEIGHT }}>
                  <span className={styles.row}>
                    row {formatCount(row)}
                    {caption >= 0 && ' ·'}
                  </span>{' '}
                  {caption >= 0 && <CellText field={caption} row={row} />}
                </div>
              </div>
            )
          })}
        </div>
      </div>
    </RowsFrame>
  )
}
