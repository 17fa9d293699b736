import type { Dataset, Reader } from '../../../dataset/dataset.ts'
import { scanField } from '../../../dataset/rows.ts'
import { type RowSelection, within } from '../../../dataset/selection.ts'
import { cellValue } from '../../../formats/arrow/cell-value.ts'
import type { Context } from '../../../formats/context.ts'
import { isObject, type Json, parseObject } from '../../../formats/sidecars/change.ts'
import type { Location } from '../../../formats/sources/source.ts'
import { withRecipes } from '../../rules/view.ts'
import { EPISODE_FIELD } from '../episode-field.ts'
import { type Episode, readEpisodes } from '../episodes.ts'
import type { Part } from '../folder/part.ts'
import { readText } from '../folder/side-file.ts'
import type { ExportPlan } from '../plan.ts'
import { type Gaps, gapsOf, renumbered } from '../renumber.ts'
import type { Measured } from './figures.ts'

// LeRobot keeps frames under data/ and describes them under meta/. Version 2 has a file for each episode, and version 3
// puts many in one. Both look episodes and frames up by their numbers, so these must run from 0 without gaps.

const INFO = 'meta/info.json'
const FRAME_FIELD = 'index'
const EPISODE_NAME = /(?<=(?:^|\/)episode[-_])\d+(?=[./])/
const DEFAULT_CHUNK_SIZE = 1000

export interface RobotFolder {
  folder: string
  info: Json
}

/** `written` reads the rows as the export writes them. */
export type ConvertedPart = Part & { plan: ExportPlan; written: Dataset }

export interface RobotEpisode extends Episode {
  part: ConvertedPart
  kept: RowSelection
}

export interface Robot extends RobotFolder {
  parts: ConvertedPart[]
  /** By the number that each has in the input. */
  episodes: Map<number, RobotEpisode>
  episodeGaps: Gaps
  frameGaps: Gaps
  losesRows: boolean
  /** Several files hold a feature's statistics, which are worked out once. */
  measured: Map<string, Promise<Measured>>
}

export async function findRobots(
  locations: Location[],
  { openSource }: Reader,
  context: Context,
): Promise<RobotFolder[]> {
  const robots: RobotFolder[] = []
  for (const location of locations.filter(({ name }) => `/${name}`.endsWith(`/${INFO}`))) {
    const info = parseObject(await readText(location, openSource, context))
    if (info?.codebase_version && isObject(info.features))
      robots.push({ folder: location.name.slice(0, -INFO.length), info })
  }
  return robots
}

/** The tables of episodes and tasks are Parquet files, but no data sets. */
export function isRobotMetadata(name: string, robots: RobotFolder[]): boolean {
  return robots.some(({ folder }) => name.startsWith(`${folder}meta/`))
}

/** Works out what becomes of each episode, and has the parts close the gaps in their counters and file names. */
export async function planRobot(
  found: RobotFolder,
  all: Part[],
  warn: (warning: string) => void,
  context: Context,
): Promise<Robot> {
  const parts: ConvertedPart[] = []
  for (const { plan, dataset, ...part } of all) {
    if (plan && dataset.shards[0].location.name.startsWith(`${found.folder}data/`))
      parts.push({ ...part, plan, dataset, written: await withRecipes(dataset, plan.request.edits, context) })
  }
  const episodes = new Map<number, RobotEpisode>()
  for (const part of parts.filter(({ changes }) => changes.identity !== '')) {
    for (const episode of (await readEpisodes(part.dataset, context)) ?? episodesByFile(part))
      episodes.set(episode.number, { ...episode, part, kept: within(part.plan.rows, episode.start, episode.end) })
  }
  const cut = [...episodes.values()].filter(({ kept, start, end }) => kept.count < end - start)
  const episodeGaps = gapsOf(cut.filter(({ kept }) => kept.count === 0).map(({ number }) => number))
  const frameGaps = gapsOf(await framesGone(cut, context))
  const robot = { ...found, parts, episodes, episodeGaps, frameGaps, losesRows: cut.length > 0, measured: new Map() }

  if (parts.some(({ suffix }) => suffix)) warn('LeRobot reads only Parquet files, so it will not load the result.')
  if (cut.some(({ kept }) => kept.count > 0))
    warn(
      'Some episodes lose only part of their frames. The rest keep their timestamps and videos, and LeRobot may refuse the gaps. Leave out whole episodes for it.',
    )
  if (!robot.losesRows) return robot
  for (const { plan, outputs } of parts) {
    plan.spec.counters = [
      { name: EPISODE_FIELD, gaps: episodeGaps },
      { name: FRAME_FIELD, gaps: frameGaps },
    ]
    for (const output of outputs) output.name = output.name && episodeFileName(output.name, robot)
  }
  return robot
}

function episodesByFile({ dataset }: Part): Episode[] {
  return dataset.shards.map(({ location, firstRow, rows }, index) => ({
    number: Number(EPISODE_NAME.exec(location.name)?.[0] ?? index),
    start: firstRow,
    end: firstRow + rows,
  }))
}

async function framesGone(episodes: RobotEpisode[], context: Context): Promise<number[]> {
  const gone: number[] = []
  for (const { part, start, end, kept } of episodes) {
    const field = part.dataset.info.fields.findIndex(({ name }) => name === FRAME_FIELD)
    const goes = (row: number): boolean => within(kept, row, row + 1).count === 0
    if (field < 0) continue
    for await (const { firstRow, array } of scanField(part.dataset, [field], start, end, context))
      for (let at = 0; at < array.length; at++) if (goes(firstRow + at)) gone.push(Number(cellValue(array, at)))
  }
  return gone
}

export function isLeftOut({ episodes }: Robot, episode: number): boolean {
  return episodes.get(episode)?.kept.count === 0
}

export function chunkSizeOf({ info }: Robot): number {
  return Number(info.chunks_size) || DEFAULT_CHUNK_SIZE
}

/** The new name of a file that holds one episode; null if that is left out. */
export function episodeFileName(name: string, robot: Robot): string | null {
  const own = name.slice(robot.folder.length)
  const digits = EPISODE_NAME.exec(own)?.[0]
  if (digits === undefined) return name
  if (isLeftOut(robot, Number(digits))) return null
  const episode = renumbered(Number(digits), robot.episodeGaps)
  const padded = (number: number) => (old: string) => String(number).padStart(old.length, '0')
  const chunk = Math.floor(episode / chunkSizeOf(robot))
  return robot.folder + own.replace(EPISODE_NAME, padded(episode)).replace(/(?<=\/chunk-)\d+(?=\/)/, padded(chunk))
}
