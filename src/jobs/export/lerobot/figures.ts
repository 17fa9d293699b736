/** One statistic of a feature, such as its mean. */
export interface Figure {
  shape: number[]
  values: Float64Array
}

export type Figures = Map<string, Figure>

/** A feature's statistics in the output: in all, and for each episode by its old number. */
export interface Measured {
  all: Figures
  episodes: Map<number, Figures>
}
