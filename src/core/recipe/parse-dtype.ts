import { type DType, DTYPE_NAMES, itemSize } from '../tensor/dtype.ts'
import { UserError } from '../errors.ts'

const SPELLINGS: Record<DType, string> = {
  bool: '? b1 bool_ boolean',
  int8: 'b i1 byte',
  int16: 'h i2 short',
  int32: 'i i4 intc',
  int64: 'l q i8 int int_ intp long longlong',
  uint8: 'B u1 ubyte',
  uint16: 'H u2 ushort',
  uint32: 'I u4 uintc',
  uint64: 'L Q u8 uint uintp ulong ulonglong',
  float16: 'e f2 half fp16 f16',
  bfloat16: 'bf16',
  float32: 'f f4 single fp32 f32',
  float64: 'd f8 double float fp64 f64',
}

/** numpy's and PyTorch's spellings: `float32`, `>u2`, `torch.bfloat16`, `dtype('<f4')`. */
export function parseDtype(text: string): { dtype: DType; bigEndian?: boolean } {
  const bare = text
    .trim()
    .replace(/^(?:\w+\.)?dtype\((.*)\)$/, '$1')
    .replace(/^['"]|['"]$/g, '')
  // The one name on which the two libraries disagree.
  if (bare === 'torch.float' || bare === 'torch.int') return { dtype: bare === 'torch.int' ? 'int32' : 'float32' }
  const [, order, name] = /^([<>=|]?)(?:(?:np|numpy|torch|jnp|tf|ml_dtypes)\.)?(.*)$/s.exec(bare)!
  const spelling = name.length > 2 ? name.toLowerCase() : name
  const dtype = DTYPE_NAMES.find((known) => known === spelling || SPELLINGS[known].split(' ').includes(spelling))
  if (!dtype) throw new UserError(`"${text}" is not an element type; use one of ${DTYPE_NAMES.join(', ')}`)
  return order === '>' && itemSize(dtype) > 1 ? { dtype, bigEndian: true } : { dtype }
}

export function parseCast(text: string): DType {
  const { dtype, bigEndian } = parseDtype(text)
  if (bigEndian) throw new UserError(`Values are always written little-endian; use ${dtype} in place of ${text}`)
  return dtype
}
