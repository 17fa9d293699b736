import { formatNames } from '../../../core/text/format.ts'
import { readTensor } from '../../../dataset/rows.ts'
import type { Context } from '../../../formats/context.ts'
import { isObject, type Json, parseObject } from '../../../formats/sidecars/change.ts'
import { copiedFile, madeFile } from '../folder/files.ts'
import type { FolderFile } from '../folder/part.ts'
import { readText, type Side } from '../folder/side-file.ts'
import { renumbered } from '../renumber.ts'
import { convertedFeature } from './features.ts'
import type { Figure, Figures } from './figures.ts'
import { changesEpisodes, fateOf, featureOf, measure, writtenRows } from './measure.ts'
import { chunkSizeOf, episodeFileName, isLeftOut, type Robot } from './robot.ts'

/** As LeRobot writes its JSON. */
const INDENT = 4

export function changesAnything({ parts }: Robot): boolean {
  return parts.some(({ changes }) => changes.identity !== '')
}

/** meta/info.json */
export async function followInfo(side: Side, robot: Robot, context: Context): Promise<FolderFile | undefined> {
  if (!changesAnything(robot)) return undefined
  const info = structuredClone(robot.info)
  const features = info.features as Json
  for (const part of robot.parts) {
    const { spec, rows } = part.plan
    for (const name of spec.drop) delete features[name]
    for (const plan of spec.columns.filter(({ name }) => rows.count > 0 && !spec.drop.includes(name))) {
      const old = featureOf(robot, plan.name)
      const before = await readTensor(part.dataset, plan.name, rows.at(0), context)
      const { value: after } = await writtenRows(part, plan.name, { ...rows, count: 1 }, context).next()
      if (old && before && after) features[plan.name] = convertedFeature(old, plan, before, after)
    }
  }
  if (robot.losesRows) updateTotals(info, robot)
  return madeFile(side.location, async () => JSON.stringify(info, null, INDENT))
}

function updateTotals(info: Json, robot: Robot): void {
  const set = (key: string, value: (old: number) => number): void => {
    if (typeof info[key] === 'number') info[key] = value(info[key])
  }
  const gone = [...robot.episodes.values()].reduce((sum, { start, end, kept }) => sum + end - start - kept.count, 0)
  const before = Number(info.total_episodes)
  const episodes = renumbered(before, robot.episodeGaps)
  set('total_episodes', () => episodes)
  set('total_frames', (frames) => frames - gone)
  set('total_videos', (videos) => Math.round((videos * episodes) / before))
  set('total_chunks', () => Math.ceil(episodes / chunkSizeOf(robot)))
  const { splits } = info
  if (!isObject(splits)) return
  for (const [name, range] of Object.entries(splits))
    splits[name] = String(range).replace(/\d+/g, (bound) => String(renumbered(Number(bound), robot.episodeGaps)))
}

function nested({ shape, values }: Figure): unknown {
  if (shape.length === 0) return values[0]
  const size = values.length / shape[0]
  return Array.from({ length: shape[0] }, (_, at) =>
    nested({ shape: shape.slice(1), values: values.subarray(at * size, (at + 1) * size) }),
  )
}

function rankOf(value: unknown): number {
  return Array.isArray(value) ? 1 + rankOf(value[0]) : 0
}

/** Edits the statistics of all features in place: those of one episode, or with null those of the whole. */
async function updateStats(
  stats: Json,
  robot: Robot,
  episode: number | null,
  stale: (name: string) => boolean,
  context: Context,
): Promise<void> {
  for (const [name, old] of Object.entries(stats)) {
    if (fateOf(robot, name) === 'dropped') delete stats[name]
    if (!isObject(old) || !stale(name)) continue
    const { all, episodes } = await measure(robot, name, { keys: Object.keys(old), rank: rankOf(old.mean) }, context)
    const figures: Figures | undefined = episode === null ? all : episodes.get(episode)
    for (const [key, figure] of figures ?? []) if (key in old) old[key] = nested(figure)
  }
}

/** Python writes NaN where JSON has no such number. */
function unreadable({ location, warn }: Side): undefined {
  warn(`${location.name} is not valid JSON, so it is copied as it is, and still describes the input.`)
}

/** meta/stats.json */
export async function followStats(side: Side, robot: Robot, context: Context): Promise<FolderFile | undefined> {
  if (!changesAnything(robot)) return undefined
  const stats = parseObject(await readText(side.location, side.openSource, context))
  if (!stats) return unreadable(side)
  const videos = Object.keys(stats).filter((name) => featureOf(robot, name)?.dtype === 'video')
  if (robot.losesRows && videos.length > 0)
    side.warn(
      `Videos are not read, so the statistics of ${formatNames(videos)} in ${side.location.name} still count the frames that are left out.`,
    )
  return madeFile(side.location, async (writing) => {
    const updated = structuredClone(stats)
    await updateStats(updated, robot, null, (name) => ['changed', 'fewer rows'].includes(fateOf(robot, name)), writing)
    return JSON.stringify(updated, null, INDENT)
  })
}

/** Version 2's meta/episodes.jsonl and meta/episodes_stats.jsonl, with a line for each episode. */
export async function followEpisodeLines(side: Side, robot: Robot, context: Context): Promise<FolderFile | undefined> {
  if (!changesAnything(robot)) return undefined
  const text = await readText(side.location, side.openSource, context)
  const lines = text
    .split('\n')
    .filter((line) => line.trim() !== '')
    .map(parseObject)
  if (!lines.every((line) => line !== null)) return unreadable(side)
  if (!robot.losesRows && !lines.some(({ stats }) => stats)) return undefined
  const stale = new Set(Object.keys(robot.info.features as Json).filter((name) => changesEpisodes(robot, name)))
  return madeFile(side.location, async (writing) => {
    const written: string[] = []
    for (const line of structuredClone(lines)) {
      const episode = Number(line.episode_index)
      if (isLeftOut(robot, episode)) continue
      line.episode_index = renumbered(episode, robot.episodeGaps)
      if ('length' in line) line.length = robot.episodes.get(episode)?.kept.count ?? line.length
      if (isObject(line.stats)) await updateStats(line.stats, robot, episode, (name) => stale.has(name), writing)
      written.push(`${JSON.stringify(line)}\n`)
    }
    return written.join('')
  })
}

/** One episode's video, or a folder of its frames. */
export function followEpisodeFile({ location, openSource }: Side, robot: Robot): FolderFile | null | undefined {
  if (!robot.losesRows) return undefined
  const name = episodeFileName(location.name, robot)
  return name === null ? null : copiedFile(location, name, openSource)
}
