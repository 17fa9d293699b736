import { open, readFile } from 'node:fs/promises'
import { UserError } from '../../core/errors.ts'
import { plural } from '../../core/text/format.ts'
import type { TypedEdit } from '../../jobs/export/edit-flags.ts'
import { recipeFileText } from '../../jobs/export/recipe-file.ts'
import type { ColumnEdit } from '../../jobs/export/request.ts'
import { isSavedStatistics, parseReference, type Reference } from '../../jobs/scan/reference.ts'
import { fixesOf, withFixes } from '../../jobs/scan/repairs.ts'
import type { ScanReport } from '../../jobs/scan/report.ts'
import type { Scan } from '../../jobs/scan/scan.ts'
import { joinFixes } from '../../jobs/scan/twins.ts'
import { verdictOf } from '../../jobs/scan/verdict.ts'
import { checkJson, checkText } from '../check-output.ts'
import { alreadyExists, exists, writeOutput } from '../output-file.ts'
import { madeForInput } from '../saved-recipe.ts'
import { reportTrouble, type ScanOptions, scanTarget } from '../scanning.ts'
import { print, printJson, printNote } from '../terminal.ts'

interface CheckOptions extends ScanOptions {
  like?: string
  saveRecipe?: string
  force?: boolean
}

export async function check(targets: string[], typed: TypedEdit[], options: CheckOptions): Promise<void> {
  const { like, saveRecipe, json } = options
  if (saveRecipe !== undefined && targets.length > 1)
    throw new UserError('--save-recipe takes one file or folder, as convert does')
  if (saveRecipe !== undefined && !options.force && (await exists(saveRecipe))) throw alreadyExists(saveRecipe)
  const reference = like === undefined ? undefined : await loadReference(like, options)
  const reports: ScanReport[] = []
  let saved: string | undefined
  for (const target of targets) {
    const scan = await scanTarget(target, typed, options, 'findings')
    const report = scan.report(reference)
    reports.push(report)
    const isWhole = report.datasets.every(({ error }) => !error)
    if (saveRecipe !== undefined && isWhole) saved = await saveFixes(target, scan, report, saveRecipe, options)
  }
  const all = { datasets: reports.flatMap(({ datasets }) => datasets) }
  const { text, problems } = verdictOf(all)
  const summary = [text, ...(saved ? [saved] : [])]
  if (json) {
    printJson(checkJson(reports))
    printNote(summary)
  } else print([...checkText(reports), ...summary])
  reportTrouble(all)
  if (problems > 0) process.exitCode = 1
}

async function loadReference(path: string, { rowsAxis, raw, sample }: CheckOptions): Promise<Reference> {
  // Whatever is no readable file is left to the opener of data sets, whose errors say why.
  const head = await firstBytes(path).catch(() => null)
  if (head && (isSavedStatistics(head) || /\.json$/i.test(path))) return parseReference(await readFile(path), path)
  try {
    const scan = await scanTarget(path, [], { rowsAxis, raw, sample }, 'findings')
    reportTrouble(scan.report())
    const reference = scan.asReference()
    if (reference.some(({ columns }) => columns.some(({ profile }) => profile))) return reference
    throw new UserError('It holds no tensor, so there is nothing to hold the data to')
  } catch (error) {
    throw error instanceof UserError ? new UserError(`The reference, ${path}: ${error.message}`) : error
  }
}

async function firstBytes(path: string): Promise<Uint8Array> {
  const file = await open(path)
  try {
    const { buffer, bytesRead } = await file.read(new Uint8Array(256))
    return buffer.subarray(0, bytesRead)
  } finally {
    await file.close()
  }
}

/** Gives the line that says what was written. */
async function saveFixes(
  target: string,
  scan: Scan,
  report: ScanReport,
  path: string,
  options: CheckOptions,
): Promise<string> {
  const fixes = fixesOf(report)
  const edits = await madeForInput(target, options, withFixes(scan.edits, joinFixes(report, fixes)))
  const text = recipeFileText(edits as ColumnEdit[])
  await writeOutput(path, options.force ?? false, (sink) => sink([new TextEncoder().encode(text)]))
  const left = verdictOf(report).problems - fixes.length
  const sampled = report.datasets.some(({ rows, columns }) => columns.some(({ rowsRead }) => rowsRead < rows))
  return [
    `Wrote ${path}, which mends ${plural(fixes.length, 'problem')}.`,
    ...(left > 0 ? [`${plural(left, 'problem')} ${left === 1 ? 'has' : 'have'} no fix.`] : []),
    ...(sampled && fixes.length > 0 ? ['Rows outside the sample may need mending too.'] : []),
  ].join(' ')
}
