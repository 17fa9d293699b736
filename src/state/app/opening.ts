import { createStore } from 'zustand/vanilla'
import { messageOf, UserError } from '../../core/errors.ts'
import type { Collection, Member } from '../../dataset/collection.ts'
import { shardOf } from '../../dataset/shard-of.ts'
import { baseOf } from '../../dataset/shards/names.ts'
import type { Context } from '../../formats/context.ts'
import type { Location } from '../../formats/sources/source.ts'
import { type Address, AUTO, type Link } from '../address/address.ts'
import type { DatasetState } from '../dataset/dataset.ts'
import type { Services } from '../dataset/scope.ts'
import { until, type Watched } from '../store.ts'
import type { AddressBar } from './address-bar.ts'
import { firstLook } from './first-look.ts'
import { forgetWork } from './kept-work.ts'
import { linkLocations } from './links.ts'
import type { Arrival, Navigation } from './navigation.ts'
import { addressOf, isPart, type Origin, type Source, wholeMember } from './source.ts'
import type { Visits } from './visits.ts'

/** The hub will not show something without a token, or with this one. */
export interface Refusal {
  name: string
  reason: string
  retry: () => void
}

interface OpeningState {
  /** A view of local files, which only the user can hand over again. */
  waiting: (Address & { overrides: boolean }) | null
  /** Unrelated data sets, for the user to choose among. */
  choice: Origin | null
  /** An export is running, and the user wants to open something else. */
  question: { exporting: DatasetState; open(): void } | null
  refusal: Refusal | null
  /** One shard is shown, and its whole data set is being opened. */
  isCompleting: boolean
}

const BY_NAME_ALONE = {
  title: "The address's edits are applied",
  text: 'It knows its file only by name. If this is another file, Undo shows it as stored.',
  isNote: true,
}

type Find = (context: Context) => Promise<Location[]>

export interface Opening extends Watched<OpeningState> {
  openFiles: (find: Find) => void
  openLink: (link: Link, view?: URLSearchParams) => void
  openSource: (source: Source, arrival?: Arrival) => Promise<void>
  /** Shows what the address bar names: at the start, and after Back, Forward or a changed fragment. */
  followAddress: () => void
  /** Replaces the one shard that is shown with its whole data set. */
  openWhole: () => void
  /** For the hub, from the next request on. */
  setToken: (token: string) => void
  /** Drops the view that waits for its files, and all that was kept of them. */
  forgetWaiting: () => void
  dismiss: (what: 'choice' | 'question' | 'refusal') => void
}

