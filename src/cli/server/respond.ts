import type { IncomingMessage, ServerResponse } from 'node:http'
import send from 'send'

export interface Exchange {
  request: IncomingMessage
  response: ServerResponse
}

export function refuse({ response }: Exchange, status: number, message: string): void {
  if (response.headersSent) response.destroy()
  else response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8' }).end(`${message}\n`)
}

export function notFound(exchange: Exchange): void {
  refuse(exchange, 404, 'Not found')
}

/** Sends a file that was already chosen, with ranges and an ETag. Never pass it a path from a request. */
export function sendFile({ request, response }: Exchange, path: string): void {
  // Data often lies below a hidden folder, such as ~/.cache.
  send(request, encodeURIComponent(path), { dotfiles: 'allow', index: false }).pipe(response)
}
