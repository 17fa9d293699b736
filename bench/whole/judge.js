import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { listLocations } from '../../src/cli/locations.ts'
import { openSource } from '../../src/cli/open-source.ts'
import { isProblem } from '../../src/core/doctor/finding.ts'
import { applyRecipe } from '../../src/core/recipe/apply.ts'
import { numberReader } from '../../src/core/tensor/dtype.ts'
import { elementCount } from '../../src/core/tensor/tensor.ts'
import { openCollection } from '../../src/dataset/collection.ts'
import { openMember } from '../../src/dataset/open.ts'
import { readTensor } from '../../src/dataset/rows.ts'
import { parseRecipeFile, recipeFileText } from '../../src/jobs/export/recipe-file.ts'
import { withRecipes } from '../../src/jobs/rules/view.ts'
import { fixesOf, withFixes } from '../../src/jobs/scan/repairs.ts'
import { scanCollection } from '../../src/jobs/scan/scan.ts'

const host = { openSource }
const LEAST_SHARE = 0.8

const membersOf = async (folder) => (await openCollection(await listLocations(folder), host, {})).members

function judgeFindings(report, truth) {
  const found = report.datasets.flatMap(({ columns }) =>
    columns.flatMap(({ name, findings }) => findings.map((finding) => ({ ...finding, column: name }))),
  )
  const problems = found.filter(isProblem)
  const told = problems.map(({ message }) => message).join(' ')
  const expected = problems.filter(({ kind, column }) => kind === truth.finding && column === truth.column)
  const rows = expected[0]?.rows ?? null
  const isBgr = found.some(({ kind }) => kind === 'colour-order')
  if (problems.length > expected.length || (truth.rows && rows?.some((row) => !truth.rows.includes(row))))
    return { verdict: 'false alarm', told, isBgr }
  const hasRows = truth.rows ? rows?.length >= LEAST_SHARE * truth.rows.length : rows === null
  const isExact = !truth.finding || (expected.length === 1 && hasRows)
  return { verdict: isExact ? 'exact' : 'missed', told: `${told} ${truth.rows ?? ''}`, isBgr }
}

function areAlike(a, b) {
  const [ours, theirs] = [a, b].map((tensor) => applyRecipe(tensor, {}, 'logical'))
  if (ours.dtype !== theirs.dtype || ours.shape.join() !== theirs.shape.join()) return false
  const [own, other] = [ours, theirs].map(({ dtype, bytes }) => numberReader(dtype, bytes))
  const slack = ours.dtype === 'float16' ? 4e-3 : 1e-5
  for (let at = elementCount(ours.shape) - 1; at >= 0; at--) if (Math.abs(own(at) - other(at)) > slack) return false
  return true
}

/** Whether the saved recipe mends most faulty rows, and spoils no sound one. */
async function isMended(folder, report) {
  const text = recipeFileText(withFixes([], fixesOf(report)))
  const { edits } = parseRecipeFile(new TextEncoder().encode(text), 'fix.json')
  const counts = { faulty: 0, mended: 0, spoilt: 0 }
  const cleanMembers = await membersOf(join(folder, 'clean'))
  const cleanFiles = cleanMembers.flatMap((member) => member.shards.map((shard) => ({ ...member, shards: [shard] })))
  for (const member of await membersOf(join(folder, 'data'))) {
    const data = await openMember(member, {}, host, {})
    const repaired = await withRecipes(data, edits, {})
    for (const { location, firstRow, rows } of data.shards) {
      const clean = await openMember(
        cleanFiles.find(({ shards }) => shards[0].name === location.name),
        {},
        host,
        {},
      )
      for (const { name } of data.info.columns) {
        for (let row = 0; row < rows; row++) {
          const wanted = await readTensor(clean, name, row, {})
          const wasRight = areAlike(await readTensor(data, name, firstRow + row, {}), wanted)
          const isRight = areAlike(await readTensor(repaired, name, firstRow + row, {}), wanted)
          if (!wasRight) counts.faulty++
          if (wasRight !== isRight) counts[isRight ? 'mended' : 'spoilt']++
        }
      }
      await clean.close()
    }
    await data.close()
  }
  return counts.spoilt === 0 && counts.mended >= LEAST_SHARE * counts.faulty
}

export async function score(root, only) {
  const table = {}
  for (const truth of JSON.parse(readFileSync(join(root, 'truth.json'), 'utf8'))) {
    if (only && !truth.kind.match(only)) continue
    const folder = join(root, truth.case)
    const members = await membersOf(join(folder, 'data'))
    const report = (await scanCollection({ members, options: {}, depth: 'findings' }, host, {})).report()
    const { verdict, told, isBgr } = judgeFindings(report, truth)
    const canMend = existsSync(join(folder, 'clean'))
    const mended = canMend && (await isMended(folder, report))
    if (verdict !== 'exact' || canMend !== mended)
      console.log(truth.case, truth.kind, verdict, canMend === mended ? '' : 'not mended', told)
    for (const kind of [truth.kind, 'all']) {
      const line = (table[kind] ??= {
        cases: 0,
        exact: 0,
        missed: 0,
        'false alarm': 0,
        mendable: 0,
        mended: 0,
        'BGR note': 0,
      })
      line.cases++
      line[verdict]++
      line.mendable += canMend
      line.mended += mended
      line['BGR note'] += isBgr
    }
  }
  const { all, ...kinds } = table
  console.table({ ...kinds, all })
}
