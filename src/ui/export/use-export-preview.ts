import { useEffect, useState } from 'react'
import { isAbort, messageOf } from '../../core/errors.ts'
import type { Progress } from '../../formats/context.ts'
import type { ColumnEdit, ExportRequest } from '../../jobs/export/request.ts'
import { type ExportOptions, requestOf } from '../../state/dataset/export-options.ts'
import { useDataset } from '../../state/hooks/dataset.ts'
import type { ExportPreview } from '../../worker/exporting.ts'

interface Previewed {
  /** The last that worked, so that the dialog does not jump while the next is made. */
  result: { request: ExportRequest; preview: ExportPreview } | null
  error: string | null
  pending: boolean
  progress: Progress | null
}

export function useExportPreview(options: ExportOptions, edits: ColumnEdit[], selected: string | null): Previewed {
  const { call, rowOrder } = useDataset()
  const [state, setState] = useState<Omit<Previewed, 'pending'> & { of: unknown[] }>({
    result: null,
    error: null,
    progress: null,
    of: [],
  })

  useEffect(() => {
    const controller = new AbortController()
    const of = [options, edits, selected]
    const update = (change: Partial<typeof state>): void => setState((last) => ({ ...last, progress: null, ...change }))
    const ask = async (): Promise<void> => {
      const request = requestOf(
        options,
        edits,
        selected,
        options.rows === 'filtered' ? await rowOrder.filteredRows() : null,
      )
      const preview = await call(
        'previewExport',
        { request },
        {
          signal: controller.signal,
          onProgress: (progress) => update({ progress }),
        },
      )
      update({ result: { request, preview }, error: null, of })
    }
    ask().catch((error: unknown) => isAbort(error) || update({ error: messageOf(error), of }))
    return () => controller.abort()
  }, [call, rowOrder, options, edits, selected])

  return { ...state, pending: [options, edits, selected].some((input, index) => input !== state.of[index]) }
}
