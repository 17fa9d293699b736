import { UserError } from '../../../core/errors.ts'
import { formatNames } from '../../../core/text/format.ts'
import type { Dataset, DatasetInfo, Reader } from '../../../dataset/dataset.ts'
import { type RowSelection, within } from '../../../dataset/selection.ts'
import { folderOf } from '../../../dataset/shards/names.ts'
import type { Context } from '../../../formats/context.ts'
import { NO_CHANGES } from '../../../formats/sidecars/change.ts'
import {
  holdsPlainArrays,
  type Target,
  targetLike,
  targetOfArrays,
  TARGETS,
  withoutSuffix,
} from '../../../formats/writers/targets.ts'
import { namedColumns, resolveEdits } from '../../rules/columns.ts'
import { arrange } from '../arrange.ts'
import { type Conversion, membersCalled } from '../conversion.ts'
import type { TypedEdit } from '../edit-flags.ts'
import { keptRows, type NamedDataset } from '../kept-rows.ts'
import { planRobot, type Robot } from '../lerobot/robot.ts'
import { type ExportPlan, planExport } from '../plan.ts'
import type { ExportRequest } from '../request.ts'
import { isForDatasets, type Warning } from '../warnings.ts'
import { withoutEmptied } from './empty-shards.ts'
import { shardFiles } from './files.ts'
import type { OpenFolder } from './open.ts'
import type { FolderFile, Part } from './part.ts'
import { followSideFiles } from './side-files.ts'
import { readText } from './side-file.ts'

export interface FolderPlan {
  parts: Part[]
  /** Of the parts that are not just copied. */
  plans: ExportPlan[]
  files: FolderFile[]
  warnings: Warning[]
}

function hasColumn(info: DatasetInfo, { column }: TypedEdit): boolean {
  return namedColumns(info, column).length > 0
}

/** What a data set's files become where no container is asked for. */
function ownTarget({ info, shards }: Dataset): Target {
  const isModel = info.format === 'torch' || shards[0].location.bundle?.of === 'arrays'
  return isModel ? targetOfArrays(info.format) : targetLike(info.format)
}

function hasField({ fields }: DatasetInfo, name: string): boolean {
  return fields.some((field) => field.name === name)
}

/** Every data set of a folder, such as the splits of one, shard by shard. The page and `convert` both write this plan. */
export async function planFolder(
  folder: OpenFolder,
  conversion: Conversion,
  host: Reader,
  context: Context,
): Promise<FolderPlan> {
  const { members } = folder
  const warnings: Warning[] = []
  const warn = (warning: string): void => void warnings.push(warning)
  const chosen = conversion.dataset === undefined ? members : membersCalled(members, conversion.dataset)
  const edited = chosen.filter(({ dataset }) => conversion.edits.some((edit) => hasColumn(dataset.info, edit)))
  if (edited.length === 0) edited.push(...chosen)
  const rows = await keptRows(members, edited, conversion, context)
  const cards = await foldersWithCards(folder, host, context)

  const parts: Part[] = []
  for (const [index, member] of members.entries()) {
    const { info, shards } = member.dataset
    const request = requestFor(member, { chosen, edited }, conversion, warn)
    request.forDatasets = cards.some((card) => shards[0].location.name.startsWith(card))
    const isKept = request.edits.length + request.drop!.length === 0 && rows[index].count === info.rows
    const isCopied = isKept && !edited.includes(member) && request.target === ownTarget(member.dataset)
    if (isCopied) warnings.push(...info.warnings)
    parts.push(isCopied ? copiedPart(member) : await convertedPart(member, request, rows[index], warn, context))
  }

  const robots: Robot[] = []
  for (const robot of folder.robots) robots.push(await planRobot(robot, parts, warn, context))
  const sides = await followSideFiles(folder.sideFiles, { parts, robots }, { ...host, warn }, context)
  const files = [...parts.flatMap((part) => shardFiles(part, host.openSource)), ...sides]
  const names = new Set<string>()
  const twice = files.find(({ name }) => names.size === names.add(name).size)
  if (twice) throw new UserError(`Two files would both be written as ${twice.name}`)
  const plans = parts.flatMap(({ plan }) => plan ?? [])
  return { parts, plans, files, warnings: [...plans.flatMap((plan) => plan.warnings), ...warnings] }
}

