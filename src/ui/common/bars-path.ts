/** An SVG path in a unit square. Heights go by the square root, so that a large background does not flatten the rest. */
export function barsPath(counts: number[], most: number): string {
  const steps = counts.map(
    (count, index) => `V${(1 - Math.sqrt(count / most)).toFixed(3)}H${((index + 1) / counts.length).toFixed(4)}`,
  )
  return `M0 1${steps.join('')}V1`
}
