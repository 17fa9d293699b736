const LABELS: [RegExp, string][] = [
  [/^arrow\.fixed/, 'Fixed-shape tensor'],
  [/^arrow\.variable/, 'Variable-shape tensor'],
  [/^datasets\./, 'Hugging Face array'],
  [/^huggingface_image$/, 'Hugging Face image'],
  [/^ray\./, 'Ray tensor'],
  [/^daft\./, 'Daft type'],
  [/^lance\..*image/, 'Lance image'],
  [/^spark_image$/, 'Spark image (BGR)'],
  [/^pixel_columns$/, 'A column for each pixel'],
  [/^lance\./, 'Lance list'],
  [/^np[yz]$/, 'NumPy array'],
  [/^torch$/, 'PyTorch tensor'],
  [/^npy_bytes$/, '.npy cells'],
  [/^data_shape_struct$/, 'Struct of data and shape'],
]

/** An encoding's name in plain words. */
export function encodingLabel(encoding: string): string {
  const label = LABELS.find(([pattern]) => pattern.test(encoding))?.[1]
  return label ?? encoding.replaceAll('_', ' ').replace(/^./, (letter) => letter.toUpperCase())
}
