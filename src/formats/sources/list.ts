import type { Context } from '../context.ts'
import { urlLocation } from './address.ts'
import { hubAddress } from './hub/address.ts'
import type { UrlLocation } from './source.ts'

/** The files that an address stands for: one, unless it is on the hub. */
export async function listAddress(address: string, context: Context): Promise<UrlLocation[]> {
  const onHub = hubAddress(address)
  return onHub ? (await import('./hub/list.ts')).listHub(onHub, context) : [urlLocation(address)]
}
