import type { Context } from './context.ts'
import type { ColumnInfo } from './encodings/column.ts'
import { startsWith } from './magic.ts'
import type { ByteSource } from './sources/source.ts'
import type { Codec, Format, Table } from './table.ts'
import { explainUnknown } from './unknown-format.ts'

export interface OpenOptions {
  /** 0 makes rows of an array file's first dimension; 'auto' does so where that is plainly a batch. */
  rowsAxis?: 0 | 'auto'
  /** With `rowsAxis`, the array whose length is the number of rows; by default the largest. */
  rowsOf?: string
  /** Show arrays in Fortran order as row-major ones, so that files in either order can be one data set. */
  rowMajor?: boolean
  /** Open the file as one row of bytes, whatever it holds. */
  raw?: boolean
}

type Open = (source: ByteSource, context: Context, options: OpenOptions) => Promise<Table>

interface Container {
  /** Names mislead, so only the content decides. No file matches two containers. */
  matches?(head: Uint8Array, length: number): boolean
  load?(): Promise<Open>
  label: string
  /** By which a damaged file is still known to be meant as data. */
  suffixes: string[]
  /** Files of other kinds have these suffixes too, so one that is of another kind is not damaged. */
  sharesSuffixes?: true
  /** Set where a file holds named arrays, not a table with a schema: what its columns declare. */
  arrays?: Pick<ColumnInfo, 'encoding' | 'cells'>
  /** What the columns of any other container without a schema declare. */
  declares?: Pick<ColumnInfo, 'encoding'>
  /** Values lie in encoded pages, so a row has to be searched for and reading is more than a copy. */
  paged?: true
  /** The container's own word for a codec. */
  codecNames?: Partial<Record<Codec, string>>
}

const HEAD_BYTES = 512

function uint32At(head: Uint8Array, offset: number): number {
  return head.length < offset + 4 ? NaN : new DataView(head.buffer, head.byteOffset).getUint32(offset, true)
}

/** A stream has no magic: a marker (since Arrow 0.15), a padded length, then a flatbuffer's offset to its root. */
function isIpcStream(head: Uint8Array, fileLength: number): boolean {
  const start = startsWith(head, '\xff\xff\xff\xff') ? 4 : 0
  const [length, root] = [uint32At(head, start), uint32At(head, start + 4)]
  if (start > 0) return length > 0 && length < 2 ** 31 && !(root > 256)
  return length % 8 === 4 && length < fileLength && root >= 12 && root <= 24 && uint32At(head, 4 + root) <= root
}

const loadIpc = async (): Promise<Open> => (await import('./ipc/open.ts')).openIpc

export const CONTAINERS: Record<Format, Container> = {
  parquet: {
    label: 'Parquet',
    suffixes: ['.parquet', '.parq', '.pq'],
    paged: true,
    // "PARE" is Parquet with an encrypted footer, which its reader explains.
    matches: (head) => startsWith(head, 'PAR1') || startsWith(head, 'PARE'),
    load: async () => (await import('./parquet/open.ts')).openParquet,
  },
  arrow: {
    label: 'Arrow IPC file',
    suffixes: ['.arrow', '.feather', '.ipc'],
    matches: (head) => startsWith(head, 'ARROW1'),
    load: loadIpc,
  },
  arrows: { label: 'Arrow IPC stream', suffixes: ['.arrows'], matches: isIpcStream, load: loadIpc },
  npy: {
    label: 'NumPy array',
    suffixes: ['.npy'],
    arrays: { encoding: 'npy' },
    matches: (head) => startsWith(head, '\x93NUMPY'),
    load: async () => (await import('./arrays/npy.ts')).openNpy,
  },
  npz: {
    label: 'NumPy archive',
    suffixes: ['.npz'],
    arrays: { encoding: 'npz' },
    codecNames: { gzip: 'deflate' },
    matches: (head) => startsWith(head, 'PK\x03\x04') || startsWith(head, 'PK\x05\x06'),
    load: async () => (await import('./arrays/archive.ts')).openArchive,
  },
  safetensors: {
    label: 'safetensors',
    suffixes: ['.safetensors'],
    arrays: { encoding: 'safetensors' },
    // The header's length as 64 bits, then the header, a JSON object.
    matches: (head) => startsWith(head, '\0\0\0\0{', 4) && /["}\s]/.test(String.fromCharCode(head[9])),
    load: async () => (await import('./arrays/safetensors.ts')).openSafetensors,
  },
  // It begins as an .npz does, whose reader tells the two apart.
  torch: {
    label: 'PyTorch file',
    suffixes: ['.pt', '.pth', '.ckpt'],
    sharesSuffixes: true,
    arrays: { encoding: 'torch' },
  },
  images: { label: 'picture files', suffixes: [], declares: { encoding: 'picture_file' } },
  raw: {
    label: 'raw bytes',
    suffixes: [],
    arrays: { encoding: 'raw_bytes', cells: 'bytes' },
    load: async () => {
      const { openRaw } = await import('./arrays/raw.ts')
      return async (source) => openRaw(source)
    },
  },
}

/** What a file's name claims that it is. */
export function containerOfName(name: string): Container | undefined {
  const lower = name.toLowerCase()
  return Object.values(CONTAINERS).find(({ suffixes }) => suffixes.some((suffix) => lower.endsWith(suffix)))
}

/** Throws an UnknownFormatError where the file could still be opened with `raw`. */
export async function openTable(source: ByteSource, options: OpenOptions, context: Context): Promise<Table> {
  if (options.raw && source.length > 0) return (await CONTAINERS.raw.load!())(source, context, options)
  const head = await source.read(0, Math.min(HEAD_BYTES, source.length), context)
  const container = Object.values(CONTAINERS).find((candidate) => candidate.matches?.(head, source.length))
  if (!container?.load) throw explainUnknown(head)
  return (await container.load())(source, context, options)
}
