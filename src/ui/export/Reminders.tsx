import type { ReactNode } from 'react'
import type { ExportRequest } from '../../jobs/export/request.ts'
import { useEdits, useIsApplied, useLook, useReport } from '../../state/hooks/dataset.ts'
import { Notice } from '../common/Notice.tsx'

/** Where what is on the screen suggests another file than the one that will be written. */
export function Reminders({ column, request }: { column: string; request?: ExportRequest }): ReactNode {
  const isPreviewed = useEdits(({ preview }) => preview?.of === 'fix' && preview.column === column)
  const { roles, mode } = useLook(column)
  const oddRecipe = useReport(column)?.findings.find(({ kind }) => kind === 'odd-rows')?.example?.recipe
  const suitsOddRows = useIsApplied(column, oddRecipe ?? {}) && oddRecipe?.as

  const reminders = [
    isPreviewed && 'The fix on screen is only a preview. Apply it first, or it will not be exported.',
    roles && `The roles of ${column} change only how it is drawn. To move its dimensions in the file, use Reorder.`,
    mode?.startsWith('bgr') &&
      `BGR changes only how ${column} is drawn. To swap its channels in the file, take 2,1,0 from them under Crop and type.`,
    suitsOddRows &&
      !request?.rows &&
      `This layout suits only the odd rows of ${column}, and will scramble the rest. Show those rows from the finding, and export the filtered rows.`,
  ]
  return reminders.map(
    (text, index) =>
      text && (
        <Notice key={index} tone="warning">
          {text}
        </Notice>
      ),
  )
}
