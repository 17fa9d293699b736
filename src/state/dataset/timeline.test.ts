import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { blobAt } from '../../../test/datasets.ts'
import { openTab } from '../../../test/fake-shell.ts'
import { JOINTS, ROBOT } from '../../../test/robot.ts'
import { mediaOf } from '../../core/media.ts'
import { recipeFromEntries } from '../../core/recipe/flags.ts'
import { listRows, unionOf } from '../../core/recipe/ranges.ts'
import { CLIP_ROWS, clipFrom, clipStart } from '../../jobs/timeline/clip.ts'
import { until } from '../store.ts'
import { createPlayer } from './player.ts'

const FILES = Object.entries(ROBOT).map(([name, content]) => blobAt(`robot/${name}`, content))

async function openRobot(files = FILES) {
  const tab = await openTab()
  await tab.drop(...files)
  await until(tab.app.navigation, ({ current }) => current !== null)
  tab.current.display.setView('time')
  await tab.settle()
  return tab
}

describe('a recording', () => {
  test('has the rate, the joints and the videos of its info.json, or else the rate of its timestamps', async () => {
    const { recording } = (await openRobot()).current.timeline.getState()
    expect(recording).toMatchObject({ rate: { fps: 20 }, videos: ['side'] })
    expect(recording!.names.get('action')).toEqual(JOINTS)
    const alone = await openRobot(FILES.slice(0, 1))
    expect(alone.current.timeline.getState().recording).toMatchObject({ rate: { fps: 30 }, videos: [] })
  })

  test('has episodes by any column, also where their rows take turns', async () => {
    const tab = await openRobot()
    const { timeline } = tab.current
    const listed = () =>
      timeline.getState().episodes!.map(({ label, ranges }) => `${label}: ${listRows(ranges).join()}`)
    expect(listed()).toEqual(['0: 0,1,2,3,4,5', '1: 6,7,8,9', '7: 10,11'])
    timeline.setField('task_index')
    await tab.settle()
    expect(listed()).toEqual(['0: 0,2,4,6,8,10', '1: 1,3,5,7,9,11'])
  })

  test('keeps its episode in the address, where a row says more', async () => {
    const tab = await openRobot()
    const { timeline, selection } = tab.current
    const rowAt = async (view: string) => {
      tab.current.restore(new URLSearchParams(view), false)
      await tab.settle()
      return selection.getState().row
    }
    timeline.showEpisode(2)
    expect(String(tab.current.savedView())).toContain('row=10&view=time&episode=7')
    expect(await rowAt('view=time&episode=1')).toBe(6)
    expect(await rowAt('view=time&episode=1&row=2')).toBe(2)
    expect(await rowAt('view=time&episodes-by=task_index&episode=1')).toBe(1)
    expect(String(tab.current.savedView())).toContain('episodes-by=task_index&episode=1')
    await rowAt('view=time&episode=3')
    expect(tab.message?.text).toBe('No row has episode_index = 3')
    await rowAt('view=picture')
    expect(String(tab.current.savedView())).not.toContain('episode')
  })

  test('plots vectors after their edits, and a joint keeps its name', async () => {
    const { call } = (await openRobot()).current
    const rules = [{ index: 0, recipe: recipeFromEntries([['scale', '2']]), ranges: [3, 4], whole: false, flat: true }]
    const edited = { column: 'action', rules, recipe: recipeFromEntries([['take', '0=2,1']]) }
    const [track] = await call('tracks', { columns: [{ ...edited, names: JOINTS }], from: 0 })
    expect(track).toMatchObject({ shows: 'lines', names: ['grip', 'lift'] })
    const { traces } = await call('series', { source: { ...edited, lines: 2 }, clip: [1, 2, 3, 5, 11, 12] })
    expect(traces.map(({ values }) => [...values])).toEqual([
      [-1, -6, -4, -11],
      [101, 206, NaN, 111],
    ])
    expect([...traces[1].known]).toEqual([1, 1, 1, 1])
    const ofAnotherSize = await call('series', { source: { ...edited, lines: 3 }, clip: [0, 2] })
    expect([...ofAnotherSize.traces[0].known]).toEqual([0, 0])
  })
})

