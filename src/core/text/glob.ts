/**
 * A shell's pattern: `*`, `?` and `[abc]`. As in Python's fnmatch, `*` also passes over a slash. The text between
 * stars is found from left to right, so that no pattern can take long.
 */
export function globTest(pattern: string): (text: string) => boolean {
  const pieces = ['']
  for (const [token] of pattern.matchAll(/\[!?\]?[^\]]*\]|./gsu)) {
    if (token === '*') pieces.push('')
    else pieces[pieces.length - 1] += tokenSource(token)
  }
  const searches = pieces.map(
    (source, index) => new RegExp(`${index === 0 ? '^' : ''}${source}${index === pieces.length - 1 ? '$' : ''}`, 'gsu'),
  )
  return (text) => {
    let from = 0
    return searches.every((search) => {
      search.lastIndex = from
      const found = search.test(text)
      from = search.lastIndex
      return found
    })
  }
}

function tokenSource(token: string): string {
  if (token === '?') return '.'
  const set = /^\[(!?)(.+)\]$/su.exec(token)
  if (!set) return escaped(token)
  const members = Array.from(set[2].matchAll(/(.)(?:-(.))?/gsu), ([, low, high = low]) =>
    low.codePointAt(0)! <= high.codePointAt(0)! ? `${escaped(low)}-${escaped(high)}` : '',
  )
  return `[${set[1] && '^'}${members.join('')}]`
}

function escaped(text: string): string {
  return Array.from(text, (character) => `\\u{${character.codePointAt(0)!.toString(16)}}`).join('')
}

/** As fsspec's glob: `*` stays within a folder, and `**` stands for any number of folders. */
export function pathTest(pattern: string): (path: string) => boolean {
  const parts = pattern.split('/').filter((part) => part !== '' && part !== '.')
  const tests = parts.map((part) => (part === '**' ? null : globTest(part)))
  return (path) => {
    const names = path.split('/')
    let reached = [0]
    for (const test of tests) {
      if (reached.length === 0) return false
      reached = test
        ? reached.filter((at) => at < names.length && test(names[at])).map((at) => at + 1)
        : Array.from({ length: names.length + 1 - reached[0] }, (_, step) => reached[0] + step)
    }
    return reached.includes(names.length)
  }
}
