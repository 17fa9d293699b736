import { create } from 'zustand'
import type { TableField } from '../jobs/table/fields.ts'
import { addressPart } from './address.ts'
import { onDatasetChange, useDataset } from './dataset.ts'

/** The field that captions the gallery; "" for none, and null until the user chooses. */
export const useCaption = create<{ chosen: string | null }>(() => ({ chosen: null }))

export function likeliestCaption(fields: TableField[]): string {
  const plain = fields.filter(({ comparable }) => comparable)
  const named = plain.find(({ name }) => /(^|[._])(labels?|class|category|caption|target|y)$/i.test(name))
  return (named ?? plain.find(({ type }) => type.includes('string')) ?? plain[0])?.name ?? ''
}

onDatasetChange(() => useCaption.setState({ chosen: null }))

addressPart({
  subscribe: useCaption.subscribe,
  write(params) {
    const { chosen } = useCaption.getState()
    if (chosen !== null) params.set('caption', chosen)
  },
  read(params) {
    const chosen = params.get('caption')
    if (chosen === '' || useDataset.getState().fields.some(({ name }) => name === chosen))
      useCaption.setState({ chosen })
  },
})
