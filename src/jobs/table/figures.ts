import type { RowQuery } from './query.ts'

/** What is known of each row of a tensor column. The table names them as `mean(image)`. */
export const FIGURES = {
  min: 'Minimum',
  max: 'Maximum',
  mean: 'Mean',
  std: 'Standard deviation',
  nan: 'Number of NaN',
} as const

export type Figure = keyof typeof FIGURES

export const FIGURE_NAMES = Object.keys(FIGURES) as Figure[]

export function figureField(figure: Figure, column: string): string {
  return `${figure}(${column})`
}

/** Null for any other name, and where one of the table's own `fields` has it. */
export function figureNamed(field: string, fields: { name: string }[] = []): { figure: Figure; column: string } | null {
  const figure = FIGURE_NAMES.find((name) => field.startsWith(`${name}(`) && field.endsWith(')'))
  if (!figure || fields.some(({ name }) => name === field)) return null
  return { figure, column: field.slice(figure.length + 1, -1) }
}

/** The columns by whose figures a query filters or sorts. */
export function measuredColumns({ filters, sort }: RowQuery, fields: { name: string }[]): string[] {
  return [...filters, ...(sort ? [sort] : [])].flatMap(({ field }) => figureNamed(field, fields)?.column ?? [])
}
