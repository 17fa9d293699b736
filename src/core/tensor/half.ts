// 16-bit floats are converted on raw bits, since a NaN's sign and payload do not survive a JavaScript number.

export function float32BitsFromFloat16(half: number): number {
  const sign = (half & 0x8000) << 16
  const magnitude = half & 0x7fff
  if (magnitude >= 0x7c00) return sign | 0x7f800000 | (magnitude << 13)
  if (magnitude >= 0x400) return sign | ((magnitude << 13) + 0x38000000)
  if (magnitude === 0) return sign
  const shift = Math.clz32(magnitude) - 8
  return sign | ((126 - shift) << 23) | ((magnitude << shift) & 0x7fffff)
}

/** Rounds to nearest, ties to even. A NaN keeps its sign and the top of its payload, as in numpy. */
export function float16FromFloat32Bits(bits: number): number {
  const sign = (bits >>> 16) & 0x8000
  const magnitude = bits & 0x7fffffff
  if (magnitude > 0x7f800000) return sign | 0x7c00 | ((magnitude >>> 13) & 0x3ff || 1)
  if (magnitude >= 0x47800000) return sign | 0x7c00
  if (magnitude >= 0x38800000) return sign | shiftRounding(magnitude - 0x38000000, 13)
  if (magnitude < 0x33000000) return sign
  return sign | shiftRounding((magnitude & 0x7fffff) | 0x800000, 126 - (magnitude >>> 23))
}

/** Rounds to nearest, ties to even. A NaN becomes the quiet NaN of its sign, as in ml_dtypes. */
export function bfloat16FromFloat32Bits(bits: number): number {
  const sign = (bits >>> 16) & 0x8000
  const magnitude = bits & 0x7fffffff
  return sign | (magnitude > 0x7f800000 ? 0x7fc0 : shiftRounding(magnitude, 16))
}

function shiftRounding(value: number, shift: number): number {
  return (value + (1 << (shift - 1)) - 1 + ((value >>> shift) & 1)) >>> shift
}
