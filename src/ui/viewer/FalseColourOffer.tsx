import type { ReactNode } from 'react'
import { depthsOf } from '../../core/render/scene.ts'
import { dimKind } from '../../core/tensor/dim-names.ts'
import { useDataset } from '../../state/hooks/dataset.ts'
import { dimLabel, type Layer } from './layer.ts'

/** Sentinel-2's 13 bands have red, green and blue here. */
const SENTINEL = { count: 13, bands: [3, 2, 1] }

/** Planes without a name may be bands as well as slices. */
export function FalseColourOffer({ layer: { shown, scene } }: { layer: Layer }): ReactNode {
  const { setRole, setLook } = useDataset().display
  const [dim] = depthsOf(scene)
  const count = scene.shape[dim]
  const isNamed = dimKind(shown.plan.logicalNames?.[dim] ?? '')
  if (scene.colour >= 0 || scene.tiled.length > 0 || !(count >= 3) || isNamed) return null
  const show = (): void => {
    const bands = count === SENTINEL.count ? SENTINEL.bands : [count - 1, Math.floor(count / 2), 0]
    setRole(shown, dim, 'colour')
    setLook(shown.column, { mode: 'false', alone: false, bands })
  }
  return (
    <button title={`Show three planes of ${dimLabel(shown, dim)} as red, green and blue`} onClick={show}>
      False colour
    </button>
  )
}
