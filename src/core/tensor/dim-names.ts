/** What a dimension's name says that it is, as the letter of NCDHW notation; T is time. */
export type DimKind = 'N' | 'C' | 'H' | 'W' | 'D' | 'T'

const SPELLINGS: Record<DimKind, RegExp> = {
  N: /^(n|batch|batchsize|samples?)$/,
  C: /^(c|ch|chan|(n|num)?channels?|(n|num)?bands?|colou?rs?|rgba?|bgra?)$/,
  H: /^(h|y|height|rows?|lat|latitude)$/,
  W: /^(w|x|width|cols?|columns?|lon|longitude)$/,
  D: /^(d|z|depth|slices?|levels?)$/,
  T: /^(t|time|timesteps?|(n|num)?frames?|steps?)$/,
}

export function dimKind(name: string): DimKind | null {
  const plain = name.toLowerCase().replace(/[\s_-]/g, '')
  return (Object.keys(SPELLINGS) as DimKind[]).find((kind) => SPELLINGS[kind].test(plain)) ?? null
}

/** The one dimension with this name, in any letter case; -1 if there is none or several. */
export function indexOfName(names: readonly string[], name: string): number {
  const exact = onlyIndex(names, (other) => other === name)
  return exact >= 0 ? exact : onlyIndex(names, (other) => other.toLowerCase() === name.toLowerCase())
}

/** As `indexOfName`, but "H" also finds "height". */
export function indexOfSpelling(names: readonly string[], name: string): number {
  const [named, kind] = [indexOfName(names, name), dimKind(name)]
  return named >= 0 || !kind ? named : onlyIndex(names, (other) => dimKind(other) === kind)
}

/** What stands for a dimension's name where there may be none. */
export function shortLabel(names: readonly string[] | null, dim: number): string {
  return names?.[dim] || `d${dim}`
}

function onlyIndex(names: readonly string[], matches: (name: string) => boolean): number {
  const first = names.findIndex(matches)
  return first === names.findLastIndex(matches) ? first : -1
}
