// @ts-check
import { execFileSync } from 'node:child_process'
import { existsSync, rmSync } from 'node:fs'
import { cpus } from 'node:os'
import { join } from 'node:path'
import { benchCommands } from './commands.js'
import { dir, outside } from './settings.js'

if (existsSync(outside('make.py')) && !existsSync(join(dir, 'f32_chw.parquet')))
  execFileSync('python', [outside('make.py'), dir], { stdio: 'inherit' })
execFileSync('python', ['bench/make.py', dir], { stdio: 'inherit' })

console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}\n`)
benchCommands()
// Loaded last: a child process's peak memory starts from its parent's.
await (await import('./browser.js')).benchBrowser()
rmSync(join(dir, 'out'), { recursive: true, force: true })
