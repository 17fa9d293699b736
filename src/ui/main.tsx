import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import './styles/tokens.css'
import './styles/base.css'
import { openFromAddress, warmWorker } from '../state/opening.ts'
import { keepOffline } from '../state/release.ts'
import { App } from './app/App.tsx'

createRoot(document.getElementById('root')!).render(
  <StrictMode>
    <App />
  </StrictMode>,
)

openFromAddress()
addEventListener('load', warmWorker)
addEventListener('load', keepOffline)
