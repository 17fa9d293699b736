import { quantile, sum } from './scanned.ts'

// In photos, reds, browns, yellows and the yellow-green of plants far outnumber their mirror images: deep blue, dark
// azure, cyan and teal. The one common cool colour, the sky's, is bright and lies above the rest.

const FEWEST_ROWS = 8
/** Red and blue must differ by this share of the brighter for a pixel to speak. */
const LEAST_SATURATION = 0.15
const DARKEST = 24
/** Set on the data sets of bench/whole. */
const BGR = { colouredShare: 0.15, coolShare: 0.62, hueSpread: 0.33, skyLead: 0.04 }

/** Whether pictures, each as levels of three channels in turn from the top down, look like photos in BGR order. */
export function looksLikeBgr(pictures: Float32Array[]): boolean {
  if (pictures.length < FEWEST_ROWS) return false
  const coolHues: number[] = []
  const coolByHalf = [0, 0]
  let coloured = 0
  for (const levels of pictures) {
    for (let at = 0; at < levels.length; at += 3) {
      const low = Math.min(levels[at], levels[at + 2])
      const high = Math.max(levels[at], levels[at + 2])
      if (!(high > DARKEST && high - low > LEAST_SATURATION * high)) continue
      coloured++
      const isCool = levels[at + 2] > levels[at]
      coolByHalf[2 * at < levels.length ? 0 : 1] += isCool ? 1 : -1
      if (isCool) coolHues.push((levels[at + 1] - low) / (high - low))
    }
  }
  const pixels = sum(pictures.map(({ length }) => length / 3))
  return (
    coloured > BGR.colouredShare * pixels &&
    coolHues.length > BGR.coolShare * coloured &&
    // One blue subject, such as the sea or a stain, has one hue.
    quantile(coolHues, 0.9) - quantile(coolHues, 0.1) > BGR.hueSpread &&
    coolByHalf[0] - coolByHalf[1] < BGR.skyLead * coloured
  )
}
