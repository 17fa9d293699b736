/** The first rows, a sample from all over, or every row. Each takes in the one before it. */
export const EXTENTS = ['glimpse', 'sample', 'whole'] as const

export type Extent = (typeof EXTENTS)[number]

/** Something that the page wants to know. Without `datasets` or `column`, it is about all of them. */
export interface Ask {
  extent: Extent
  datasets?: string[]
  column?: string
}

/** Files this small are sampled unasked, which may read them through. */
const SMALL_BYTES = { local: 32 * 2 ** 20, remote: 2 * 2 ** 20 }

export function isSmall(bytes: number, isRemote: boolean): boolean {
  return bytes <= SMALL_BYTES[isRemote ? 'remote' : 'local']
}

export function isAbout({ datasets }: Ask, dataset: string): boolean {
  return datasets?.includes(dataset) ?? true
}
