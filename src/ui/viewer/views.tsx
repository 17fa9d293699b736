import { ChartLine, Columns2, Film, Flame, Grid2x2, Hash, Image, Images, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Arrangement, Scene } from '../../core/render/scene.ts'
import type { DatasetInfo } from '../../dataset/dataset.ts'
import { TIME_VIEW } from '../../state/dataset/timeline.ts'
import { CompareView } from './CompareView.tsx'
import type { Subject } from './layer.ts'
import { NumbersView } from './NumbersView.tsx'
import { PictureView } from './PictureView.tsx'
import { PlotView } from './PlotView.tsx'

export interface ViewKind {
  id: string
  label: string
  Icon: LucideIcon
  /** `scene` is the row as a picture; null where the row holds no tensor. */
  accepts(scene: Scene | null, info: DatasetInfo): boolean
  arrangement: Arrangement
  /** Null for the gallery and the Time view, which show many rows. */
  Component: ((subject: Subject) => ReactNode) | null
}

const hasRank =
  (rank: number) =>
  (scene: Scene | null): boolean =>
    !scene || scene.shape.length >= rank

export const VIEWS: ViewKind[] = [
  {
    id: 'picture',
    label: 'Picture',
    Icon: Image,
    accepts: hasRank(2),
    arrangement: 'picture',
    Component: PictureView,
  },
  {
    id: 'channels',
    label: 'Channels',
    Icon: Grid2x2,
    accepts: (scene) => !scene || [scene.colour, ...scene.sliders].some((dim) => scene.shape[dim] > 1),
    arrangement: 'channels',
    Component: PictureView,
  },
  {
    id: 'heat',
    label: 'Heat map',
    Icon: Flame,
    accepts: hasRank(1),
    arrangement: 'plane',
    Component: PictureView,
  },
  {
    id: 'plot',
    label: 'Plot',
    Icon: ChartLine,
    accepts: hasRank(1),
    arrangement: 'line',
    Component: PlotView,
  },
  {
    id: 'numbers',
    label: 'Numbers',
    Icon: Hash,
    accepts: hasRank(0),
    arrangement: 'table',
    Component: NumbersView,
  },
  {
    id: 'compare',
    label: 'Compare',
    Icon: Columns2,
    accepts: (scene, { columns, listedShapes }) => columns.length + listedShapes.length > 1 && hasRank(2)(scene),
    arrangement: 'picture',
    Component: CompareView,
  },
  {
    id: 'gallery',
    label: 'Gallery',
    Icon: Images,
    accepts: (_, { rows }) => rows > 0,
    arrangement: 'picture',
    Component: null,
  },
  {
    id: TIME_VIEW,
    label: 'Time',
    Icon: Film,
    accepts: (_, { rows }) => rows > 1,
    arrangement: 'picture',
    Component: null,
  },
]

/** A plane this much longer than it is wide would be a hairline as a picture. */
const SLIVER = 48

/** The chosen view if it accepts the row, else the one that suits its shape. */
export function viewFor(chosen: string | null, scene: Scene | null, info: DatasetInfo): ViewKind {
  const isSliver =
    scene?.channels.length === 0 && Math.max(scene.width / scene.height, scene.height / scene.width) > SLIVER
  const suited = scene?.isWaves ? 'plot' : isSliver && scene.shape.length > 1 ? 'heat' : 'picture'
  const order = [chosen, suited, 'plot', 'numbers']
  return order.map((id) => VIEWS.find((view) => view.id === id)).find((view) => view?.accepts(scene, info))!
}
