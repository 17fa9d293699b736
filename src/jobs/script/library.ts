import columns from './python/columns.py?raw'
import files from './python/files.py?raw'
import images from './python/images.py?raw'
import metadata from './python/metadata.py?raw'
import model from './python/model.py?raw'
import readArrays from './python/read_arrays.py?raw'
import readCells from './python/read_cells.py?raw'
import readTables from './python/read_tables.py?raw'
import run from './python/run.py?raw'
import tasks from './python/tasks.py?raw'
import values from './python/values.py?raw'
import writeCells from './python/write_cells.py?raw'
import writeFiles from './python/write_files.py?raw'

// The modules in python/ are laid out by `ruff format`, with two blank lines around each top-level definition. A script
// gets the definitions that it reaches, in this order, which puts each class before the annotations that name it.
const MODULES = [
  model,
  files,
  readTables,
  readArrays,
  readCells,
  values,
  writeCells,
  images,
  metadata,
  columns,
  writeFiles,
  tasks,
  run,
].map((source) => source.replaceAll('\r\n', '\n'))

const DEFINED = /^(?:def (\w+)|class (\w+)|(\w+) =)/gm
const STRING_OR_COMMENT = /""".*?"""|\w?"(?:\\.|[^"\\])*"|\w?'(?:\\.|[^'\\])*'|#[^\n]*/gs
const THIRD_PARTY = /^\w+ (numpy|pyarrow|PIL)\b/

/** Only an f-string holds code, and only the modules have those. */
function namesIn(source: string): string[] {
  const fields = (text: string): string => (text.startsWith('f"') ? (text.match(/\{.*?\}/g) ?? []).join(' ') : ' ')
  return source.replace(STRING_OR_COMMENT, fields).match(/(?<![\w.])[A-Za-z_]\w*/g) ?? []
}

function definitionsOf(module: string): { names: string[]; source: string }[] {
  const body = module.slice(module.search(/^(def |class |@|\w+ =)/m)).trimEnd()
  return body.split('\n\n\n').map((source) => ({
    names: Array.from(source.matchAll(DEFINED), (match) => match[1] ?? match[2] ?? match[3]),
    source,
  }))
}

function importsFor(used: Set<string>): string {
  const plain = new Set<string>()
  const from = new Map<string, Set<string>>()
  for (const [line, module, names] of MODULES.join('').matchAll(/^(?:import .*|from (\w\S*) import (.*))$/gm)) {
    if (!module && used.has(line.split(' ').at(-1)!)) plain.add(line)
    for (const name of names?.split(', ') ?? [])
      if (used.has(name)) from.set(module, (from.get(module) ?? new Set<string>()).add(name))
  }
  const lines = [
    ...[...plain].sort(),
    ...Array.from(from, ([module, names]) => `from ${module} import ${[...names].sort().join(', ')}`).sort(),
  ]
  const groups = [lines.filter((line) => !THIRD_PARTY.test(line)), lines.filter((line) => THIRD_PARTY.test(line))]
  return groups.map((group) => group.join('\n')).join('\n\n')
}

/** The imports and definitions that `source` needs, and no others. */
export function libraryFor(source: string): { imports: string; definitions: string[] } {
  const definitions = MODULES.flatMap(definitionsOf)
  const used = new Set(namesIn(source))
  // Iterating a set also visits what is added meanwhile.
  for (const name of used)
    for (const other of namesIn(definitions.find(({ names }) => names.includes(name))?.source ?? '')) used.add(other)
  return {
    imports: importsFor(used),
    definitions: definitions.filter(({ names }) => names.some((name) => used.has(name))).map((one) => one.source),
  }
}
