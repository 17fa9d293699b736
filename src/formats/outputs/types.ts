/** The values of `--type`, apart from their writers so that the page and `--help` can list them cheaply. */
export const OUTPUT_TYPES = {
  fixed: 'Arrow fixed-shape tensor',
  variable: 'Arrow variable-shape tensor',
  huggingface: 'Hugging Face array',
  image: 'Hugging Face image',
  list: 'Nested lists',
} as const

export type OutputType = keyof typeof OUTPUT_TYPES

export const OUTPUT_TYPE_NAMES = Object.keys(OUTPUT_TYPES) as OutputType[]
