import type { DType } from '../../core/tensor/dtype.ts'

/** Pillow's modes, which are what a Hugging Face `Image` can declare, as numpy sees them. */
export const MODES = {
  '1': ['bool', 1],
  L: ['uint8', 1],
  P: ['uint8', 1],
  I: ['int32', 1],
  F: ['float32', 1],
  'I;16': ['uint16', 1],
  'I;16L': ['uint16', 1],
  'I;16B': ['uint16', 1],
  'I;16N': ['uint16', 1],
  LA: ['uint8', 2],
  La: ['uint8', 2],
  PA: ['uint8', 2],
  RGB: ['uint8', 3],
  YCbCr: ['uint8', 3],
  HSV: ['uint8', 3],
  LAB: ['uint8', 3],
  RGBA: ['uint8', 4],
  RGBa: ['uint8', 4],
  RGBX: ['uint8', 4],
  CMYK: ['uint8', 4],
} satisfies Record<string, [dtype: DType, channels: number]>

export type Mode = keyof typeof MODES

export function isMode(name: string): name is Mode {
  return Object.hasOwn(MODES, name)
}
