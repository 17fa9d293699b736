import { lazy, type ReactNode, Suspense, useEffect } from 'react'
import { sceneOf } from '../../core/render/scene.ts'
import { elementCount } from '../../core/tensor/tensor.ts'
import { formatCount, formatShape } from '../../core/text/format.ts'
import type { Shown } from '../../state/dataset/shown.ts'
import { TIME_VIEW } from '../../state/dataset/timeline.ts'
import { useDataset, useDisplay, useInfo, useLook, useSelection, useShown } from '../../state/hooks/dataset.ts'
import { useStatistics } from '../../state/hooks/use-statistics.ts'
import { Notice } from '../common/Notice.tsx'
import { ReadFailure } from '../common/ReadFailure.tsx'
import { Gallery } from '../rows/Gallery.tsx'
import { UnlessMedia } from '../timeline/UnlessMedia.tsx'
import { EmptyStage } from './Stage.tsx'
import { SummaryLine } from './SummaryLine.tsx'
import { Toolbar } from './Toolbar.tsx'
import styles from './Viewer.module.css'
import { viewFor } from './views.tsx'

const TimeView = lazy(async () => ({ default: (await import('../timeline/TimeView.tsx')).TimeView }))

export function Viewer(): ReactNode {
  const { info, display, selection } = useDataset()
  const { shown, error } = useShown()
  const loaded = useSelection((state) => state.loaded)
  const look = useLook(shown?.column)
  const { statistics, current } = useStatistics(shown, look)
  const scene = shown && sceneOf(shown.plan, look, 'picture')
  const view = viewFor(
    useDisplay((state) => state.view),
    scene,
    info,
  )
  const { Component, arrangement } = view

  const drawable = shown !== null && elementCount(shown.plan.logical.shape) > 0
  const settled = !Component || (!drawable && (loaded !== null || info.rows === 0))
  useEffect(() => {
    if (settled) selection.nothingToDraw()
  }, [selection, settled])
  const isStale = drawable && (shown.row !== loaded?.row || shown.column !== loaded.column)

  return (
    <section className={styles.viewer} aria-label="Viewer">
      <Toolbar view={view} scene={scene} shown={drawable && !isStale ? shown : null} look={look} />
      <div className={styles.view} data-stale={isStale && Component !== null}>
        {view.id === TIME_VIEW ? (
          <Suspense>
            <TimeView />
          </Suspense>
        ) : !Component ? (
          <Gallery onOpen={() => display.setView(null)} />
        ) : drawable ? (
          <UnlessMedia shown={shown} draws={arrangement !== 'table'}>
            <Component
              key={view.id}
              shown={shown}
              look={look}
              arrangement={arrangement}
              statistics={current ? statistics : null}
            />
          </UnlessMedia>
        ) : (
          <EmptyStage>
            <WhyEmpty shown={shown} error={error} />
          </EmptyStage>
        )}
        {isStale && Component && loaded && (
          <div className={styles.stale}>
            <Notice tone="error">
              <b>
                This is still row {formatCount(shown.row)}
                {shown.column !== loaded.column && ` of ${shown.column}`}.
              </b>{' '}
              The layout does not fit row {formatCount(loaded.row)}. {error}
            </Notice>
          </div>
        )}
      </div>
      {Component && drawable && <SummaryLine shown={shown} summary={statistics?.summary} current={current} />}
    </section>
  )
}

function WhyEmpty({ shown, error }: { shown: Shown | null; error: string | null }): ReactNode {
  const { rows } = useInfo()
  const loaded = useSelection((state) => state.loaded)
  if (!loaded) return rows === 0 ? <h2>There are no rows</h2> : <p>Reading…</p>
  const row = `Row ${formatCount(loaded.row)}`
  if (loaded.error) return <ReadFailure>{loaded.error}</ReadFailure>
  if (error) return <Notice tone="error">{`The layout does not fit ${row.toLowerCase()}. ${error}`}</Notice>
  return (
    <>
      <h2>{`${row} is ${shown ? 'empty' : 'null'}`}</h2>
      <p>
        {shown
          ? `Its shape is ${formatShape(shown.plan.logical.shape, shown.plan.logicalNames)}.`
          : `It has no tensor in ${loaded.column}.`}
      </p>
    </>
  )
}
