// An address holds one view of one data set. The rest of a tab's work outlasts a reload here.
import type { OutputType } from '../../formats/outputs/types.ts'
import type { Address } from '../address/address.ts'
import type { ChosenNormalisation } from '../dataset/editor.ts'
import type { ExportOptions } from '../dataset/export-options.ts'
import type { Shell } from './shell.ts'
import { addressOf, familyKeyOf, keyOf, type Source } from './source.ts'

export interface KeptWork {
  key: string
  family: string
  /** As in an address. */
  view: string
  normalisation: ChosenNormalisation
  options: Omit<ExportOptions, 'types'>
  types: [column: string, type: OutputType][]
}

/** One list for each collection, the latest first. The number changes with the shape of `KeptWork`. */
const listKeyOf = ({ link, stamp }: Address): string => `stridescope work 1 ${JSON.stringify(link ?? stamp)}`

const listOf = (shell: Shell, address: Address): KeptWork[] => JSON.parse(shell.kept(listKeyOf(address)) ?? '[]')

export function keepWork(shell: Shell, source: Source, work: Omit<KeptWork, 'key' | 'family'>): void {
  const address = addressOf(source)
  const own = { ...work, key: keyOf(address), family: familyKeyOf(source) }
  const others = listOf(shell, address).filter(({ key }) => key !== own.key)
  shell.keep(listKeyOf(address), JSON.stringify([own, ...others]))
}

/** Splits share their edits, so those are to be taken from the `latest` of them. */
export function keptWork(shell: Shell, source: Source): { own?: KeptWork; latest?: KeptWork } {
  const address = addressOf(source)
  const list = listOf(shell, address)
  const [key, family] = [keyOf(address), familyKeyOf(source)]
  return { own: list.find((work) => work.key === key), latest: list.find((work) => work.family === family) }
}

export function forgetWork(shell: Shell, address: Address): void {
  shell.keep(listKeyOf(address), null)
}
