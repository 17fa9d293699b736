import type { Codec } from '../table.ts'

const IPC_CODECS: Codec[] = ['none', 'lz4', 'zstd']

/** The containers that can be written, with the codecs that each allows. The first suffix is the usual one. */
export const TARGETS = {
  parquet: { label: 'Parquet', suffixes: ['.parquet'], codecs: ['none', 'snappy', 'zstd', 'gzip', 'lz4'] },
  arrow: { label: 'Arrow IPC file', suffixes: ['.arrow', '.feather'], codecs: IPC_CODECS },
  arrows: { label: 'Arrow IPC stream', suffixes: ['.arrows'], codecs: IPC_CODECS },
  npy: { label: 'NumPy array', suffixes: ['.npy'], codecs: ['none'] },
} satisfies Record<string, { label: string; suffixes: string[]; codecs: Codec[] }>

export type Target = keyof typeof TARGETS

export const TARGET_NAMES = Object.keys(TARGETS) as Target[]

export function targetOfName(name: string): Target | undefined {
  return TARGET_NAMES.find((target) => TARGETS[target].suffixes.some((suffix) => name.toLowerCase().endsWith(suffix)))
}

/** The input's own container where it can be written. */
export function targetLike(format: string): Target {
  return TARGET_NAMES.find((target) => target === format) ?? 'parquet'
}

export function withoutSuffix(name: string): string {
  return name.replace(/(?<=[^/])\.[a-z]\w*$/i, '')
}
