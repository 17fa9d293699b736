import { type Entry, recipeFromEntries, recipeToEntries } from '../../core/recipe/flags.ts'
import type { Rule } from '../../core/recipe/recipe.ts'
import { selectorFromEntries, selectorToEntries } from '../../core/recipe/rules.ts'
import { type Edited, tidied } from '../dataset/edited.ts'
import { parseRanges, rangesText } from './rows.ts'

/** The flags are the command line's. Those of a column other than the selected one end in "@" and its name. */
export function writeEdits(
  params: URLSearchParams,
  { recipes, rules, leftOut }: Edited,
  selected: string | null,
): void {
  const keyOf = (flag: string, column: string): string => (column === selected ? flag : `${flag}@${column}`)
  for (const [column, recipe] of recipes) {
    for (const [flag, text] of recipeToEntries(recipe)) params.append(keyOf(flag, column), text)
  }
  for (const [column, own] of rules) for (const rule of own) params.append(keyOf('rule', column), ruleText(rule))
  for (const [dataset, ranges] of leftOut) params.append(`leave-out@${dataset}`, rangesText(ranges))
}

export function readEdits(params: URLSearchParams, selected: string | null): Edited {
  const byName = new Map<string, Entry[]>()
  for (const [key, text] of params) {
    const [, flag, name = selected] = /^([^@]*)(?:@(.*))?$/s.exec(key)!
    if (name !== null) byName.set(name, [...(byName.get(name) ?? []), [flag, text]])
  }
  const each = <Part>(read: (entries: Entry[]) => Part): Map<string, Part> =>
    new Map(Array.from(byName, ([name, entries]) => [name, read(entries)]))
  const textsOf = (entries: Entry[], flag: string): string[] =>
    entries.flatMap(([name, text]) => (name === flag ? [text] : []))
  return tidied({
    recipes: each(recipeFromEntries),
    rules: each((entries) => textsOf(entries, 'rule').map(parseRule)),
    leftOut: each((entries) => parseRanges(textsOf(entries, 'leave-out'))),
  })
}

/** "at=7,33 flip=W". Inside a value, a space is written as "~_" and a tilde as "~~". */
function ruleText({ rows, recipe }: Rule): string {
  const escaped = (text: string): string => text.replace(/[~ ]/g, (sign) => (sign === ' ' ? '~_' : '~~'))
  const entries = [...selectorToEntries(rows), ...recipeToEntries(recipe)]
  return entries.map(([flag, text]) => `${flag}=${escaped(text)}`).join(' ')
}

function parseRule(text: string): Rule {
  const entries = text.split(' ').map((word): Entry => {
    const [flag, ...value] = word.split('=')
    return [flag, value.join('=').replace(/~([~_])/g, (_, sign) => (sign === '_' ? ' ' : '~'))]
  })
  return { rows: selectorFromEntries(entries) ?? {}, recipe: recipeFromEntries(entries) }
}
