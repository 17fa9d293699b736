// The service worker: it keeps one release's files, and leaves every other request to the network.
import { precacheAndRoute, type PrecacheEntry } from 'workbox-precaching'

/** TypeScript's types for service workers clash with those for pages. */
declare const self: {
  __WB_MANIFEST: PrecacheEntry[]
  clients: { claim(): Promise<void> }
  skipWaiting(): Promise<void>
  addEventListener(type: 'fetch', listener: (event: Event & { request: Request }) => void): void
  addEventListener(
    type: 'activate' | 'message',
    listener: (event: { waitUntil(work: Promise<void>): void }) => void,
  ): void
}

// Ahead of Workbox's listener, which would answer a range of a sample with the whole file.
self.addEventListener('fetch', (event) => {
  if (event.request.headers.has('range')) event.stopImmediatePropagation()
})

// The page's query holds the view, and does not change which file is meant.
precacheAndRoute(self.__WB_MANIFEST, { ignoreURLParametersMatching: [/.*/], cleanURLs: false })

// The tab of the first visit works offline too, with no reload.
self.addEventListener('activate', (event) => event.waitUntil(self.clients.claim()))

// The only message is a page's leave to replace the release before this one.
self.addEventListener('message', (event) => event.waitUntil(self.skipWaiting()))
