import { UserError } from '../../core/errors.ts'
import { checkSize, LIMITS } from '../../core/limits.ts'
import { byteLengthOf } from '../../core/tensor/tensor.ts'
import { formatBytes, formatCount } from '../../core/text/format.ts'
import { extent, makeView } from '../../core/tensor/view.ts'
import { numberElement } from '../arrays/header.ts'
import { refusedArray, type StoredArray } from '../arrays/rows.ts'
import { arrayTable } from '../arrays/table.ts'
import { type FileEntry, memberOnFirstRead, openMember } from '../arrays/zip.ts'
import type { OpenOptions } from '../containers.ts'
import type { Context } from '../context.ts'
import { excerpt } from '../encodings/json.ts'
import type { ByteSource } from '../sources/source.ts'
import type { Table } from '../table.ts'
import { type Contents, contentsOf } from './contents.ts'
import { readPickle } from './pickle.ts'

// PyTorch's torch/serialization.py: one folder with data.pkl, byteorder, and each storage's bytes as data/KEY.

/** `set_crc32_options(False)` leaves every checksum 0. */
function checkedIfSummed(entry: FileEntry): FileEntry {
  return entry.signature === 0 ? { ...entry, signature: undefined } : entry
}

async function readMember(source: ByteSource, entry: FileEntry, context: Context): Promise<Uint8Array> {
  checkSize(`The PyTorch file's ${excerpt(entry.filename)}`, entry.uncompressedSize, LIMITS.metadataBytes)
  const member = await openMember(source, entry, context)
  return member.read(0, member.length, context)
}

function arrayOf(
  tensor: Contents['tensors'][number],
  storages: Map<string, ByteSource>,
  bigEndian: boolean,
): StoredArray {
  const { name } = tensor
  if ('holds' in tensor) return refusedArray(name, `The tensor holds ${tensor.holds}`)
  const { dtype, shape, strides, offset, key } = tensor
  const source = storages.get(key)
  if (!source) return refusedArray(name, `The file is damaged: it lacks the tensor's storage, data/${excerpt(key)}`)
  const element = numberElement(dtype, bigEndian)
  const elements = Math.floor(source.length / element.size)
  const needed = (extent(makeView(dtype, shape, strides, offset))?.last ?? -1) + 1
  if (needed > elements) {
    const sizes = `needs ${formatCount(needed)} elements of a storage that has ${formatCount(elements)}`
    return refusedArray(name, `The file is damaged: the tensor ${sizes}`)
  }
  if (byteLengthOf(tensor) > Math.max(source.length, LIMITS.tensorBytes)) {
    const limit = `${formatBytes(byteLengthOf(tensor))}, above the limit of ${formatBytes(LIMITS.tensorBytes)}`
    return refusedArray(name, `The tensor repeats its elements to fill ${limit}`)
  }
  return { name, element, shape, fortran: false, source, offset: 0, view: { shape, strides, offset, elements } }
}

/** `pickle` is the archive's data.pkl. */
export async function openTorch(
  source: ByteSource,
  members: FileEntry[],
  pickle: FileEntry,
  context: Context,
  options: OpenOptions,
): Promise<Table> {
  const folder = pickle.filename.replace(/data\.pkl$/, '')
  const { tensors, notes, leftOut } = contentsOf(readPickle(await readMember(source, checkedIfSummed(pickle), context)))
  const entries = members.map(checkedIfSummed)
  const orderEntry = entries.find(({ filename }) => filename === `${folder}byteorder`)
  const order = orderEntry ? new TextDecoder().decode(await readMember(source, orderEntry, context)) : 'little'
  if (order !== 'little' && order !== 'big') throw new UserError('The PyTorch file is damaged: it has no byte order')

  const data = `${folder}data/`
  const storages = new Map(
    entries
      .filter(({ filename }) => filename.startsWith(data))
      .map((entry) => [entry.filename.slice(data.length), memberOnFirstRead(source, entry)]),
  )
  const arrays = tensors.map((tensor) => arrayOf(tensor, storages, order === 'big'))
  return arrayTable({ format: 'torch', codec: 'none', metadata: notes, leftOut }, arrays, options)
}
