import { isWebAddress } from '../../formats/sources/address.ts'
import type { Location } from '../../formats/sources/source.ts'

/** What a page opened, as `convert` is given it when run in the folder that the files were picked in. */
export interface ExportSource {
  input: string
  /** The input is a folder, of which only these files were picked. */
  files?: string[]
  /** Named as `convert` names them: from the input folder, and without hidden files. */
  locations: Location[]
}

const isHidden = (name: string): boolean => /(^|\/)\./.test(name)

export function sourceOf(picked: Location[]): ExportSource {
  const [first] = picked
  const top = first.name.slice(0, first.name.indexOf('/') + 1)
  if (top && picked.every(({ name }) => name.startsWith(top))) {
    const locations = picked.map((location): Location => ({ ...location, name: location.name.slice(top.length) }))
    return { input: top.slice(0, -1), locations: locations.filter(({ name }) => !isHidden(name)) }
  }
  if (picked.length === 1)
    return { input: first.kind === 'url' && isWebAddress(first.url) ? first.url : first.name, locations: picked }
  // A pattern could match files that the page was never shown.
  const locations = picked.filter(({ name }) => !isHidden(name))
  return { input: '.', files: locations.map(({ name }) => name), locations }
}
