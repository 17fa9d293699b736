import { Calculator, ShieldCheck } from 'lucide-react'
import { lazy, type ReactNode, Suspense, useState } from 'react'
import { Dialog } from '../common/Dialog.tsx'
import { ErrorBoundary } from '../common/ErrorBoundary.tsx'
import { HelpButton } from '../header/HelpButton.tsx'
import { ThemeButton } from '../header/ThemeButton.tsx'
import { OpenControls } from '../open/OpenControls.tsx'
import { Lesson } from './Lesson.tsx'
import { Resume } from './Resume.tsx'
import { Samples } from './Samples.tsx'
import styles from './StartPage.module.css'

const LayoutCalculator = lazy(() => import('../layout/LayoutCalculator.tsx'))

export function StartPage(): ReactNode {
  const [calculating, setCalculating] = useState(false)
  return (
    <div className={styles.page}>
      <header className={styles.bar}>
        <img src="icon.svg" alt="" width={26} height={26} draggable={false} />
        <b>Stridescope</b>
        <button className="quiet" onClick={() => setCalculating(true)}>
          <Calculator /> Layout calculator
        </button>
        <ThemeButton />
        <HelpButton />
      </header>
      <main className={styles.main}>
        <div className={styles.pitch}>
          <h1>See, check, repair and compare your tensors</h1>
          <p>
            Look at any row of a data set. Find the wrong layout, scale or mask that would spoil a training run, and
            export it mended.
          </p>
          <Resume />
          <OpenControls />
          <div className={styles.promise}>
            <ShieldCheck /> Your files stay on your computer. Nothing is uploaded.
          </div>
        </div>
        <Lesson />
        <Samples />
      </main>
      <footer className={styles.footer}>
        Sample photos by NASA, SpaceX, Rachel Michetti and Stefan van der Walt (public domain and CC0), from
        scikit-image.
      </footer>
      {calculating && (
        <Dialog title="Layout calculator" width={680} onClose={() => setCalculating(false)}>
          <ErrorBoundary name="The calculator">
            <Suspense>
              <LayoutCalculator />
            </Suspense>
          </ErrorBoundary>
        </Dialog>
      )}
    </div>
  )
}
