import { create } from 'zustand'
import { LOCAL_SERVER_MARK } from '../../core/site/local-server.ts'
import type { Activity } from '../../state/app/activity.ts'

const QUIET_MS = 1500

/** A newer release that is downloaded and waiting. It is `blocked` while other tabs need the files of this one. */
export const useRelease = create<{ offer: 'ready' | 'blocked' | null }>(() => ({ offer: null }))

/** Every tab of this copy of the site holds the lock, so that they can be counted. */
const tabLock = (): string => `stridescope-tab ${new URL('.', location.href).pathname}`

function isFromLocalServer(): boolean {
  const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[]
  return navigation.serverTiming.some(({ name }) => name === LOCAL_SERVER_MARK)
}

async function register(activity: Activity): Promise<void> {
  await new Promise((held, refused) => {
    navigator.locks.request(tabLock(), { mode: 'shared' }, () => new Promise(() => held(null))).catch(refused)
  })
  // The download would hold back the first picture.
  do await new Promise((resolve) => setTimeout(resolve, QUIET_MS))
  while (activity.getState().tasks.length > 0)
  const { Workbox } = await import('workbox-window')
  const workbox = new Workbox('sw.js')
  workbox.addEventListener('waiting', () => useRelease.setState({ offer: 'ready' }))
  await workbox.register()
  // Browsers look for a release only on a page load, and a tab may stay open for weeks.
  document.addEventListener('visibilitychange', () => {
    if (!document.hidden) workbox.update().catch(() => {})
  })
}

/** Stores the site for use offline. Where the browser refuses, the site works as before, online. */
export function keepOffline(activity: Activity): void {
  if (import.meta.env.PROD && 'serviceWorker' in navigator && !isFromLocalServer()) register(activity).catch(() => {})
}

/** Changing release deletes the files of this one, so it must be the last tab that uses them. */
export async function acceptRelease(): Promise<void> {
  const { held = [] } = await navigator.locks.query()
  if (held.filter(({ name }) => name === tabLock()).length > 1) return useRelease.setState({ offer: 'blocked' })
  const waiting = (await navigator.serviceWorker.getRegistration())?.waiting
  if (!waiting) return location.reload()
  waiting.addEventListener('statechange', () => waiting.state === 'activated' && location.reload())
  waiting.postMessage('take over')
}

export function dismissRelease(): void {
  useRelease.setState({ offer: null })
}
