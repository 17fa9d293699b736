import { readFileSync } from 'node:fs'

export function readJsonLines(path: string) {
  const lines = readFileSync(path, 'utf8').trim().split('\n')
  return lines.map((line) => JSON.parse(line))
}
