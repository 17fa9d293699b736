import type { StoreApi } from 'zustand/vanilla'
import type { Services } from '../dataset/scope.ts'
import { createActivity } from './activity.ts'
import { createAddressBar } from './address-bar.ts'
import { createNavigation, type Navigation } from './navigation.ts'
import { createOpening, type Opening } from './opening.ts'
import { createPreferences, type Preferences } from './preferences.ts'
import type { Shell } from './shell.ts'
import { createVisits, type Visits } from './visits.ts'

/** All of the page's state. What belongs to one data set is in its `DatasetState`. */
export interface AppState extends Services {
  preferences: StoreApi<Preferences>
  visits: Visits
  navigation: Navigation
  opening: Opening
}

export function createApp(shell: Shell): AppState {
  const activity = createActivity()
  const services = { shell, activity, call: shell.connect(recover) }
  const visits = createVisits(services)
  // What is kept wins over an entry of the history, so it must never be the older, not even after a crash.
  const bar = createAddressBar(shell, () => visits.putAway(1))
  const navigation = createNavigation(visits, bar, activity)
  const opening = createOpening(services, navigation, visits, bar)

  function recover(error: Error): void {
    const { current } = navigation.getState()
    const reopen = (): void => {
      current!.dispose()
      void opening.openSource(current!.source)
    }
    for (const visit of visits.getState().visits) if (visit !== current) visit.dispose()
    // After the calls that the crash has failed, whose own messages offer no way on.
    setTimeout(() => {
      activity.showMessage({
        title: error.message,
        text: current ? 'Your file is unchanged, and your edits are kept.' : 'Try again, or reload the page.',
        action: current ? { label: 'Reopen the file', run: reopen } : undefined,
      })
    })
  }

  return { ...services, preferences: createPreferences(), visits, navigation, opening }
}
