import type { Diagnosis } from '../../core/doctor/finding.ts'
import type { Standard } from '../../core/doctor/whole/scanned.ts'
import type { Histogram } from '../../core/stats/histogram.ts'
import type { MeanPicture } from '../../core/stats/mean-picture.ts'
import type { Statistics } from '../../core/stats/statistics.ts'
import type { BadColumn } from '../../formats/encodings/column.ts'

export interface ColumnReport extends Diagnosis {
  name: string
  rowsRead: number
}

/** A column after its edits. One that only the reference has is listed too, with a finding and no rows read. */
export interface ColumnOverview extends ColumnReport {
  sort: Standard['sort']
  statistics: Statistics
  /** Rows that were read and hold nothing to judge: null, empty or constant ones. */
  blankRows: number
  isMissing: boolean
  /** One for each of up to four channels, or else one for all. These two only for an overview. */
  histograms: Histogram[]
  meanPicture: MeanPicture | null
}

export interface DatasetReport {
  name: string
  config: string | null
  split: string | null
  rows: number
  /** Set on a data set of the hub that has not been opened. Its `rows` are then 0, whatever it holds. */
  isUncounted?: boolean
  files: { name: string; firstRow: number; rows: number }[]
  /** Every tensor column that it has, also those that were not asked for or not yet reached. */
  columnNames: string[]
  columns: ColumnOverview[]
  badColumns: BadColumn[]
  warnings: string[]
  /** Why it could not be opened, or not be read to the end. */
  error: string | null
}

/** All that a pass found. It can be posted. */
export interface ScanReport {
  datasets: DatasetReport[]
}
