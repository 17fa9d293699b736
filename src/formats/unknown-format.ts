import { UserError } from '../core/errors.ts'
import { FETCH_AGAIN } from './damage.ts'
import { isImage } from './images/index.ts'
import { startsWith } from './magic.ts'

/** The file is in no container that we read, as opposed to being a damaged one. */
export class NoContainerError extends UserError {}

/** The file does hold something, so the user may be offered its raw bytes. */
export class UnknownFormatError extends NoContainerError {
  override name = 'UnknownFormatError'
}

/** A picture is a row, and no table. */
export class PictureError extends UnknownFormatError {}

const OPENS = 'Stridescope opens Parquet, Arrow IPC, .npy, .npz, .safetensors, PyTorch and picture files'
const FROM_CSV = 'Save it as Parquet, for example with pandas.read_csv(…).to_parquet(…), and open that'
const DECOMPRESS = 'Decompress it first'

const SIGNATURES: [magic: string, offset: number, what: string, advice?: string][] = [
  ['FEA1', 0, 'a Feather version 1 file', 'Save it again with pyarrow, which writes version 2'],
  ['\x89HDF', 0, 'an HDF5 or NetCDF-4 file', 'Save the array with numpy.save'],
  ['CDF', 0, 'a NetCDF file', 'Save the array with numpy.save'],
  ['MATLAB', 0, 'a MATLAB file', 'Save the array with numpy.save'],
  ['GGUF', 0, 'a GGUF model'],
  ['ORC', 0, 'an ORC file'],
  ['Obj\x01', 0, 'an Avro file'],
  ['SQLite format', 0, 'a SQLite database'],
  ['DUCK', 8, 'a DuckDB database', 'Copy the table to Parquet'],
  ['DICM', 128, 'a DICOM file'],
  ['%PDF', 0, 'a PDF document'],
  ['ustar', 257, 'a tar archive', 'Unpack it first'],
  ['\x1f\x8b', 0, 'compressed with gzip', DECOMPRESS],
  ['\x28\xb5\x2f\xfd', 0, 'compressed with zstd', DECOMPRESS],
  ['\xfd7zXZ', 0, 'compressed with xz', DECOMPRESS],
  ['BZh', 0, 'compressed with bzip2', DECOMPRESS],
  // torch/serialization.py's MAGIC_NUMBER, pickled under protocol 2 or 3, or in the frame of a later one.
  ...[2, 11].map((offset): [string, number, string, string] => [
    '\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19',
    offset,
    "in PyTorch's legacy format, from before version 1.6",
    'Load it and save it again with torch.save',
  ]),
  ...['\x02', '\x03', '\x04\x95', '\x05\x95'].map((protocol): [string, number, string, string] => [
    `\x80${protocol}`,
    0,
    'a Python pickle, which is never loaded',
    'Save the arrays with numpy or safetensors',
  ]),
]

export function unknownFormat(what: string, advice = OPENS): UnknownFormatError {
  return new UnknownFormatError(`The file is ${what}. ${advice}`)
}

/** Excel and PowerShell save text as UTF-16, with its mark. */
function encodingOf(head: Uint8Array): string {
  return startsWith(head, '\xff\xfe') ? 'utf-16le' : 'utf-8'
}

/** Says what a file that no container took is, from its first bytes. */
export function explainUnknown(head: Uint8Array): NoContainerError {
  if (head.length === 0) return new NoContainerError(`The file is empty. ${FETCH_AGAIN}`)
  const text = new TextDecoder(encodingOf(head)).decode(head).trimStart()
  if (text.startsWith('version https://git-lfs')) {
    return new NoContainerError('The file is a Git LFS pointer, not the data itself. Fetch that with "git lfs pull"')
  }
  if (text.startsWith('<') && /<(!doctype html|html|head|body)\b/i.test(text)) {
    return new NoContainerError(
      'The file is an HTML page, perhaps an error or sign-in page that came in place of a download',
    )
  }
  if (isImage(head)) return new PictureError('The file is a picture, but is not named as one')
  const known = SIGNATURES.find(([magic, offset]) => startsWith(head, magic, offset))
  if (known) return unknownFormat(known[2], known[3])
  if (head.length < 8) return unknownFormat('too short for any known format, and may be truncated', FETCH_AGAIN)
  // The last character may have been cut in two.
  if (/[^\P{Cc}\s]|\ufffd(?!$)/u.test(text)) return unknownFormat('in no known format, or its first bytes are damaged')
  if (text.startsWith('<')) return unknownFormat('XML text, perhaps an error that came in place of a download')
  if (/^\{\s*"(metadata"\s*:\s*\{\s*"total_|weight_map")/.test(text))
    return unknownFormat("a sharded model's index", 'Open the folder that holds it and the shards')
  if (/^[[{]/.test(text)) return unknownFormat('JSON text')
  return isDelimited(text) ? unknownFormat('plain text that looks like CSV', FROM_CSV) : unknownFormat('plain text')
}

/** A header, or a row of numbers, that is parted by commas, semicolons or tabs. Prose has a space after its commas. */
function isDelimited(text: string): boolean {
  const [first, second] = text.split(/\r\n?|\n/)
  return (
    /[,;]\S|\t/.test(first) ||
    [',', ';'].some((mark) => first.includes(mark) && second?.split(mark).length === first.split(mark).length)
  )
}
