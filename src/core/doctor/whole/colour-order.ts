import { quantile, sum } from './scanned.ts'

// In photos, reds, browns, yellows and the yellow-green of plants far outnumber their mirror images: deep blue, dark
// azure, cyan and teal. The one common cool colour, the sky's, is bright and lies above the rest.

const FEWEST_ROWS = 8
/** Red and blue must differ by this share of the brighter for a pixel to speak. */
const LEAST_SATURATION = 0.15
const DARKEST = 24
/** Green at this share of the way from the lower of red and blue to the higher makes a yellow-green, or a teal. */
const GREENISH = 0.9
/** Set on crops of some seventy photos, as are the next. */
const COLOURED = { share: 0.15, hueSpread: 0.33 }
/** Mostly cool, and neither by a sky nor beside plants. */
const ALL_COOL = { share: 0.62, skyLead: 0.04, plantShare: 0.005 }
/** A landscape in BGR may be half warm: it has teal plants under an orange sky. */
const TEAL_PLANTS = { share: 0.04, timesPlants: 3, skyLead: -0.02 }

/** Whether pictures, each as levels of three channels in turn from the top down, look like photos in BGR order. */
export function looksLikeBgr(pictures: Float32Array[]): boolean {
  if (pictures.length < FEWEST_ROWS) return false
  const coolHues: number[] = []
  const coolByHalf = [0, 0]
  const greens = { teal: 0, plants: 0 }
  let coloured = 0
  for (const levels of pictures) {
    for (let at = 0; at < levels.length; at += 3) {
      const low = Math.min(levels[at], levels[at + 2])
      const high = Math.max(levels[at], levels[at + 2])
      if (!(high > DARKEST && high - low > LEAST_SATURATION * high)) continue
      coloured++
      const isCool = levels[at + 2] > levels[at]
      coolByHalf[2 * at < levels.length ? 0 : 1] += isCool ? 1 : -1
      const hue = (levels[at + 1] - low) / (high - low)
      if (isCool) coolHues.push(hue)
      if (hue > GREENISH) greens[isCool ? 'teal' : 'plants']++
    }
  }
  const pixels = sum(pictures.map(({ length }) => length / 3))
  // One blue subject, such as the sea or a stain, has one hue.
  const hueSpread = quantile(coolHues, 0.9) - quantile(coolHues, 0.1)
  if (!(coloured > COLOURED.share * pixels && hueSpread > COLOURED.hueSpread)) return false
  const skyLead = (coolByHalf[0] - coolByHalf[1]) / coloured
  const { teal, plants } = greens
  const isAllCool =
    coolHues.length > ALL_COOL.share * coloured &&
    skyLead < ALL_COOL.skyLead &&
    plants <= teal + ALL_COOL.plantShare * coloured
  const hasTealPlants =
    teal > Math.max(TEAL_PLANTS.share * coloured, TEAL_PLANTS.timesPlants * plants) && skyLead < TEAL_PLANTS.skyLead
  return isAllCool || hasTealPlants
}
