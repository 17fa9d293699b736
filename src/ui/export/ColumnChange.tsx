import { ArrowRight } from 'lucide-react'
import type { ReactNode } from 'react'
import { movesDims, permuted } from '../../core/tensor/permutation.ts'
import { isEmptyRecipe, recipeToFlags } from '../../core/recipe/flags.ts'
import { formatShape, plural } from '../../core/text/format.ts'
import type { ColumnInfo } from '../../formats/encodings/column.ts'
import type { OutputLayout } from '../../formats/outputs/output.ts'
import { OUTPUT_TYPES } from '../../formats/outputs/types.ts'
import { holdsPlainArrays, TARGETS } from '../../formats/writers/targets.ts'
import type { ColumnPlan } from '../../jobs/export/column-plan.ts'
import { setType } from '../../state/dataset/export-options.ts'
import { useDataset, useExportOptions } from '../../state/hooks/dataset.ts'
import { encodingLabel } from '../columns/encoding-label.ts'
import { Select } from '../common/Select.tsx'
import styles from './Export.module.css'

function LayoutLines({ layout: { dtype, shape, dimNames, permutation } }: { layout: OutputLayout }): ReactNode {
  return (
    <>
      <p className="mono">{`${dtype} ${formatShape(shape, dimNames)}`}</p>
      {movesDims(permutation) && (
        <p className="mono muted">{`read as ${formatShape(permuted(shape, permutation), dimNames && permuted(dimNames, permutation))}`}</p>
      )}
    </>
  )
}

interface ColumnChangeProps {
  column: ColumnInfo
  plan?: ColumnPlan
  unknown: boolean
}

/** One column before and after. Without a plan, it is copied as it is, unless the outcome is still `unknown`. */
export function ColumnChange({ column, plan, unknown }: ColumnChangeProps): ReactNode {
  const { exportOptions, info } = useDataset()
  const type = useExportOptions(({ types }) => types.get(column.name))
  const isPlain = useExportOptions(({ target }) => holdsPlainArrays(target))
  const isStacked = useExportOptions(({ target }) => TARGETS[target].bareArray) || info.rows > 1
  const shape = column.shape ?? column.uniformShape
  const before = plan?.before ?? (shape && { ...column, shape })
  const effect = !plan ? 'unchanged' : plan.moves ? 'moves' : 'metadata'
  // These may leave the shape as it was.
  const selections = recipeToFlags({ take: plan?.recipe.take, flip: plan?.recipe.flip }).join(' ')
  const automatic = type || unknown ? 'Automatic' : plan ? `${OUTPUT_TYPES[plan.type]} (automatic)` : 'As it is'

  return (
    <section className={styles.column} aria-label={column.name}>
      <div className={styles.columnHead}>
        <h3>{column.name}</h3>
        {!unknown && (
          <span className={styles.effect} data-effect={effect}>
            {{ unchanged: 'Copied unchanged', moves: 'Bytes move', metadata: 'Only the metadata changes' }[effect]}
          </span>
        )}
      </div>
      <div className={styles.change}>
        <div>
          <h4>Before</h4>
          {before ? <LayoutLines layout={before} /> : <p className="mono">{column.dtype}, shape by row</p>}
          <p className={styles.stored}>{encodingLabel(column.encoding)}</p>
        </div>
        <ArrowRight />
        <div>
          <h4>After</h4>
          {plan && !unknown ? (
            <>
              <LayoutLines layout={plan.layout} />
              {plan.rules.length > 0 && (
                <p className="muted">
                  {plural(plan.rules.length, 'rule')}
                  {plan.changedRows > 0 && isEmptyRecipe(plan.recipe) && `, for ${plural(plan.changedRows, 'row')}`}
                </p>
              )}
              {selections && <p className="mono muted">{selections}</p>}
            </>
          ) : (
            <p className="muted">{unknown ? '–' : 'The same'}</p>
          )}
          {isPlain ? (
            <p className={styles.stored}>{isStacked ? 'Rows stacked in one array' : 'One array'}</p>
          ) : (
            <Select
              label={`Store ${column.name} as`}
              options={{ '': automatic, ...OUTPUT_TYPES }}
              value={type ?? ''}
              onChange={(chosen) => setType(exportOptions, column.name, chosen || undefined)}
            />
          )}
        </div>
      </div>
    </section>
  )
}
