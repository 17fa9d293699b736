import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { text } from 'node:stream/consumers'
import { describe, expect, test, vi } from 'vitest'
import { inFolder } from './cli.ts'
import { npyBytes, writeLargeNpy } from './npy.ts'
import { cli, fixture } from './paths.ts'

const counting = (count: number, from = 0) => Uint8Array.from({ length: count }, (_, index) => from + index)
const valuesIn = (path: string, count: number) => [...readFileSync(path).subarray(-count)]

function withInput() {
  const folder = inFolder()
  writeFileSync(folder.at('in.npy'), npyBytes('|u1', [2, 3, 5, 7], counting(210)))
  return folder
}

test.each(['parquet', 'arrow', 'arrows'])(
  'channels-last moves the bytes of a %s file and keeps their meaning',
  (suffix) => {
    const { run, at } = withInput()
    run('convert', 'in.npy', `chw.${suffix}`, '--rows-axis', '0', '--as', 'NCHW')
    expect(run('convert', `chw.${suffix}`, `last.${suffix}`, '--to', 'HWC', '--keep-logical').status).toBe(0)
    expect(JSON.parse(run('inspect', `last.${suffix}`, '--json').stdout).columns).toMatchObject([
      { shape: [5, 7, 3], dimNames: ['H', 'W', 'C'], permutation: [2, 0, 1] },
    ])
    run('extract', `last.${suffix}`, '--row=-1', '--physical', '-o', 'physical.npy')
    run('extract', `last.${suffix}`, '--row=-1', '-o', 'logical.npy')
    expect(valuesIn(at('physical.npy'), 105)).toEqual(
      Array.from({ length: 105 }, (_, at) => 105 + (at % 3) * 35 + Math.floor(at / 3)),
    )
    expect(valuesIn(at('logical.npy'), 105)).toEqual([...counting(105, 105)])
  },
)

test('a crop that lies outside the rows brings a warning', () => {
  const { run } = withInput()
  expect(run('convert', 'in.npy', 'empty.arrow', '--take', '2=100:200').stderr).toContain('leaves no element')
  expect(run('convert', 'in.npy', 'some.arrow', '--take', '2=4:200').stderr).not.toContain('Warning')
})

describe('a failure names its cause and leaves nothing', () => {
  test.each([
    [['out.parquet', '--as', '4,4'], /needs 16 elements, but the row has 210/],
    [['out.parquet', '--rows-axis', '0', '--cast', 'int8'], /row 1: Cannot cast to int8: 128/],
    [['out.parquet', '--column', 'aray'], /Did you mean "array"/],
    [['out.parquet', '--stride', '1'], /--strides/],
    [['out.parquet', '--at', '0'], /they need one/],
    [['out.csv'], /suffix/],
    [['out.arrow', '--compression', 'snappy'], /none, lz4, zstd/],
    [['out.arrow', '--type', 'image'], /H × W/],
    [['no/out.arrow'], /no such file or directory/],
    [['in.npy'], /--force/],
  ])('%j', (args, message) => {
    const { run, cwd } = withInput()
    const { status, stderr } = run('convert', 'in.npy', ...args)
    expect([status, readdirSync(cwd)]).toEqual([2, ['in.npy']])
    expect(stderr).toMatch(message)
    expect(stderr).not.toMatch(/\n\s+at /)
  })

  test.skipIf(process.platform === 'win32')('a disk with no room', () => {
    const { cwd, at } = inFolder()
    writeLargeNpy(at('in.npy'), [100, 10_000])
    const command = ['-c', 'ulimit -f 64; exec "$@"', '-', process.execPath, cli, 'convert', 'in.npy', 'out.arrow']
    const { status, stderr } = spawnSync('sh', command, { cwd, encoding: 'utf8' })
    expect([status, readdirSync(cwd)]).toEqual([2, ['in.npy']])
    expect(stderr).toContain('Cannot write out.arrow: file too large')
  })

  test.skipIf(process.platform === 'win32')('Ctrl-C', async () => {
    const { cwd, at } = inFolder()
    writeLargeNpy(at('in.npy'), [40_000, 500, 500])
    const child = spawn(
      process.execPath,
      [cli, 'convert', 'in.npy', 'out.parquet', '--rows-axis', '0', '--to', '1,0'],
      { cwd },
    )
    await vi.waitFor(() => expect(readdirSync(cwd)).toHaveLength(2), { timeout: 60_000 })
    const stderr = text(child.stderr)
    child.kill('SIGINT')
    expect(await once(child, 'exit')).toEqual([2, null])
    expect([await stderr, readdirSync(cwd)]).toEqual([
      expect.stringMatching(/\nstridescope: Interrupted\n$/),
      ['in.npy'],
    ])
  })
})

