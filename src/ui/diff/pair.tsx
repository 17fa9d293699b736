// Each part of a pair poses as a data set of its own, so that the viewer's pieces can draw it.
import { type ReactNode, useMemo } from 'react'
import { type ColumnDiff, shownRecipe } from '../../core/diff/result.ts'
import { planRecipe } from '../../core/recipe/plan.ts'
import type { Look } from '../../core/render/look.ts'
import { widened } from '../../core/render/range.ts'
import { sceneOf } from '../../core/render/scene.ts'
import { dimKind } from '../../core/tensor/dim-names.ts'
import { viewName } from '../../jobs/diff/view-name.ts'
import type { PairView, Part } from '../../jobs/diff/views.ts'
import type { DatasetState } from '../../state/dataset/dataset.ts'
import { DatasetContext, useDataset } from '../../state/hooks/dataset.ts'
import type { PartOfPair } from '../../worker/calls/diff.ts'
import { type Layer, layerOf } from '../viewer/layer.ts'
import { viewFor } from '../viewer/views.tsx'

/** Within it, calls go to the comparison, and the look and camera are the comparison's. */
export function InComparison({ id, children }: { id: number; children: ReactNode }): ReactNode {
  const dataset = useDataset()
  const value = useMemo(
    (): DatasetState => ({ ...dataset, call: dataset.diff.callIn(id), display: dataset.diff.display }),
    [dataset, id],
  )
  return <DatasetContext value={value}>{children}</DatasetContext>
}

export interface Pair extends Record<Part, Layer | string> {
  /** For each layer, the name of the view that holds its own values. */
  names: Record<Part, string>
  /** The values that are black and white on both sides, where these do not follow from the dtype. */
  range: [number, number] | null
}

interface Described extends Omit<PairView, 'part'> {
  row: number
  parts: Record<Part, PartOfPair>
}

/** Where the fix turns RGB into BGR, both sides are drawn so that A keeps the colours that it has in the viewer. */
function turnsColours(column: ColumnDiff, isFixed: boolean): boolean {
  return isFixed && (shownRecipe(column)?.flip ?? []).some((dim) => typeof dim === 'string' && dimKind(dim) === 'C')
}

/** One range, or a change of scale would not show. */
function sharedRange(a: PartOfPair, b: PartOfPair): Pair['range'] {
  if (!a.layout || !b.layout || a.layout.dtype !== b.layout.dtype || a.layout.dtype === 'uint8') return null
  const ends = [...a.extremes, ...b.extremes].filter(Number.isFinite)
  return ends.length > 0 ? widened(Math.min(...ends), Math.max(...ends)) : null
}

export function pairOf(
  { row, parts, ...view }: Described,
  diff: ColumnDiff,
  chosen: Look,
  dataset: DatasetState,
): Pair {
  const { a, b, difference } = parts
  const range = sharedRange(a, b)
  const look: Look = range ? { ...chosen, range: 'fixed', fixed: range } : chosen

  const layerFor = (part: Part): Layer | string => {
    const own = parts[part]
    if (!own.layout) return own.why
    const plan = planRecipe(own.layout, {})
    const scene = sceneOf(plan, look, 'picture')
    const arrangement = viewFor(null, scene, dataset.info).id === 'picture' ? 'picture' : 'plane'
    const isColour = arrangement === 'picture' && scene.channels.length > 1
    const shown = { column: view.column, row, rules: [], layout: own.layout, recipe: {}, plan }
    const drawn = (seen: Look, across?: number): Layer => {
      const layer = layerOf({ shown, look: seen, arrangement, statistics: null })
      return { ...layer, request: { ...layer.request, column: viewName({ ...view, part, across }) } }
    }
    if (part !== 'difference' || !difference.layout)
      return drawn(
        isColour && scene.channels.length === 3 && !look.mode && turnsColours(diff, view.isFixed)
          ? { ...look, mode: 'bgr' }
          : look,
      )
    const reach = Math.max(...difference.extremes.map(Math.abs)) || 1
    const centred: Look = { ...look, alone: true, map: 'diverging', range: 'fixed', fixed: [-reach, reach] }
    return drawn(centred, isColour ? scene.colour : undefined)
  }
  const nameOf = (part: Part): string => viewName({ ...view, part })
  const names = { a: nameOf('a'), b: nameOf('b'), difference: nameOf('difference') }
  return { a: layerFor('a'), b: layerFor('b'), difference: layerFor('difference'), names, range }
}
