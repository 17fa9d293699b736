import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { createApp } from '../state/app/app.ts'
import { AppContext } from '../state/hooks/app.ts'
import './styles/tokens.css'
import './styles/base.css'
import { App } from './app/App.tsx'
import { browserShell } from './app/browser-shell.ts'
import { keepOffline } from './app/release.ts'
import { watchClickedControl } from './common/shortcuts.ts'

const app = createApp(browserShell())
// So that the first file does not wait for the worker. A failure shows when a file is opened.
app.call('warm', {}).catch(() => {})

createRoot(document.getElementById('root')!).render(
  <StrictMode>
    <AppContext value={app}>
      <App />
    </AppContext>
  </StrictMode>,
)

watchClickedControl()
app.opening.followAddress()
addEventListener('popstate', app.opening.followAddress)
addEventListener('online', () => app.navigation.getState().current?.retry())
addEventListener('beforeunload', (event) => {
  if (app.visits.getState().visits.some(({ exportRun }) => exportRun.isRunning())) event.preventDefault()
})
// A hidden tab may be discarded with no further event.
for (const leaving of ['pagehide', 'visibilitychange']) addEventListener(leaving, () => app.visits.putAway())
for (const intent of ['pointerdown', 'keydown', 'dragenter'])
  addEventListener(intent, app.visits.prepare, { once: true })
addEventListener('load', () => keepOffline(app.activity))
