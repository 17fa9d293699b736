import { spawn } from 'node:child_process'
import { once } from 'node:events'
import {
  chmodSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs'
import { dirname } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { inFolder } from './cli.ts'
import { npyBytes, writeLargeNpy } from './npy.ts'
import { cli } from './paths.ts'

function withFiles(files: Record<string, number[]>) {
  const folder = inFolder()
  const put = (name: string, values: number[]) => {
    mkdirSync(dirname(folder.at(name)), { recursive: true })
    writeFileSync(folder.at(name), npyBytes('|u1', [2], Uint8Array.from(values)))
  }
  for (const [name, values] of Object.entries(files)) put(name, values)
  return { ...folder, put, values: (name: string) => [...readFileSync(folder.at(name)).subarray(-2)] }
}

test.each([[[]], [['--force']]])('a rerun %j writes a shard again that was replaced by an older file', (force) => {
  const { run, at, put, values } = withFiles({
    'in/0.npy': [1, 2],
    'in/1.npy': [3, 4],
    'in/2.npy': [5, 6],
    'in/3.npy': [7, 8],
    'in/4.npy': [200, 0],
  })
  const args = ['convert', 'in', 'out', '--flip', '0', '--cast', 'int8']
  expect(run(...args).status).toBe(2)
  expect(values('out/0.npy')).toEqual([2, 1])
  const kept = statSync(at('out/1.npy')).ino

  put('corrected.npy', [11, 12])
  utimesSync(at('corrected.npy'), 1e9, 1e9)
  renameSync(at('corrected.npy'), at('in/0.npy'))
  for (const gone of ['in/2.npy', 'in/4.npy']) rmSync(at(gone))
  expect(run(...args, ...force).status).toBe(0)
  expect([values('out/0.npy'), statSync(at('out/1.npy')).ino]).toEqual([[12, 11], kept])
  expect(readdirSync(at('out'))).toEqual(['0.npy', '1.npy', '3.npy'])
})

describe.skipIf(process.platform === 'win32')('no input is written over, or read twice', () => {
  const INPUTS = { 'n/data/0.npy': [1, 2], 'n/data/1.npy': [3, 4], 'n/data/data/0.npy': [5, 6] }

  test.each<[string, string[], ((at: (name: string) => string) => void)?]>([
    ['a shard', ['n/data/data', 'n/data/data/0.npy']],
    [
      'a shard behind a symbolic link',
      ['n/data/data', 'link/0.npy'],
      (at) => symlinkSync(at('n/data/data'), at('link')),
    ],
    ['a hard link to a shard', ['n/data/data', 'hard.npy'], (at) => linkSync(at('n/data/data/0.npy'), at('hard.npy'))],
    ['a new folder behind a link', ['n/data', 'link/new/out'], (at) => symlinkSync(at('n/data'), at('link'))],
    ['the parent folder', ['n/data', 'n']],
    [
      'a folder with a link into the input',
      ['n/data', 'out'],
      (at) => (mkdirSync(at('out')), symlinkSync(at('n/data'), at('out/data'))),
    ],
    ['the recipe as the output', ['n/data/0.npy', 'out.npy', '--save-recipe', './out.npy']],
    ['the recipe as the input', ['n/data/0.npy', 'out.npy', '--save-recipe', 'n/data/0.npy']],
    ["the recipe as a folder's file", ['n/data', 'out', '--save-recipe', 'out/1.npy']],
  ])('%s', (_, args, arrange) => {
    const { run, at, cwd, values } = withFiles(INPUTS)
    arrange?.(at)
    const before = readdirSync(cwd)
    const { status, stderr } = run('convert', ...args, '--flip', '0', '--force')
    expect([status, stderr]).toEqual([2, expect.stringMatching(/somewhere else|folder outside/)])
    expect([readdirSync(cwd), Object.keys(INPUTS).map(values)]).toEqual([before, Object.values(INPUTS)])
  })

  test('its own earlier output', () => {
    const { run, at } = withFiles({ 'd/0.npy': [1, 2], 'd/1.npy': [3, 4] })
    const args = ['convert', 'd', 'd/all.npy', '--force']
    expect(run(...args).stderr).toMatch(/find its rows twice\.\n[^]*Wrote 2 rows/)
    const first = readFileSync(at('d/all.npy'))
    expect([run(...args).status, readFileSync(at('d/all.npy'))]).toEqual([2, first])
  })
})

test.skipIf(process.platform === 'win32')('--force keeps the mode of the file that it replaces', () => {
  const { run, at, values } = withFiles({ 'in/0.npy': [1, 2], 'out/0.npy': [0, 0], 'out/old.npy': [0, 0] })
  chmodSync(at('out/0.npy'), 0o640)
  expect(run('convert', 'in', 'out', '--force').stderr).toContain('out also holds "old.npy"')
  expect([statSync(at('out/0.npy')).mode & 0o777, values('out/0.npy')]).toEqual([0o640, [1, 2]])
})

test("a killed run's temporary file goes with the next, and a live one's stays", async () => {
  const { run, at, cwd } = withFiles({ 'small.npy': [1, 2] })
  writeLargeNpy(at('in.npy'), [40_000, 500, 500])
  const child = spawn(process.execPath, [cli, 'convert', 'in.npy', 'out.parquet', '--rows-axis', '0', '--to', '1,0'], {
    cwd,
  })
  await vi.waitFor(() => expect(readdirSync(cwd)).toHaveLength(3), { timeout: 60_000 })
  child.kill('SIGKILL')
  await once(child, 'exit')
  const live = `.out.parquet.${process.pid}-1.stridescope-partial`
  writeFileSync(at(live), '')
  expect(run('convert', 'small.npy', 'out.parquet').status).toBe(0)
  expect(readdirSync(cwd)).toEqual([live, 'in.npy', 'out.parquet', 'small.npy'])
})
