import { exactReader, itemSize, swapBytes } from '../../core/tensor/dtype.ts'
import type { Recipe } from '../../core/recipe/recipe.ts'
import { exactText } from '../../core/render/exact.ts'
import type { Context } from '../../formats/context.ts'
import { cachedTensor, type Cell } from '../datasets.ts'

/** The values at these offsets of a row's flat elements. Only their own bytes are read, however long the row. */
export async function storedTexts(
  request: Cell & Pick<Recipe, 'skipBytes' | 'asDtype'> & { elements: number[] },
  context: Context,
): Promise<[element: number, text: string][]> {
  const tensor = await cachedTensor(request, context)
  if (!tensor) return []
  const { dtype, bigEndian = false } = request.asDtype ?? { dtype: tensor.dtype }
  const [size, storedSize] = [itemSize(dtype), itemSize(tensor.dtype)]
  return request.elements.map((element) => {
    const start = (request.skipBytes ?? 0) + element * size
    const end = start + size
    if (tensor.valid?.subarray(Math.floor(start / storedSize), Math.ceil(end / storedSize)).includes(0))
      return [element, 'null']
    const bytes = tensor.bytes.subarray(start, end)
    return [element, exactText(dtype, exactReader(dtype, bigEndian ? swapBytes(bytes, size) : bytes)(0))]
  })
}
