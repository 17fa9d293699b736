import { execFile, spawnSync } from 'node:child_process'
import { closeSync, existsSync, mkdirSync, openSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { promisify } from 'node:util'
import { Binary, Table, tableToIPC, vectorFromArray } from 'apache-arrow'
import { expect, onTestFinished, test } from 'vitest'
import { npyHeader } from '../src/formats/arrays/npy-header.ts'
import { inFolder } from './cli.ts'
import { cli, fixture } from './paths.ts'

const lists = (...names: string[]) =>
  tableToIPC(new Table(Object.fromEntries(names.map((name) => [name, vectorFromArray([[1, 2]])]))), 'file')

test('a name cannot begin a line of its own', () => {
  const { at, run } = inFolder()
  const name = 'x\nforged\r\x1b[2K\u2028'
  mkdirSync(at('in'))
  writeFileSync(at(`in/${name}.arrow`), lists(name))
  writeFileSync(at('in/other.arrow'), lists('y'))
  for (const args of [
    ['check', 'in'],
    ['inspect', 'in'],
    ['convert', 'in', 'out', '--flip', '0'],
  ]) {
    const { stdout, stderr } = run(...args)
    expect(stdout + stderr).toContain(String.raw`x\nforged\u000d\u001b[2K\u2028`)
    expect(stdout + stderr).not.toMatch(/^forged/m)
    expect((stdout + stderr).replaceAll(String.raw`x\nforged`, '')).not.toContain(String.raw`\n`)
  }
})

test.skipIf(!existsSync('/dev/full'))('output that cannot be written is one plain error', () => {
  const full = openSync('/dev/full', 'w')
  onTestFinished(() => closeSync(full))
  const args = [cli, 'inspect', fixture('corpus/hf_lists.parquet')]
  const { status, stderr } = spawnSync(process.execPath, args, { stdio: ['ignore', full, 'pipe'], encoding: 'utf8' })
  expect([status, stderr]).toEqual([2, 'stridescope: Cannot write the output: no space left on device\n'])
})

test('a trillion empty rows are described, but not gone through', () => {
  const { at, run } = inFolder()
  writeFileSync(at('x.npy'), npyHeader('uint8', [1e12, 0]))
  expect(JSON.parse(run('inspect', 'x.npy', '--rows-axis', '0', '--json').stdout).rows).toBe(1e12)
  expect(run('check', 'x.npy', '--rows-axis', '0')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/too many/),
  })
})

test('many columns read from an address at once bring no warning', async () => {
  const file = tableToIPC(
    new Table(
      Object.fromEntries(
        Array.from({ length: 16 }, (_, index) => [
          `c${index}`,
          vectorFromArray([new Uint8Array(2 ** 17)], new Binary()),
        ]),
      ),
    ),
    'file',
  )
  const server = createServer(({ headers }, response) => {
    const [, from, to] = /(\d*)-(\d*)/.exec(headers.range)
    const start = from ? Number(from) : Math.max(0, file.length - Number(to))
    const body = file.subarray(start, from && to ? Number(to) + 1 : undefined)
    response.writeHead(206, { 'content-range': `bytes ${start}-${start + body.length - 1}/${file.length}` }).end(body)
  })
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve))
  onTestFinished(() => void server.close())
  const address = `http://127.0.0.1:${server.address().port}/x.arrow`
  expect((await promisify(execFile)(process.execPath, [cli, 'inspect', address])).stderr).toBe('')
})

test('layout takes a whole paste, and asks for a unit that it does not show', () => {
  const { run } = inFolder()
  const verdicts = (...args: string[]) => JSON.parse(run('layout', '--json', '--shape', ...args).stdout)
  expect(verdicts('>>> print(x.shape, x.stride())\ntorch.Size([2, 3, 5, 7]) (105, 1, 21, 3)')).toMatchObject({
    contiguous: false,
    channelsLastContiguous: true,
  })
  const halved = '(8, 3, 224, 112) (150528, 50176, 224, 2)'
  expect(run('layout', '--shape', halved)).toMatchObject({ status: 2, stderr: expect.stringContaining('--itemsize') })
  expect(verdicts(halved, '--itemsize', '1').contiguous).toBe(false)
})
