import type { OpenOptions } from '../../dataset/dataset.ts'
import type { Codec } from '../../formats/table.ts'
import type { Target } from '../../formats/writers/targets.ts'
import type { Conversion } from '../../jobs/export/conversion.ts'

export interface ConvertOptions
  extends OpenOptions, Pick<Conversion, 'dataset' | 'rows' | 'leaveOut' | 'leaveOutEpisodes' | 'drop'> {
  file?: string[]
  recipe?: string
  saveRecipe?: string
  compression?: Codec
  format?: Target
  emit?: 'python'
  force?: boolean
}
