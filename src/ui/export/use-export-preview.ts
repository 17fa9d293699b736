import { useEffect, useState } from 'react'
import { isAbort, messageOf } from '../../core/errors.ts'
import type { Progress } from '../../formats/context.ts'
import type { ExportPreview } from '../../jobs/export/preview.ts'
import { orderOf } from '../../state/dataset/export-order.ts'
import { useDataset, useEdits, useExportOptions, useSelection } from '../../state/hooks/dataset.ts'

interface Previewed {
  /** The last that worked, so that the dialog does not jump while the next is made. */
  preview: ExportPreview | null
  error: string | null
  pending: boolean
  progress: Progress | null
}

export function useExportPreview(): Previewed {
  const dataset = useDataset()
  const options = useExportOptions()
  const edited = useEdits()
  const column = useSelection((state) => state.column)
  const [state, setState] = useState<Omit<Previewed, 'pending'> & { of: unknown[] }>({
    preview: null,
    error: null,
    progress: null,
    of: [],
  })

  useEffect(() => {
    const controller = new AbortController()
    const { signal } = controller
    const of = [options, edited, column]
    const update = (change: Partial<typeof state>): void => setState((last) => ({ ...last, progress: null, ...change }))
    const ask = async (): Promise<void> => {
      const filtered = options.rows === 'filtered' ? await dataset.rowOrder.filteredRows() : null
      const order = orderOf(dataset, options, { edited, column, filtered })
      const preview = await dataset.call(
        'previewExport',
        { order },
        { signal, onProgress: (progress) => update({ progress }) },
      )
      update({ preview, error: null, of })
    }
    ask().catch((error: unknown) => isAbort(error) || signal.aborted || update({ error: messageOf(error), of }))
    return () => controller.abort()
  }, [dataset, options, edited, column])

  return { ...state, pending: [options, edited, column].some((input, index) => input !== state.of[index]) }
}
