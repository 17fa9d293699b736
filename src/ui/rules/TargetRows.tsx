import { type ReactNode, useState } from 'react'
import { useStore } from 'zustand'
import { countRows, hasRow } from '../../core/recipe/ranges.ts'
import type { Selector } from '../../core/recipe/recipe.ts'
import { permuted } from '../../core/tensor/permutation.ts'
import { elementCount, sameItems } from '../../core/tensor/tensor.ts'
import { formatCount, formatShape, plural } from '../../core/text/format.ts'
import { familyOf } from '../../state/app/source.ts'
import { filesText, ownFiles, rowsText } from '../../state/dataset/selectors.ts'
import { useDataset, useSelection, useTarget } from '../../state/hooks/dataset.ts'
import { usePicked } from '../../state/hooks/rules.ts'
import { Field } from '../common/Field.tsx'
import { Notice } from '../common/Notice.tsx'
import { Select } from '../common/Select.tsx'
import { LeaveOutButton } from '../repair/LeaveOutButton.tsx'
import styles from './rules.module.css'

/** The rows of the rule that is being edited; nothing while edits are for all. */
export function TargetRows(): ReactNode {
  const rows = useTarget((state) => state.rows)
  return rows && <ChosenRows rows={rows} />
}

function ChosenRows({ rows }: { rows: Selector }): ReactNode {
  const { source, target } = useDataset()
  const [refusal, setRefusal] = useState<{ rows: Selector; text: string | null } | null>(null)
  const picked = usePicked(rows)
  const error = (refusal?.rows === rows && refusal.text) || picked?.error
  return (
    <div className={styles.chosen} role="group" aria-label="Chosen rows">
      <div className="row">
        <Field
          label="Rows, by number or by a test"
          placeholder={rows.at ? 'Click rows, or type 7,33 or site=B' : 'All, or type 7,33 or site=B'}
          title="Numbers and ranges, as 7,33,90:151, or tests, as site=B; step>=100"
          value={rowsText(rows)}
          onCommit={(text) => void target.typeRows(text).then((text) => setRefusal({ rows, text }))}
          onRestore={() => setRefusal(null)}
        />
        <Files rows={rows} />
      </div>
      {error && <Notice tone="error">{error}</Notice>}
      <div className={styles.reach}>
        <Reach rows={rows} />
        <LeaveOutButton dataset={source.member.name} rows={picked?.ranges ?? []} isBrief />
      </div>
      <Misfit rows={rows} />
    </div>
  )
}

/** A test can hold in every split. Numbers cannot. */
function Files({ rows }: { rows: Selector }): ReactNode {
  const { source, target } = useDataset()
  const { in: _, ...anywhere } = rows
  const own = { ...anywhere, ...ownFiles(source) }
  if (!rows.in && familyOf(source).length < 2) return null
  const all = familyOf(source).length > 1 ? 'every split' : 'every file'
  const choices = new Map(
    [rows, own, ...(rows.at ? [] : [anywhere])].map((each) => [filesText(source, each) ?? '', each]),
  )
  return (
    <Select
      label="Files that the rows are in"
      options={[...choices.keys()].sort().map((files) => [files, `in ${files || all}`] as const)}
      value={filesText(source, rows)}
      onChange={(files) => target.moveTo(choices.get(files)!)}
    />
  )
}

function Reach({ rows }: { rows: Selector }): ReactNode {
  const { info, source, target } = useDataset()
  const row = useSelection((state) => state.loaded?.row ?? state.row)
  const ranges = usePicked(rows)?.ranges
  if (!ranges) return <p>Finding the rows…</p>
  const count = countRows(ranges)
  const here = familyOf(source).length > 1 ? ' in this split' : ''
  if (count === 0)
    return (
      <p role="status">
        {rows.at?.length === 0 ? 'Click tiles or rows to choose them.' : `There is no such row${here}.`}
      </p>
    )
  const share = `${formatCount(count)} of ${plural(info.rows, 'row')}${here}`
  if (hasRow(ranges, row))
    return <p role="status">Edits are for {count === 1 && rows.at ? `row ${formatCount(row)} alone` : share}.</p>
  return (
    <>
      <p role="status">
        Edits are for {share}, <b>not the one on show</b>.
      </p>
      <button onClick={() => void target.showOne()}>Show one</button>
    </>
  )
}

/** A column has one dtype, and often one shape. An export would refuse rows of another. */
function Misfit({ rows }: { rows: Selector }): ReactNode {
  const { info, editor } = useDataset()
  const { draft } = useStore(editor)
  const ranges = usePicked(rows)?.ranges
  const column = useSelection((state) => state.column)
  const hasOneShape = Boolean(info.columns.find(({ name }) => name === column)?.shape)
  if (!draft?.plan || !ranges || countRows(ranges) === info.rows) return null
  const { dtype, shape, permutation } = draft.form.layout
  const after = draft.plan.logical.shape
  // A flat row stays flat.
  const keepsShape = sameItems(permuted(shape, permutation), shape.length === 1 ? [elementCount(after)] : after)
  if (draft.plan.output.dtype !== dtype)
    return (
      <Notice tone="warning">
        These rows become {draft.plan.output.dtype}. If the others are {dtype}, cast them to that under Crop and type.
      </Notice>
    )
  return (
    hasOneShape &&
    !keepsShape && (
      <Notice tone="warning">
        These rows become {formatShape(after)}. If the others are not, export the column with a variable shape.
      </Notice>
    )
  )
}
