import { readFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { UserError } from '../core/errors.ts'
import { isAddress, isWebAddress } from '../formats/sources/address.ts'
import { PUBLIC_HUB, setHubEndpoint, setHubToken } from '../formats/sources/hub/access.ts'
import { watchWaits } from '../formats/sources/waits.ts'
import { printNote } from './terminal.ts'

const { env } = process

/** The places and their order are those of `constants.py` and `utils/_auth.py` in huggingface_hub. */
async function savedToken(): Promise<string | null> {
  if (/^(1|on|yes|true)$/i.test(env.HF_HUB_DISABLE_IMPLICIT_TOKEN ?? '')) return null
  const given = (env.HF_TOKEN || env.HUGGING_FACE_HUB_TOKEN)?.trim()
  const home = env.HF_HOME || join(env.XDG_CACHE_HOME || '~/.cache', 'huggingface')
  const path = (env.HF_TOKEN_PATH || join(home, 'token')).replace(/^~(?=[/\\])/, homedir)
  return given || readFile(path, 'utf8').catch(() => null)
}

/** As curl reads them. No message quotes one, since it may hold a password. */
function proxyFor(scheme: 'http' | 'https'): string | undefined {
  const names = [`${scheme}_proxy`, 'all_proxy'].flatMap((name) => [name, name.toUpperCase()])
  const name = names.find((each) => env[each])
  if (!name) return undefined
  const address = isAddress(env[name]!) ? env[name]! : `http://${env[name]}`
  if (!URL.canParse(address) || !/^(https?|socks5):/i.test(address))
    throw new UserError(`${name} is not the address of a proxy, such as http://proxy.example.org:3128`)
  return address
}

async function chooseProxies(): Promise<void> {
  const [httpProxy, httpsProxy] = [proxyFor('http'), proxyFor('https')]
  if (!httpProxy && !httpsProxy) return
  const { EnvHttpProxyAgent, setGlobalDispatcher } = await import('undici')
  // Proxies commonly allow a tunnel only for HTTPS.
  setGlobalDispatcher(new EnvHttpProxyAgent({ httpProxy, httpsProxy, proxyTunnel: false }))
}

async function setUp(): Promise<void> {
  const endpoint = env.HF_ENDPOINT?.trim() || PUBLIC_HUB
  if (!isWebAddress(endpoint) || !URL.canParse(endpoint))
    throw new UserError(`HF_ENDPOINT must be a web address, such as ${PUBLIC_HUB}`)
  setHubEndpoint(endpoint)
  setHubToken(await savedToken())
  await chooseProxies()
  watchWaits(({ label, done, total }) => done === 0 && printNote(`${label}: ${total} s.`))
}

let ready: Promise<void> | undefined

/** Takes the hub's address, the token and the proxies from the environment. Await it before any address is used. */
export function networkReady(): Promise<void> {
  return (ready ??= setUp())
}
