import { type ArrayData, isValid } from '../arrow/array.ts'
import { UserError } from '../../core/errors.ts'
import type { Tensor } from '../../core/tensor/tensor.ts'
import { extensionName } from '../arrow/metadata.ts'
import { rowBytes } from '../arrow/row.ts'
import { isText } from '../arrow/types.ts'
import type { Context } from '../context.ts'
import { ChecksumError } from '../damage.ts'
import { decodeImage, isImage } from '../images/index.ts'
import { isMode, type Mode, MODES } from '../images/modes.ts'
import { declare, type Declared, type Decoder, type Site } from './encoding.ts'
import { decodeEach, firstBytes } from './file-cells.ts'
import { excerpt } from './json.ts'
import { childIndex, isBinary } from './storage.ts'

export const HUGGINGFACE_IMAGE = 'huggingface_image'
export const IMAGE_BYTES = 'image_bytes'

/** Null where the bytes are no picture, or only begin like one. One that fails its checksum is a picture, though unknown. */
async function tryImage(bytes: Uint8Array, mode?: Mode): Promise<Tensor | 'damaged' | null> {
  try {
    return isImage(bytes) ? await decodeImage(bytes, mode) : null
  } catch (error) {
    if (error instanceof UserError) return error instanceof ChecksumError ? 'damaged' : null
    throw error
  }
}

function describe(
  known: Pick<Declared, 'encoding' | 'cells' | 'keepsType'>,
  first: Uint8Array,
  tried: Tensor | 'damaged' | null,
  mode?: Mode,
): Omit<Decoder, 'decode'> {
  const picture = tried === 'damaged' ? null : tried
  const growth = picture ? Math.max(1, picture.bytes.length / first.length) : 1
  if (!mode) return { declared: declare({ ...known, dtype: picture?.dtype ?? 'uint8' }), growth }
  const [dtype, channels] = MODES[mode]
  const sizes = channels === 1 ? [null, null] : [null, null, channels]
  const uniformShape = picture && picture.shape.length > sizes.length ? [null, ...sizes] : sizes
  return { declared: declare({ ...known, dtype, uniformShape, mode }), growth }
}

/** `struct<bytes, path>`. A re-saved file has lost the feature that says so, and audio has the same storage. */
export async function huggingfaceImage(site: Site): Promise<Decoder | null> {
  const { field } = site
  const [bytes, path] = [childIndex(field, 'bytes'), childIndex(field, 'path')]
  if (bytes < 0 || path < 0 || field.type.children.length !== 2 || !isBinary(field.type.children[bytes])) return null
  const first = firstBytes((await site.firstCell())?.cell.children[bytes])
  const mode = site.image?.mode
  if (mode !== undefined && !isMode(mode))
    throw new UserError(`It declares the mode "${excerpt(mode)}", which Pillow does not have`)
  const picture = await tryImage(first, mode)
  if (!picture && !site.image) return null

  const decodeRow = (
    files: ArrayData,
    paths: ArrayData,
    row: number,
    { allocate }: Context,
  ): Promise<Tensor> | null => {
    if (isValid(files, row)) return decodeImage(rowBytes(files, row), mode, allocate)
    if (!isText(paths.type) || !isValid(paths, row)) return null
    const name = excerpt(new TextDecoder().decode(rowBytes(paths, row)))
    throw new UserError(`The cell holds only the path "${name}", not the picture. Dataset.save_to_disk embeds pictures`)
  }
  return {
    ...describe({ encoding: HUGGINGFACE_IMAGE, cells: 'named pictures', keepsType: 'image' }, first, picture, mode),
    decode: (cells, context) =>
      decodeEach(cells, context, (row) => decodeRow(cells.children[bytes], cells.children[path], row, context)),
  }
}

/** For a binary column, with whether its first cell is a picture. */
export async function pictureFiles(site: Site, encoding: string): Promise<{ decoder: Decoder; isPicture: boolean }> {
  const first = firstBytes((await site.firstCell())?.cell)
  const picture = await tryImage(first)
  const decoder: Decoder = {
    ...describe({ encoding, cells: 'pictures' }, first, picture),
    decode: (cells, context) =>
      decodeEach(cells, context, (row) => decodeImage(rowBytes(cells, row), undefined, context.allocate)),
  }
  return { decoder, isPicture: picture !== null }
}

/** A binary column of PNG, JPEG or TIFF files. */
export async function imageBytes(site: Site): Promise<Decoder | null> {
  if (!isBinary(site.field) || extensionName(site.field)) return null
  const { decoder, isPicture } = await pictureFiles(site, IMAGE_BYTES)
  return isPicture ? decoder : null
}
