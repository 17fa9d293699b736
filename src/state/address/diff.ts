import { UserError } from '../../core/errors.ts'
import { parseTolerance } from '../../core/diff/tolerance.ts'
import { DIFF_MODES, type DiffView, NO_DIFF, type Other } from '../dataset/diff-view.ts'
import { LINK_KINDS } from './address.ts'

/** Only a comparison that is on the screen is kept. */
export function writeDiff(params: URLSearchParams, view: DiffView): void {
  const { isOpen, other, key, atol, rtol, mode, isFixed } = view
  if (!isOpen || !other) return
  const entries = {
    with: other.from === 'edits' || other.from === 'splits' ? other.from : undefined,
    ...(other.from === 'link' && { [`with-${other.link[0]}`]: other.link[1] }),
    ...(other.from === 'files' && { 'with-files': other.name, 'with-stamp': other.stamp }),
    'with-part': other.from === 'edits' ? undefined : other.member,
    'with-key': key,
    'with-atol': atol,
    'with-rtol': rtol,
    'with-view': mode === NO_DIFF.mode ? undefined : mode,
    'with-stored': isFixed ? undefined : 1,
  }
  for (const [name, value] of Object.entries(entries)) if (value !== undefined) params.set(name, String(value))
  for (const text of view.renamings) params.append('with-column', text)
}

function readOther(params: URLSearchParams): Other | null {
  const member = params.get('with-part') ?? undefined
  const kind = LINK_KINDS.find((name) => params.has(`with-${name}`))
  if (kind) return { from: 'link', link: [kind, params.get(`with-${kind}`)!], member }
  const name = params.get('with-files')
  if (name !== null) return { from: 'files', name, stamp: params.get('with-stamp') ?? '', member }
  const from = params.get('with')
  if (from === null || from === 'edits') return from && { from }
  if (from === 'splits' && member !== undefined) return { from, member }
  throw new UserError(`There is no "${from}" to compare with`)
}

export function readDiff(params: URLSearchParams): DiffView {
  const other = readOther(params)
  const tolerance = (name: string): number | undefined =>
    params.has(name) ? parseTolerance(params.get(name)!) : undefined
  return {
    isOpen: other !== null,
    other,
    key: params.get('with-key') ?? undefined,
    renamings: params.getAll('with-column'),
    atol: tolerance('with-atol'),
    rtol: tolerance('with-rtol'),
    mode: DIFF_MODES.find((mode) => mode === params.get('with-view')) ?? NO_DIFF.mode,
    isFixed: !params.has('with-stored'),
  }
}