test.each([
  [['inpsect', 'in.npy', '--json'], 'Did you mean "inspect"?'],
  [['--prot', '1'], 'Did you mean --port?'],
  [['inspect', 'in.npy', '--jsno'], 'Did you mean --json?'],
])('%j gets the nearest match', (args, message) => {
  expect(withInput().run(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) })
})

test('--force can replace the input itself, which extract never does', () => {
  const { run, at } = withInput()
  expect(run('extract', 'in.npy', '--take', '0=0', '-o', 'in.npy').status).toBe(2)
  expect(run('convert', 'in.npy', 'in.npy', '--rows-axis', '0', '--flip', '2', '--force').status).toBe(0)
  expect(valuesIn(at('in.npy'), 7)).toEqual([209, 208, 207, 206, 205, 204, 203])
})

test('a recipe saved in version 1 gives the same result, however an editor saves it', () => {
  const { run, at } = withInput()
  const saved = readFileSync(fixture('recipe-v1.json'), 'utf8')
  for (const content of [saved, `\ufeff${saved.replaceAll('\n', '\r\n')}`]) {
    writeFileSync(at('fix.json'), content)
    expect(run('convert', 'in.npy', 'out.arrow', '--recipe', 'fix.json', '--force').status).toBe(0)
    run('extract', 'out.arrow', '--physical', '-o', 'row.npy')
    expect(valuesIn(at('row.npy'), 8)).toEqual([13, 0, 3, 0, 11, 0, 1, 0])
  }
  writeFileSync(at('fix.json'), saved.replace('"flip"', '"flop"'))
  expect(run('convert', 'in.npy', 'no.arrow', '--recipe', 'fix.json').stderr).toContain(
    'columns.0.recipe.flop: this key is unknown',
  )
})

describe('a folder', () => {
  function withShards() {
    const folder = inFolder()
    mkdirSync(folder.at('in'))
    for (const index of [0, 1, 2, 3])
      writeFileSync(folder.at(`in/${index}.npy`), npyBytes('|u1', [2, 2], counting(4, index * 50)))
    writeFileSync(folder.at('in/notes.txt'), 'kept')
    return folder
  }
  const ALL = ['0.npy', '1.npy', '2.npy', '3.npy', 'notes.txt']

  test('is finished by a rerun once a bad shard is mended', () => {
    const { run, at } = withShards()
    const args = ['convert', 'in', 'out', '--to', '1,0', '--cast', 'int8']
    expect(run(...args).status).toBe(2)
    expect(readdirSync(at('out'))).not.toContain('3.npy')
    expect(readdirSync(at('out'))).not.toContain('notes.txt')
    const first = statSync(at('out/0.npy')).ino

    writeFileSync(at('in/3.npy'), npyBytes('|u1', [2, 2], counting(4, 7)))
    expect(run(...args).status).toBe(0)
    expect(readdirSync(at('out'))).toEqual(ALL)
    expect([statSync(at('out/0.npy')).ino, valuesIn(at('out/3.npy'), 4)]).toEqual([first, [7, 9, 8, 10]])
  })

  test('is completed, but never mixed with the files of another recipe', () => {
    const { run, at } = withShards()
    run('convert', 'in', 'out', '--to', '1,0')
    rmSync(at('out/1.npy'))
    expect(run('convert', 'in', 'out', '--flip', '0').stderr).toContain('--force')
    expect(readdirSync(at('out'))).not.toContain('1.npy')
    expect(run('convert', 'in', 'out', '--to', '1,0').status).toBe(0)
    expect([readdirSync(at('out')), valuesIn(at('out/1.npy'), 4)]).toEqual([ALL, [50, 52, 51, 53]])
    expect(run('convert', 'in', 'in/out').stderr).toContain('outside')
  })
})
