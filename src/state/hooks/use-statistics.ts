import { useEffect, useState } from 'react'
import type { Look } from '../../core/render/look.ts'
import { sceneOf } from '../../core/render/scene.ts'
import type { CallAnswer } from '../../worker/calls/index.ts'
import { useSelection } from './dataset.ts'
import { rowRequest, type Shown } from '../dataset/shown.ts'
import { useCall } from './use-call.ts'

export type Statistics = CallAnswer<'rowStatistics'>

/** Statistics wait for a pause, so that scrubbing and stepping through rows never queue behind them. */
const PAUSE_MS = 120

/** Until `current`, the statistics are those of what was shown before. */
export function useStatistics(shown: Shown | null, look: Look): { statistics: Statistics | null; current: boolean } {
  const drawn = useSelection((state) => state.drawn)
  const scene = shown && drawn ? sceneOf(shown.plan, look, 'picture') : null
  const wanted = JSON.stringify(
    scene && { ...rowRequest(shown!), noData: look.noData, colour: scene.colour, channels: scene.channels.slice(0, 3) },
  )
  const [settled, setSettled] = useState('null')
  useEffect(() => {
    const timer = setTimeout(() => setSettled(wanted), PAUSE_MS)
    return () => clearTimeout(timer)
  }, [wanted])

  const { answer, pending, error } = useCall('rowStatistics', settled === wanted ? JSON.parse(wanted) : null)
  return { statistics: answer, current: scene !== null && settled === wanted && !pending && error === null }
}