export function createOpening(
  { shell, call, activity }: Services,
  navigation: Navigation,
  visits: Visits,
  bar: AddressBar,
): Opening {
  const store = createStore<OpeningState>(() => ({
    waiting: null,
    choice: null,
    question: null,
    refusal: null,
    isCompleting: false,
  }))

  function askFirst(open: () => void): void {
    const { current } = navigation.getState()
    if (current?.exportRun.isRunning()) store.setState({ question: { exporting: current, open } })
    else open()
  }

  /** As `navigation.attempt`, but asks for a token where one may help. */
  function attempt(...[name, work, wayOn]: Parameters<Navigation['attempt']>): Promise<void> {
    const retry = (): void => void attempt(name, work, wayOn)
    const ask = (error: unknown): void => {
      if ((error as Error).name !== 'LoginError') throw error
      store.setState({ refusal: { name, reason: messageOf(error), retry } })
    }
    store.setState({ refusal: null })
    return navigation.attempt(name, (context) => work(context).catch(ask), wayOn)
  }

  async function complete(shard: DatasetState, context: Context): Promise<void> {
    const member = wholeMember(shard.source)
    // Only the first shard's rows keep their numbers.
    const continues = shard.source.member.shards[0] === member.shards[0] ? shard : undefined
    store.setState({ isCompleting: true })
    try {
      await until(shard.selection, ({ drawn }) => drawn, context.signal)
      await navigation.show({ ...shard.source, member }, { inPlace: true, continues }, context)
    } finally {
      store.setState({ isCompleting: false })
    }
  }

  function openWhole(): void {
    const shard = navigation.getState().current!
    void attempt(wholeMember(shard.source).name, (context) => complete(shard, context))
  }

  function openSource(source: Source, arrival: Arrival = {}, earlier?: URLSearchParams): Promise<void> {
    const { member, options } = source
    store.setState({ choice: null })
    const work = async (context: Context): Promise<void> => {
      // A view may name any row.
      const isFresh = !arrival.view?.size && !visits.find(addressOf(source))
      const look = isFresh ? firstLook(source, navigation.getState().current?.source) : null
      const state = await navigation.show({ ...source, member: look?.member ?? member }, arrival, context)
      if (look?.wholeFollows) await complete(state, context)
      if (earlier) state.offerEdits(earlier)
      const { waiting } = store.getState()
      if (!waiting || arrival.view !== waiting.view) return
      store.setState({ waiting: null })
      if (waiting.stamp === null && state.edits.getState().past.length > 0) activity.showMessage(BY_NAME_ALONE)
    }
    const asRaw = {
      label: 'Open as raw bytes',
      run: () =>
        void openSource({ ...source, member: { ...member, sideFiles: [], error: null }, options: { raw: true } }),
    }
    const mayBeRaw = member.shards.length === 1 && !options.raw
    return attempt(member.name, work, (error) =>
      mayBeRaw && (error as Error).name === 'UnreadableBytesError' ? asRaw : undefined,
    )
  }

  /** `linked` is the address that led here, if one did. */
  function collect(find: Find, link: Link | null, linked?: Arrival & { address: Address }): void {
    store.setState({ choice: null })
    visits.prepare()
    void attempt(link?.[1] ?? 'the files', async (context) => {
      const locations = await find(context)
      if (locations.length === 0) throw new UserError('There are no files in it. Choose a folder that holds the data')
      const origin = { ...(await call('collect', { locations }, context)), link }
      if (linked) openIn(origin, linked.address, linked)
      else openDropped(origin)
    })
  }

  function openIn(origin: Origin, address: Address | undefined, arrival: Arrival, earlier?: Address): void {
    const member = memberNamed(origin.collection, (address ?? earlier)?.file) ?? firstMember(origin.collection)
    if (member) void openSource({ ...origin, member, options: address?.options ?? AUTO }, arrival, earlier?.view)
    else store.setState({ choice: origin })
  }

  /** Work that was done on these very files comes back. Work on others of their name is only offered. */
  function openDropped(origin: Origin): void {
    const { waiting } = store.getState()
    const isOwn = ({ link, stamp, file }: Address): boolean =>
      origin.link
        ? String(link) === String(origin.link)
        : !link && (stamp ?? origin.stamp) === origin.stamp && !!memberNamed(origin.collection, file)
    const isNamesake = ({ link, file }: Address): boolean =>
      !link && !origin.link && origin.collection.members.some(({ name }) => baseOf(name) === baseOf(file!))
    if (waiting && isOwn(waiting)) {
      const inPlace = !navigation.getState().current && bar.read().address !== null
      return openIn(origin, waiting, { inPlace, view: waiting.view, overrides: waiting.overrides })
    }
    const seen = visits.getState().visits
    const own = seen.map(({ source }) => addressOf(source)).find(isOwn)
    if (own) return openIn(origin, own, {})
    const edited = seen.filter(({ edits }) => edits.getState().recipes.size + edits.getState().rules.size > 0)
    const earlier = [
      ...(waiting ? [waiting] : []),
      ...edited.map((visit) => addressOf(visit.source, visit.savedView())),
    ]
    openIn(origin, undefined, {}, earlier.find(isNamesake))
  }

  function followAddress(): void {
    const { address, isOurs } = bar.read()
    const visit = address && visits.find(address)
    const isShown = visit === navigation.getState().current
    store.setState({ choice: null, question: null, refusal: null })
    // Until the other is open, the one that was left must not write over its entry.
    if (isShown && visit) bar.follow(null)
    else navigation.showStart(true)
    if (!address) return
    // An entry holds the view as it was then. Back to another data set, or past the Overview, must not undo later work.
    const passesOverview = address.view.has('overview') !== visit?.overview.getState().isOpen
    const overrides = !isOurs || (isShown && !passesOverview)
    const arrival = { inPlace: true, overrides, view: visit && isOurs && !isShown ? undefined : address.view }
    const sibling = visit ?? visits.getState().visits.find(({ source }) => source.stamp === address.stamp)
    if (visit) void openSource(visit.source, arrival)
    else if (address.link)
      collect((context) => linkLocations(address.link!, call, context), address.link, { ...arrival, address })
    else if (sibling) openIn(sibling.source, address, arrival)
    else store.setState({ waiting: { ...address, overrides } })
  }

  return {
    ...store,
    openFiles: (find) => askFirst(() => collect(find, null)),
    openLink(link, view) {
      const linked = view && { view, address: { link, file: null, stamp: null, options: AUTO, view } }
      askFirst(() => collect((context) => linkLocations(link, call, context), link, linked))
    },
    openSource,
    followAddress,
    openWhole,
    // The worker answers in order, and a crash of it has its own message.
    setToken: (token) => void call('setToken', { token }).catch(() => {}),
    forgetWaiting() {
      forgetWork(shell, store.getState().waiting!)
      bar.replace(null)
      store.setState({ waiting: null })
    },
    dismiss: (what) => store.setState({ [what]: null }),
  }
}

/** A data set of the collection, or one shard of one. */
function memberNamed({ members }: Collection, name?: string | null): Member | undefined {
  const holder = members.find(({ shards }) => shards.some((shard) => shard.name === name))
  const index = holder?.shards.findIndex((shard) => shard.name === name)
  return members.find((member) => member.name === name) ?? (holder && shardOf(holder, index!))
}

/** Of splits, the training one. Among unrelated files the user chooses. */
function firstMember({ members }: Collection): Member | undefined {
  if (members.length === 1) return members[0]
  const readable = members.filter((member) => isPart(member) && !member.error)
  return readable.find(({ split }) => split?.startsWith('train')) ?? readable[0]
}
