import { type ReactNode, useState } from 'react'
import { rangesOfRows } from '../../core/recipe/ranges.ts'
import type { Selector } from '../../core/recipe/recipe.ts'
import { literalPattern } from '../../core/recipe/rules.ts'
import { plural } from '../../core/text/format.ts'
import { EPISODE_FIELD } from '../../jobs/export/episode-field.ts'
import { isFiltered } from '../../jobs/table/query.ts'
import { familyOf } from '../../state/app/source.ts'
import { reportIn } from '../../state/dataset/findings.ts'
import { numbered, ownFiles, testsOf } from '../../state/dataset/selectors.ts'
import { useDataset, useRowOrder, useScan, useSelection, useTarget } from '../../state/hooks/dataset.ts'
import { Select } from '../common/Select.tsx'
import styles from './rules.module.css'

/** Rows that can be chosen by name, where the data set has such. */
function useNamedRows(): { key: string; label: string; rows: () => Promise<Selector | null> }[] {
  const { source, info, fields, selection, rowOrder, call } = useDataset()
  const query = useRowOrder((state) => state.query)
  const listed = useRowOrder((state) => state.order?.length ?? 0)
  const column = useSelection((state) => state.column)
  const findings = useScan((state) => reportIn(state, source.member.name, column)?.findings) ?? []
  const episode = fields.find(({ name }) => name === EPISODE_FIELD)
  const own = ownFiles(source)
  const shownRow = (): number => selection.getState().row
  return [
    isFiltered(query) && {
      key: 'filter',
      label: `the ${plural(listed, 'filtered row')}`,
      async rows() {
        const where = testsOf(query, fields)
        return where ? { where, ...own } : numbered(source, rangesOfRows((await rowOrder.filteredRows()) ?? []))
      },
    },
    ...findings.map(
      ({ title, rows }) =>
        rows && {
          key: `finding ${title}`,
          label: `${plural(rows.length, 'row')}: ${title}`,
          rows: async () => numbered(source, rangesOfRows(rows)),
        },
    ),
    episode && {
      key: 'episode',
      label: 'this episode',
      async rows(): Promise<Selector> {
        const [{ text }] = await call('cellTexts', { cells: [{ field: episode, row: shownRow() }] })
        return { where: [{ field: EPISODE_FIELD, operator: '=', text }], ...own }
      },
    },
    info.files > 1 && {
      key: 'file',
      label: 'this file',
      rows: async () => ({ in: [literalPattern(await call('fileOfRow', { row: shownRow() }))] }),
    },
    familyOf(source).length > 1 && { key: 'split', label: 'this split', rows: async () => own },
  ].filter((choice) => !!choice)
}

/** Says, and chooses, which rows the editor's next edit is for. */
export function TargetSelect(): ReactNode {
  const { source, info, selection, target, runTask } = useDataset()
  const { rows, follows } = useTarget()
  const named = useNamedRows()
  const [chosen, setChosen] = useState<{ key: string; rows: Selector } | null>(null)
  const splits = familyOf(source).length
  if (info.rows < 2 && splits < 2) return null

  async function choose(key: string): Promise<void> {
    const { row } = selection.getState()
    if (key === 'all') return target.aimAt(null)
    if (key === 'row') return target.aimAtShownRow()
    if (key === 'clicks') return target.followClicks()
    if (key === 'these') {
      setChosen(null)
      return target.aimAt(rows ?? numbered(source, [row, row + 1]))
    }
    const found = await runTask('Finding the rows', named.find((choice) => choice.key === key)!.rows)
    if (!found) return
    setChosen({ key, rows: found })
    target.aimAt(found)
  }

  const isNamed = chosen?.rows === rows && named.some(({ key }) => key === chosen.key)
  return (
    <label className={styles.target} data-some={rows !== null || undefined}>
      for
      <Select
        label="Rows that edits are for"
        options={{
          all: splits > 1 ? `all rows, all ${splits} splits` : `all ${plural(info.rows, 'row')}`,
          row: 'this row',
          clicks: 'the rows that I click',
          these: 'these rows…',
          ...Object.fromEntries(named.map(({ key, label }) => [key, label])),
        }}
        value={follows ?? (rows === null ? 'all' : isNamed ? chosen.key : 'these')}
        onChange={(key) => void choose(key)}
      />
    </label>
  )
}
