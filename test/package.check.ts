import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, onTestFinished, test } from 'vitest'
import { inFolder } from './cli.ts'
import { sha256 } from './datasets.ts'
import { sample } from './paths.ts'

const root = resolve(import.meta.dirname, '..')
// Vitest's own NODE_ENV would make the install build React for development.
const env = { ...process.env, NODE_ENV: undefined, STRIDESCOPE_DIST: undefined }
const run = (cwd: string, command: string, ...args: string[]) =>
  execFileSync(command, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' })

function tarball(folder: string) {
  run(root, 'npm', 'pack', '--pack-destination', folder)
  return join(folder, readdirSync(folder)[0])
}

/** A repository of the working tree, so that changes count before they are committed. */
function gitUrl(folder: string) {
  const repository = join(folder, 'stridescope.git')
  run(folder, 'git', 'init', '--bare', repository)
  const git = [
    '--git-dir',
    repository,
    '--work-tree',
    root,
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@example.com',
  ]
  run(root, 'git', ...git, 'add', '--all')
  run(root, 'git', ...git, 'commit', '--no-gpg-sign', '--message', 'Snapshot')
  return `git+${pathToFileURL(repository).href}`
}

test.each([tarball, gitUrl].map((pack) => [pack.name, pack] as const))(
  'installed from a %s, the command converts a file and serves the app',
  { timeout: 600_000 },
  async (_, pack) => {
    const { cwd, at, run: built } = inFolder()
    const source = pack(cwd)
    writeFileSync(at('package.json'), '{}')
    run(cwd, 'npm', 'install', '--prefer-offline', '--no-audit', source)
    expect(readdirSync(at('node_modules')).filter((name) => !name.startsWith('.'))).toEqual(['stridescope'])
    const command = at('node_modules/.bin/stridescope')

    const recipe = ['--as=HWC', '--to=CHW', '--compression=zstd']
    run(cwd, command, 'convert', sample('reshaped.parquet'), 'installed.parquet', ...recipe)
    built('convert', sample('reshaped.parquet'), 'built.parquet', ...recipe)
    expect(sha256(readFileSync(at('installed.parquet')))).toBe(sha256(readFileSync(at('built.parquet'))))

    const server = spawn(command, ['--no-open', '--port', '0'], { cwd })
    onTestFinished(() => void server.kill())
    const address = String(await once(server.stdout, 'data')).trim()
    const served = async (path: string) => (await fetch(new URL(path, address))).text()
    const [script] = (await served('/')).match(/assets\/index-[\w-]+\.js/)!
    expect(await served(script)).toContain('Or try a sample')
    expect(await served('samples/CREDITS.txt')).toContain('NASA')

    // One each from the page, a worker, the service worker and a WebAssembly library.
    const notices = await served('NOTICES.txt')
    for (const name of ['react-dom', 'client-zip', 'workbox-precaching', 'JPEG Group']) expect(notices).toContain(name)
    expect(readFileSync(at('node_modules/stridescope/dist/cli/NOTICES.txt'), 'utf8')).toContain('commander')
  },
)
