import { LIMITS } from '../../core/limits.ts'
import type { Strided } from '../../core/memory/format.ts'
import { type DType, DTYPE_NAMES } from '../../core/tensor/dtype.ts'
import { excerpt } from '../encodings/json.ts'
import { isShape, isSize } from '../encodings/shapes.ts'
import { damagedPickle, isKind, type Pickled } from './pickle.ts'

// The calls that PyTorch's torch/_tensor.py pickles a tensor as, with the arguments of torch/_utils.py.

/** A view of the storage that has this key, or what the tensor holds that cannot be read. */
export type SavedTensor = (Strided & { dtype: DType; key: string; offset: number }) | { holds: string }

/** Newer types have an untyped storage, and a dtype beside it. */
const STORAGES = new Map<string, DType>(
  Object.entries({
    'torch.BoolStorage': 'bool',
    'torch.CharStorage': 'int8',
    'torch.ShortStorage': 'int16',
    'torch.IntStorage': 'int32',
    'torch.LongStorage': 'int64',
    'torch.ByteStorage': 'uint8',
    'torch.HalfStorage': 'float16',
    'torch.BFloat16Storage': 'bfloat16',
    'torch.FloatStorage': 'float32',
    'torch.DoubleStorage': 'float64',
  } as const),
)

const REFUSED = new Map(
  Object.entries({
    _rebuild_sparse_tensor: 'a sparse tensor, which is not supported; save x.to_dense()',
    _rebuild_qtensor: 'a quantized tensor, which is not supported; save x.dequantize() or x.int_repr()',
    _rebuild_nested_tensor: 'a nested tensor, which is not supported; save x.unbind()',
    _rebuild_meta_tensor_no_storage: 'no values, since it was on the meta device',
  }),
)

function viewOf(args: Pickled[], hasDtype: boolean): SavedTensor {
  const [storage, offset, shape, strides] = args
  const [tag, storageType, key] = isKind(storage, 'reference') && Array.isArray(storage.id) ? storage.id : []
  const type = hasDtype ? args[6] : storageType
  if (tag !== 'storage' || typeof key !== 'string' || !isKind(type, 'name'))
    throw damagedPickle('has a tensor without a storage')
  if (Array.isArray(shape) && shape.length > LIMITS.rank) return { holds: `more than ${LIMITS.rank} dimensions` }
  if (!isSize(offset) || !isShape(shape) || !isShape(strides) || shape.length !== strides.length)
    throw damagedPickle('has a tensor without a valid offset, shape and strides')

  const dtype = STORAGES.get(type.name) ?? DTYPE_NAMES.find((name) => type.name === `torch.${name}`)
  if (/complex/i.test(type.name))
    return { holds: 'complex numbers, which are not supported; save torch.view_as_real(x)' }
  if (!dtype) return { holds: `elements of type ${excerpt(type.name)}, which is not supported` }
  const flags = args[hasDtype ? 7 : 6]
  if (isKind(flags, 'built') && flags.entries.includes(true))
    return { holds: 'values whose sign is only noted beside them; save x.resolve_neg()' }
  return { dtype, key, offset, shape, strides }
}

/** Null where the value is no tensor. */
export function tensorOf(value: Pickled, depth = 0): SavedTensor | null {
  if (!isKind(value, 'built') || depth > LIMITS.nesting) return null
  const { args } = value
  const rebuild = /^torch\._(?:utils|tensor)\.(\w+)$/.exec(value.by)?.[1] ?? ''
  if (/^_rebuild_tensor(_v[23])?$/.test(rebuild)) return viewOf(args, rebuild.endsWith('v3'))
  if (/^_rebuild_(parameter(_with_state)?|device_tensor_from_cpu_tensor)$/.test(rebuild))
    return tensorOf(args[0], depth + 1)
  // A tensor with attributes, or of a subclass such as torchvision's Image.
  const [inner, , innerArgs] = args
  if (/^_rebuild_from_type(_v2)?$/.test(rebuild) && isKind(inner, 'name') && Array.isArray(innerArgs))
    return tensorOf({ ...value, by: inner.name, args: innerArgs }, depth + 1)
  const holds = REFUSED.get(rebuild)
  return holds ? { holds } : null
}
