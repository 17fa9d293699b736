import type { ReactNode } from 'react'
import { formatNames } from '../../core/text/format.ts'
import { useDisplay, useEdits } from '../../state/hooks/dataset.ts'
import { Notice } from '../common/Notice.tsx'

/** Where what is on the screen suggests another file than the one that will be written. */
export function Reminders({ columns }: { columns: string[] }): ReactNode {
  const isPreviewed = useEdits(({ preview }) => preview?.of === 'fix')
  const looks = useDisplay((state) => state.looks)
  const withRoles = columns.filter((name) => looks.get(name)?.roles)
  const asBgr = columns.filter((name) => looks.get(name)?.mode?.startsWith('bgr'))

  const reminders = [
    isPreviewed && 'The fix on screen is only a preview. Apply it first, or it will not be exported.',
    withRoles.length > 0 &&
      `Roles change only the drawing of ${formatNames(withRoles)}. To move dimensions in the file, use Reorder.`,
    asBgr.length > 0 &&
      `BGR changes only the drawing of ${formatNames(asBgr)}. To swap the channels in the file, make that part of the recipe.`,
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
