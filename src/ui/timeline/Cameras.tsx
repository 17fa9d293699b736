import { max, range } from 'd3-array'
import { type CSSProperties, type ReactNode, useEffect, useState } from 'react'
import { useStore } from 'zustand'
import { isAbort, messageOf } from '../../core/errors.ts'
import type { Look } from '../../core/render/look.ts'
import { formatCount } from '../../core/text/format.ts'
import { rulesOfRow } from '../../jobs/rules/apply.ts'
import { lookOf } from '../../state/dataset/display.ts'
import type { Player } from '../../state/dataset/player.ts'
import type { Scope } from '../../state/dataset/scope.ts'
import { useDataset, useDisplay } from '../../state/hooks/dataset.ts'
import type { Thumbnail } from '../../core/render/thumbnail.ts'
import { useSize } from '../common/use-size.ts'
import type { Size } from '../viewer/camera.ts'
import { Pixels } from '../viewer/Pixels.tsx'
import stage from '../viewer/Stage.module.css'
import styles from './TimeView.module.css'
import type { Camera } from './use-tracks.ts'

/** A frame is each camera's picture, by column. */
export type RowPlayer = Player<Map<string, Thumbnail>>

type Styled = Camera & { look: Look; size: number }

const GAP = 6
/** Sizes are rounded up to this, so that dragging a splitter does not draw every frame again at each step. */
const SIZE_STEP = 128

/** The width of the largest equal tiles that fit. */
function tileWidth({ width, height }: Size, count: number, aspect: number): number {
  const fitting = (across: number): number => {
    const down = Math.ceil(count / across)
    return Math.min((width - GAP * (across + 1)) / across, ((height - GAP * (down + 1)) / down) * aspect)
  }
  return Math.max(0, Math.floor(max(range(1, count + 1), fitting) ?? 0))
}

async function drawFrame(
  call: Scope['call'],
  cameras: Styled[],
  row: number,
  signal: AbortSignal,
): Promise<Map<string, Thumbnail>> {
  const draw = async ({ column, rules, recipe, look, size }: Styled): Promise<[string, Thumbnail]> => {
    const request = { column, rules: rulesOfRow(rules, row), recipe, look, size, rows: [row] }
    try {
      return [column, (await call('drawThumbnails', request, { signal }))[0]]
    } catch (error) {
      if (isAbort(error)) throw error
      return [column, { text: '!', error: messageOf(error) }]
    }
  }
  return new Map(await Promise.all(cameras.map(draw)))
}

interface CamerasProps {
  player: RowPlayer
  rows: Uint32Array
  cameras: Camera[]
}

export function Cameras({ player, rows, cameras }: CamerasProps): ReactNode {
  const { call } = useDataset()
  const display = useDisplay()
  const [element, setElement] = useState<HTMLElement | null>(null)
  const room = useSize(element)
  const aspect = max(cameras, (camera) => camera.aspect) ?? 1
  const width = tileWidth(room, cameras.length, aspect)
  const size = Math.ceil((Math.max(width, width / aspect) * room.ratio) / SIZE_STEP) * SIZE_STEP
  const style = JSON.stringify(cameras.map((camera) => ({ ...camera, look: lookOf(display, camera.column), size })))
  const isMeasured = size > 0 || cameras.length === 0

  useEffect(() => {
    if (!isMeasured) return
    const styled = JSON.parse(style) as Styled[]
    return player.mount({ rows, load: (row, signal) => drawFrame(call, styled, row, signal) })
  }, [player, call, rows, style, isMeasured])

  return (
    cameras.length > 0 && (
      <div ref={setElement} className={styles.cameras}>
        <div style={{ gap: GAP, '--width': `${width}px`, '--aspect': aspect } as CSSProperties}>
          {cameras.map(({ column }) => (
            <Screen key={column} player={player} rows={rows} column={column} width={width * room.ratio} />
          ))}
        </div>
      </div>
    )
  )
}

interface ScreenProps {
  player: RowPlayer
  rows: Uint32Array
  column: string
  width: number
}

function Screen({ player, rows, column, width }: ScreenProps): ReactNode {
  const shown = useStore(player, (state) => state.shown)
  const isStale = useStore(player, ({ shown, place }) => shown?.row !== rows[place])
  const drawn = shown?.frame.get(column)
  return (
    <figure className={styles.camera} data-stale={isStale}>
      {drawn &&
        ('rgba' in drawn ? (
          <Pixels picture={drawn} role="img" aria-label={`Camera ${column}`} data-enlarged={drawn.width * 2 <= width} />
        ) : (
          <p>{drawn.error ?? `Row ${formatCount(shown!.row)} is ${drawn.text}`}</p>
        ))}
      <figcaption className={stage.label}>{column}</figcaption>
    </figure>
  )
}
