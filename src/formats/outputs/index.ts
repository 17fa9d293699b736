import { Field } from 'apache-arrow'
import { EXTENSION_METADATA, EXTENSION_NAME } from '../arrow/metadata.ts'
import { fixed } from './fixed.ts'
import { frameLayout, framesField } from './frames.ts'
import { huggingface } from './huggingface.ts'
import { image } from './image.ts'
import { list } from './list.ts'
import type { Output, OutputLayout } from './output.ts'
import type { OutputType } from './types.ts'
import { variable } from './variable.ts'

export const OUTPUTS: Record<OutputType, Output> = { fixed, variable, huggingface, image, list }

export function extensionEntries(type: OutputType, layout: OutputLayout): [string, string][] {
  const extension = OUTPUTS[type].extension?.(layout)
  if (!extension) return []
  return [
    [EXTENSION_NAME, extension.name],
    [EXTENSION_METADATA, JSON.stringify(extension.metadata)],
  ]
}

/** What takes the place of `field`. Its name and its own metadata stay. */
export function outputField(
  field: Field,
  written: { type: OutputType; layout: OutputLayout; frames: boolean; inSteps?: true; inPlace?: true },
): Field {
  if (written.inPlace) return field
  const { type, frames } = written
  const layout = frames ? frameLayout(written.layout) : written.layout
  const own = [...field.metadata].filter(([key]) => key !== EXTENSION_NAME && key !== EXTENSION_METADATA)
  const withMetadata = (entries: [string, string][]): Field =>
    new Field(
      field.name,
      OUTPUTS[type].storage(layout),
      field.nullable,
      new Map([...entries, ...extensionEntries(type, layout)]),
    )
  return frames && !written.inSteps ? framesField(withMetadata([]), new Map(own)) : withMetadata(own)
}
