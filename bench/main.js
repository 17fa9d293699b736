// @ts-check
import { execFileSync } from 'node:child_process'
import { rmSync } from 'node:fs'
import { cpus } from 'node:os'
import { join } from 'node:path'
import { benchCommands, benchPasses, benchRules } from './commands.js'
import { benchScale } from './scale.js'
import { dir } from './settings.js'

execFileSync('python', ['bench/make.py', dir], { stdio: 'inherit' })

console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}\n`)
benchCommands()
benchPasses()
benchRules()
benchScale()
// Loaded last: a child process's peak memory starts from its parent's.
await (await import('./browser.js')).benchBrowser()
rmSync(join(dir, 'out'), { recursive: true, force: true })
