import type { AddressInfo } from 'node:net'
import { fileURLToPath } from 'node:url'
import { plural } from '../../core/text/format.ts'
import { HOST, type ServerOptions, startServer } from '../server/server.ts'
import { shareOf } from '../server/share.ts'
import { print, printNote } from '../terminal.ts'

/** The command line is bundled into the site's `cli` folder. */
const SITE = fileURLToPath(import.meta.url.slice(0, import.meta.url.lastIndexOf('/cli/')))

/** Resolves once the server is listening; it then runs until the process is ended. */
export async function serve(target: string | undefined, options: ServerOptions & { open: boolean }): Promise<void> {
  const share = target === undefined ? null : await shareOf(target)
  const server = await startServer(SITE, share, options)
  const { port } = server.address() as AddressInfo
  const address = `http://${HOST}:${port}/`
  print(address)

  if (share?.withheld.length) {
    const links = plural(share.withheld.length, 'link')
    printNote(`Left out ${links} to files outside the folder, such as ${share.withheld[0]}.`)
  }
  const overSsh = 'SSH_CONNECTION' in process.env
  if (overSsh) printNote(`To reach it from your own computer: ssh -L ${port}:${HOST}:${port} THIS_MACHINE`)
  printNote('Stridescope is running. Press Ctrl-C to stop it.')

  if (!options.open || overSsh) return
  const { default: open } = await import('open')
  const askToOpen = (): void => printNote('Open the address above in a browser.')
  await open(address + (share?.query ?? '')).then((opener) => opener.once('error', askToOpen), askToOpen)
}