test('the part of a long episode holds the row, and is the slice of its rows that it says', () => {
  const bound = fc.nat(3 * CLIP_ROWS)
  const range = fc.tuple(bound, bound).map(([a, b]): [number, number] => [Math.min(a, b), Math.max(a, b) + 1])
  fc.assert(
    fc.property(fc.array(range, { minLength: 1, maxLength: 4 }), fc.nat(), (ranges, pick) => {
      const episode = unionOf(ranges)
      const rows = listRows(episode)
      const row = rows[pick % rows.length]
      const start = clipStart(episode, row)
      const clip = listRows(clipFrom(episode, start))
      return clip.includes(row) && clip.join() === rows.slice(start, start + CLIP_ROWS).join()
    }),
    { numRuns: 25 },
  )
})

describe('the player', () => {
  async function mounted() {
    const tab = await openRobot()
    const { selection } = tab.current
    const player = createPlayer<string>(selection)
    const held = new Map<number, () => void>()
    const late = new Set<number>()
    const load = (row: number) =>
      new Promise<string>((give) => (late.has(row) ? held.set(row, () => give(`late ${row}`)) : give(`frame ${row}`)))
    const mount = async (...rows: number[]) => (player.mount({ rows: Uint32Array.from(rows), load }), tab.settle())
    return { tab, selection, player, held, late, mount, frame: () => player.getState().shown?.frame }
  }

  test('keeps the rate, stops at the end with that row selected, and starts again', async () => {
    const { tab, selection, player, mount, frame } = await mounted()
    await mount(0, 2, 4, 6, 8)
    player.play()
    const seen = Array.from({ length: 5 }, () => (player.advance(1 / 64, 32), frame()))
    expect(seen).toEqual(['frame 0', 'frame 2', 'frame 2', 'frame 4', 'frame 4'])
    expect(selection.getState().row).toBe(0)
    player.advance(0.2, 32)
    expect([player.getState().isPlaying, selection.getState().row]).toEqual([false, 8])
    player.play()
    await tab.settle()
    expect([player.getState().isPlaying, frame()]).toEqual([true, 'frame 0'])
  })

  test('waits for a late picture, says so, and does not hurry afterwards', async () => {
    const { tab, player, held, late, mount, frame } = await mounted()
    late.add(2).add(3)
    await mount(0, 1, 2, 3, 4, 5, 6, 7, 8, 9)
    player.play()
    player.advance(1, 30)
    expect([frame(), player.getState().slowedTo]).toEqual(['frame 1', 1])
    held.forEach((give) => give())
    await tab.settle()
    player.advance(0.001, 30)
    expect(frame()).toBe('late 2')
  })

  test('leaves a row of another episode selected', async () => {
    const { selection, player, mount } = await mounted()
    await mount(0, 1, 2)
    player.play()
    selection.select({ row: 9 })
    player.pause()
    expect(selection.getState().row).toBe(9)
  })
})

test.each([
  ['RIFF$\0\n\0WAVEfmt ', 'sound WAV'],
  ['fLaC\0\0\0"', 'sound FLAC'],
  ['ID3\x04\0\0', 'sound MP3'],
  [`\xff\xfb\x90\x64${'\0'.repeat(32)}Info`, 'sound MP3'],
  ['\0\0\0 ftypisom', 'video MP4'],
  ['\x1aE\xdf\xa3\x9fB\x86\x81\x01B\x82\x84webm', 'video WebM'],
  ['\xff\xfb\xfa\xff\xfb\xfa'.repeat(20), undefined],
  ['RIFF$\0\0\0WEBPVP8 ', undefined],
])('the start of file %# is told from pixels', (head, expected) => {
  const media = mediaOf(Buffer.from(head, 'latin1'))
  expect(media ? `${media.kind} ${media.format}` : undefined).toBe(expected)
})
