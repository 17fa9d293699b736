import { UserError } from '../errors.ts'
import { recipeFromEntries, recipeToEntries, recipeToFlags } from '../recipe/flags.ts'
import type { Recipe } from '../recipe/recipe.ts'
import { applyFix, type Fix } from './fix.ts'
import { knownScaling } from './known.ts'
import type { Pair } from './probes.ts'
import { addRows, emptyTally } from './tally.ts'
import { isFloat, type Tolerance } from './tolerance.ts'

export interface Entrant {
  /** Null for A as it is. */
  fix: Fix | null
  explained: Set<Pair>
  weight: number
  /** How many of the explained rows are integers that needed the allowance. */
  rounded: number
  cost: number
}

/** Roughly, how much a reader has to take in. Shorter numbers decide a tie. */
function costOf(recipe: Recipe): number {
  const { as, take = [], flip = [], to, scale, shift, round } = recipe
  const moves = (as ? 2.5 : 0) + 1.5 * take.length + flip.length + (to ? 0.9 : 0)
  if (knownScaling(recipe)) return moves + 2 + (round ? 0.5 : 0)
  const numbers = [scale, shift].reduce((sum, list) => sum + (list ? 1.5 + Math.min(list.length, 2) : 0), 0)
  return moves + numbers + (round ? 0.5 : 0) + recipeToFlags(recipe).join().length / 100
}

/** Sums of weights that differ by less are the same sum. */
const TIE = 1e-9

/** Tries fixes on the sample, as the pass over all rows will, and keeps the simplest of those that explain the most. */
export class Contest {
  best: Entrant
  readonly total: number
  readonly #pairs: Pair[]
  readonly #tolerance: Tolerance
  readonly #tried = new Set<string>()

  constructor(pairs: Pair[], tolerance: Tolerance) {
    this.#pairs = pairs
    this.#tolerance = tolerance
    this.total = pairs.reduce((sum, { weight }) => sum + weight, 0)
    this.best = this.#score(null, 0)!
  }

  get isWon(): boolean {
    return this.best.explained.size === this.#pairs.length
  }

  /** `lead` is the row that suggested the fix, and so is the quickest to refute it. */
  enter({ recipe: found, allowance }: Fix, lead: Pair | null = null): void {
    let recipe: Recipe
    try {
      // What is verified is what the flags say.
      recipe = recipeFromEntries(recipeToEntries(found))
    } catch (error) {
      if (error instanceof UserError) return
      throw error
    }
    const fix = { recipe, allowance: recipe.scale || recipe.shift ? allowance : 0 }
    const key = JSON.stringify(fix)
    if (this.#tried.has(key) || (lead && this.#judge(lead, fix) === 'differs')) return
    this.#tried.add(key)
    const entrant = this.#score(fix, this.best.weight - TIE)
    if (!entrant) return
    const { weight, rounded, cost } = this.best
    if (entrant.weight > weight + TIE || (entrant.rounded - rounded || entrant.cost - cost) < 0) this.best = entrant
  }

  #judge({ a, b }: Pair, fix: Fix | null): 'equal' | 'close' | 'differs' {
    const tally = emptyTally()
    addRows(tally, applyFix(a, fix)[0], b, 0, fix, this.#tolerance)
    return tally.rows.length > 0 ? 'differs' : tally.close > 0 ? 'close' : 'equal'
  }

  /** Null as soon as it cannot reach `least`. */
  #score(fix: Fix | null, least: number): Entrant | null {
    const entrant: Entrant = { fix, explained: new Set(), weight: 0, rounded: 0, cost: fix ? costOf(fix.recipe) : 0 }
    let reachable = this.total
    for (const pair of this.#pairs) {
      const verdict = this.#judge(pair, fix)
      if (verdict === 'differs') {
        reachable -= pair.weight
        if (fix && reachable < least) return null
        continue
      }
      entrant.explained.add(pair)
      entrant.weight += pair.weight
      if (verdict === 'close' && !isFloat(pair.b.dtype)) entrant.rounded++
    }
    return fix && entrant.weight === 0 ? null : entrant
  }
}
