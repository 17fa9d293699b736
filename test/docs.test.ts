import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { describe, expect, test } from 'vitest'
import { inFolder } from './cli.ts'
import { cli } from './paths.ts'

const root = resolve(import.meta.dirname, '..')
const pages = ['README.md', ...readdirSync(resolve(root, 'docs')).map((name) => `docs/${name}`)].filter((name) =>
  name.endsWith('.md'),
)

/** The samples, and a folder of shards, which is what the pages' commands name. */
function withSamples() {
  const folder = inFolder()
  cpSync(resolve(root, 'public/samples'), folder.cwd, { recursive: true })
  for (const index of [0, 1])
    cpSync(folder.at('channels-last.parquet'), folder.at(`data/train-0000${index}-of-00002.parquet`))
  return folder.cwd
}

/** Through a shell, so that the quoting on the page is tested too. A command that serves passes once it has an address. */
async function statusOf(command: string, cwd: string) {
  const args = ['-c', command.replace(/^stridescope/, 'exec "$0" "$1"'), process.execPath, cli]
  if (/^stridescope (inspect|extract|convert|stats|check|diff|layout|--help|--version)/.test(command)) {
    const { status, stderr } = spawnSync('sh', args, { cwd, encoding: 'utf8' })
    return status === 2 ? stderr : status
  }
  const server = spawn('sh', args.with(1, `${args[1].replace(/#.*/, '')} --no-open --port 0`), { cwd })
  const [printed] = await Promise.race([once(server.stdout, 'data'), once(server, 'close')])
  server.kill()
  return String(printed).startsWith('http://127.0.0.1:') ? 0 : printed
}

describe.each(pages)('%s', (page) => {
  const text = readFileSync(resolve(root, page), 'utf8')
  const commands = [...text.matchAll(/^```sh\n(.*?)^```/gms)].flatMap(
    ([, block]) => block.match(/^stridescope .*/gm) ?? [],
  )

  test.runIf(commands.length > 0 && process.platform !== 'win32')('its commands run', async () => {
    const cwd = withSamples()
    for (const command of commands) {
      expect([command, await statusOf(command, cwd)]).toEqual([command, command.includes('exits with 1') ? 1 : 0])
    }
  })

  test('its links and pictures exist', () => {
    const targets = [...text.matchAll(/\]\((?!https?:)([^)#]+)/g)].map(([, target]) => target)
    expect(targets.filter((target) => !existsSync(resolve(root, dirname(page), target)))).toEqual([])
  })
})
