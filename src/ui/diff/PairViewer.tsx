import { bisectLeft } from 'd3-array'
import { Columns2, Diff, Images, type LucideIcon, SquareSplitHorizontal, Zap } from 'lucide-react'
import type { ReactNode } from 'react'
import { type ColumnDiff, partnerIn, shownRecipe } from '../../core/diff/result.ts'
import { formatFigure } from '../../core/stats/statistics.ts'
import { formatCount, formatShape } from '../../core/text/format.ts'
import type { DiffResult } from '../../state/dataset/diff.ts'
import { DIFF_MODES, type DiffMode } from '../../state/dataset/diff-view.ts'
import { useDataset, useDiff, useLook, useSelection } from '../../state/hooks/dataset.ts'
import { useNewest } from '../../state/hooks/use-newest.ts'
import type { PartOfPair } from '../../worker/calls/diff.ts'
import { Checkbox } from '../common/Checkbox.tsx'
import { ReadFailure } from '../common/ReadFailure.tsx'
import { Gallery } from '../rows/Gallery.tsx'
import { EmptyStage } from '../viewer/Stage.tsx'
import { ViewButton } from '../viewer/ViewButton.tsx'
import viewer from '../viewer/Viewer.module.css'
import { InComparison, pairOf } from './pair.tsx'
import { PairStages } from './PairStages.tsx'

const MODES: Record<DiffMode, { label: string; Icon: LucideIcon }> = {
  beside: { label: 'Side by side', Icon: Columns2 },
  wipe: { label: 'Wipe', Icon: SquareSplitHorizontal },
  blink: { label: 'Blink', Icon: Zap },
  difference: { label: 'Difference', Icon: Diff },
  gallery: { label: 'Gallery', Icon: Images },
}

export function PairViewer({ result }: { result: DiffResult }): ReactNode {
  const { diff, info } = useDataset()
  const { mode, isFixed } = useDiff()
  const selected = useSelection((state) => state.column)
  const column = result.columns.find(({ name, verdict }) => name === selected && verdict !== 'only-b')
  if (!column || info.rows === 0) return <EmptyStage>There is no tensor to show.</EmptyStage>

  return (
    <section className={viewer.viewer} aria-label="Pair">
      <div className={viewer.toolbar}>
        <div className={viewer.views} role="group" aria-label="View">
          {DIFF_MODES.map((each, index) => (
            <ViewButton
              key={each}
              view={MODES[each]}
              digit={index + 1}
              isShown={each === mode}
              onChoose={() => diff.change({ mode: each })}
            />
          ))}
        </div>
        {shownRecipe(column) && mode !== 'gallery' && (
          <Checkbox className="row clip" checked={isFixed} onChange={() => diff.change({ isFixed: !isFixed })}>
            A after the recipe
          </Checkbox>
        )}
      </div>
      <div className={viewer.view}>
        {mode === 'gallery' ? (
          <Gallery onOpen={() => diff.change({ mode: 'beside' })} />
        ) : (
          <InComparison id={result.id}>
            <SelectedPair
              key={column.name}
              result={result}
              column={column}
              mode={mode}
              isFixed={isFixed && shownRecipe(column) !== null}
            />
          </InComparison>
        )}
      </div>
    </section>
  )
}

interface PairProps {
  result: DiffResult
  column: ColumnDiff
  mode: Exclude<DiffMode, 'gallery'>
  isFixed: boolean
}

function SelectedPair({ result, column, mode, isFixed }: PairProps): ReactNode {
  const dataset = useDataset()
  const row = useSelection((state) => state.row)
  const look = useLook(column.name)
  const { done, error } = useNewest('describePair', { request: { column: column.name, row, isFixed } })
  if (!done) return <EmptyStage>{error ? <ReadFailure>{error}</ReadFailure> : 'Reading…'}</EmptyStage>
  const pair = pairOf({ ...done.request, parts: done.answer }, column, look, dataset)
  const shown = done.request.row
  const partner = partnerIn(result, shown)
  return (
    <>
      <PairStages pair={pair} mode={mode} nameOfA={done.request.isFixed ? 'A after the recipe' : 'A'} />
      <div className={viewer.summary}>
        <p className="clip">
          <b>A</b>
          {factsOf(done.answer.a, shown)} <b>B</b>
          {factsOf(done.answer.b, partner)}
          {pair.range &&
            mode !== 'difference' &&
            ` · both drawn from ${pair.range.map((end) => formatFigure(end)).join(' to ')}`}
        </p>
        {partner !== null && column.verdict !== 'only-a' && <span>{rowVerdict(column, shown)}</span>}
      </div>
    </>
  )
}

function factsOf({ layout }: PartOfPair, row: number | null): string {
  const form = layout && `${layout.dtype} ${formatShape(layout.shape, layout.dimNames)}`
  return [row === null ? 'no row' : `row ${formatCount(row)}`, form].filter(Boolean).join(', ')
}

function rowVerdict({ rows, errors, moved, fix }: ColumnDiff, row: number): string {
  const at = bisectLeft(rows, row)
  if (rows[at] !== row) return fix ? 'The recipe explains this row' : 'This row agrees'
  if (moved.includes(row)) return 'B has this row at another place'
  return errors[at] > 0 && errors[at] < Infinity
    ? `This row differs by up to ${formatFigure(errors[at])}`
    : 'This row differs'
}