/** A data set takes what it has the columns for. What none has stays in, so that the request's own error says why. */
function requestFor(
  member: NamedDataset,
  { chosen, edited }: Record<'chosen' | 'edited', NamedDataset[]>,
  { edits, drop = [], target, codec }: Conversion,
  warn: (warning: string) => void,
): ExportRequest {
  const { info } = member.dataset
  const share = <T>(items: T[], has: (info: DatasetInfo, item: T) => boolean): T[] =>
    chosen.includes(member)
      ? items.filter((item) => has(info, item) || !chosen.some(({ dataset }) => has(dataset.info, item)))
      : []
  const own = share(edits, hasColumn)
  if (chosen.includes(member) && own.length < edits.length) {
    const lacking = formatNames(edits.flatMap((edit) => (own.includes(edit) ? [] : (edit.column ?? []))))
    warn(
      own.length === 0
        ? `${member.name} lacks the column, so it is copied unchanged.`
        : `${member.name} lacks ${lacking}.`,
    )
  }
  // Splits are loaded together, so one that is not edited still follows the others into their new container.
  const follows =
    edited.includes(member) ||
    (!(target && TARGETS[target].bareArray) && edited.some(({ dataset }) => dataset.info.format === info.format))
  return {
    edits: resolveEdits(info, own),
    drop: share(drop, hasField),
    target: (follows ? target : undefined) ?? ownTarget(member.dataset),
    codec: follows ? codec : undefined,
    folder: true,
  }
}

async function foldersWithCards(
  { sideFiles }: OpenFolder,
  { openSource }: Reader,
  context: Context,
): Promise<string[]> {
  const folders: string[] = []
  for (const side of sideFiles.filter(({ name }) => /(^|\/)README\.md$/.test(name)))
    if (/^\s*---.*^(configs|dataset_info):.*^---/ms.test(await readText(side, openSource, context)))
      folders.push(folderOf(side.name))
  return folders
}

function copiedPart({ dataset }: NamedDataset): Part {
  const outputs = dataset.shards.map(({ location: { name }, rows }) => ({ name, rows }))
  return { dataset, plan: null, changes: NO_CHANGES, outputs }
}

/** `transformers` looks for pytorch_model.bin, or else for model.safetensors. */
function renamed(name: string, suffix: string): string {
  return (withoutSuffix(name) + suffix).replace(/(?<=^|\/)pytorch_(?=model\.safetensors$)/, '')
}

async function convertedPart(
  { dataset }: NamedDataset,
  request: ExportRequest,
  rows: RowSelection,
  warn: (warning: string) => void,
  context: Context,
): Promise<Part> {
  const plan = await planExport(dataset, request, context, rows)
  const file = await dataset.shards[0].open(context)
  const { target } = request
  const { savedAs, suffixes } = TARGETS[target]
  const forDatasets = isForDatasets(request, file)
  if (forDatasets && holdsPlainArrays(target)) warn(`Hugging Face datasets cannot load ${suffixes[0]} files.`)
  const usual = (forDatasets ? savedAs : undefined) ?? suffixes[0]
  const suffix = target === dataset.info.format ? undefined : usual
  const outputs = dataset.shards.map(({ location, firstRow, rows: count }) => ({
    name: suffix ? renamed(location.name, suffix) : location.name,
    rows: within(rows, firstRow, firstRow + count).count,
  }))
  return {
    dataset,
    plan,
    changes: plan.spec.named ? NO_CHANGES : arrange(file, plan.spec).changes,
    suffix,
    outputs: withoutEmptied(dataset, outputs),
  }
}
