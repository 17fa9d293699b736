// @ts-check
// Serves a folder as the gated data set o/set of the stand-in hub, until standard input ends. Prints its address and token.
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { runnerImport } from 'vite'

const folder = process.argv[2]
const { standInHub, TOKEN } = /** @type {any} */ ((await runnerImport('./test/hub.ts')).module)
const hub = await standInHub()
const names = readdirSync(folder, { recursive: true, encoding: 'utf8' })
const files = names.filter((name) => statSync(join(folder, name)).isFile())
hub.push('datasets/o/set', Object.fromEntries(files.map((name) => [name, readFileSync(join(folder, name))])), {
  access: 'gated',
})
hub.settings.pageSize = 5
// huggingface_hub tells the hub from its CDN by the host's name alone.
hub.settings.cdnAt = hub.cdn.url.replace('127.0.0.1', 'localhost')
console.log(hub.url, TOKEN)
process.stdin.resume().once('end', hub.close)
