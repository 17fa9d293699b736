import fc from 'fast-check'
import { expect, test } from 'vitest'
import { openTab, pictures } from '../../../test/fake-shell.ts'
import { editDim, setDtype, setStrides, shrinkToFit } from '../../core/recipe/edit.ts'
import { readShape } from '../../core/recipe/printed-shape.ts'
import { recipeFromEntries, recipeToFlags } from '../../core/recipe/flags.ts'
import { parseSelection } from '../../core/recipe/parse.ts'
import { appliedRecipe } from './edited.ts'
import { shownRecipe } from './edits.ts'

const flagsOf =
  (pick) =>
  ({ edits, firstColumn }) =>
    recipeToFlags(pick(edits.getState(), firstColumn)).join(' ')
const applied = flagsOf(appliedRecipe)
const shown = flagsOf(shownRecipe)

async function editing(shape: number[], query = '') {
  const tab = await openTab('#file=a.npy&rows-axis=0')
  await tab.drop(pictures('a.npy', [2, ...shape]))
  tab.current.edits.setColumn(tab.current.firstColumn, { recipe: recipeFromEntries(new URLSearchParams(query)) })
  return tab
}

/** Previews each prefix, as typing does. */
function type({ editor }, text: string, edit) {
  for (let length = 1; length <= text.length; length++) editor.preview((form) => edit(form, text.slice(0, length)))
  return () => editor.apply((form) => edit(form, text))
}

const stride = (form, text) => setStrides(form, [Number(text), 1])
const take = (dim) => (form, text) => editDim(form, dim, { takes: [parseSelection(text)] })

test('a discarded stride leaves no prefix', async () => {
  const { current } = await editing([240, 700])
  type(current, '704', stride)()
  expect(current.editor.getState().draft).toMatchObject({ error: expect.stringContaining('needs'), canDiscard: true })
  current.editor.discard()
  expect([shown(current), current.editor.getState().draft.form.strides, current.edits.getState().past]).toEqual([
    '',
    undefined,
    [],
  ])
})

test('a refused take restores the one before', async () => {
  const { current } = await editing([8, 10, 3], 'take=2=0')
  type(current, '2,1,3', take(2))()
  const { form, error } = current.editor.getState().draft
  expect([shown(current), form.dims[2].takes, error]).toEqual([
    '--take 2=0',
    [{ indices: [0] }],
    expect.stringContaining('outside'),
  ])
})

test('typing previews, and commits one undo step', async () => {
  const { current } = await editing([96, 10, 3])
  const enter = type(current, '10:74', take(0))
  expect([shown(current), applied(current)]).toEqual(['--take 0=10:74', ''])
  enter()
  current.editor.apply((form) => ({ ...form, cast: 'float32' }))
  current.edits.undo()
  expect(applied(current)).toBe('--take 0=10:74')
  current.edits.undo()
  expect(applied(current)).toBe('')
})

test('a stride dragged out and back loses no lines, also in two drags', async () => {
  const { current } = await editing([240, 700])
  const drag = (to) => current.editor.apply((form) => shrinkToFit(setStrides(form, [to, 1]), 0))
  drag(720)
  expect(applied(current)).toBe('--as 233,700 --strides 720,1')
  drag(740)
  drag(700)
  expect(applied(current)).toBe('')
})

const EDITED = 'as=H=8,W=12,C=3&take=H=2:6&flip=W&to=CHW'
const KEPT = '--take H=2:6 --flip W --to CHW'

test.each([
  ['the same shape', (form) => readShape(form, '8,12,3'), `--as H=8,W=12,C=3 ${KEPT}`],
  ['the same names', (form) => readShape(form, 'HWC'), `--as H=8,W=12,C=3 ${KEPT}`],
  ['other sizes', (form) => readShape(form, '12,8,3'), '--as 12,8,3 --take 0=2:6 --flip 1 --to 2,0,1'],
  ['a dtype as wide', (form) => setDtype(form, { dtype: 'int8' }), `--as-dtype int8 --as H=8,W=12,C=3 ${KEPT}`],
  ['a wider dtype', (form) => setDtype(form, { dtype: 'uint16' }), `--as-dtype uint16 --as H=8,W=6,C=3 ${KEPT}`],
])('%s keeps the crop, the flip and the repair', async (_, edit, flags) => {
  const tab = await editing([3, 8, 12], EDITED)
  tab.current.editor.apply(edit)
  expect([applied(tab.current), tab.message]).toEqual([flags, null])
})

test('an edit that has to drop others names them', async () => {
  const tab = await editing([3, 8, 12], EDITED)
  tab.current.editor.apply((form) => readShape(form, '16,18'))
  expect(tab.message.text).toMatch(/a crop.*a flip.*the new order/)
})

test('an edit during a preview builds on what was applied', async () => {
  const { current } = await editing([3, 8, 12], EDITED)
  current.edits.setPreview({ column: current.firstColumn, recipe: {}, of: 'fix' })
  current.editor.apply((form) => ({ ...form, cast: 'float32' }))
  expect(shown(current)).toBe(`--as H=8,W=12,C=3 ${KEPT} --cast float32`)
})

test('random edits, undos and switches agree with a plain model', async () => {
  const files = [0, 1, 2, 3, 4].map((seed) => pictures(`${seed}.npy`, undefined, seed))
  const dim = fc.nat(2)
  const action = fc.oneof(
    fc.record({ kind: fc.constant('flip'), dim }),
    fc.record({
      kind: fc.constant('take'),
      dim,
      text: fc.constantFrom('1:3', '0,2,1', '2,1,30', '1:x'),
      end: fc.constantFrom('enter', 'escape', 'leave'),
    }),
    fc.record({ kind: fc.constantFrom('undo', 'redo', 'reset', 'back') }),
    fc.record({ kind: fc.constant('open'), file: fc.nat(files.length - 1) }),
  )
  const plain = () => ({ flips: [false, false, false], takes: ['', '', ''] })
  const flags = ({ flips, takes }) =>
    [
      ...takes.flatMap((text, at) => (text ? [`--take ${at}=${text}`] : [])),
      ...flips.flatMap((is, at) => (is ? [`--flip ${at}`] : [])),
    ].join(' ')

  const property = fc.asyncProperty(fc.array(action, { minLength: 25, maxLength: 40 }), async (actions) => {
    const models = files.map(() => ({ states: [plain()], at: 0 }))
    const trail = [0]
    const tab = await openTab()
    await tab.drop(files[0])
    for (const { kind, dim, text, end, file } of actions) {
      const { current } = tab
      const model = models[trail.at(-1)]
      const now = model.states[model.at]
      const become = (next) => flags(next) !== flags(now) && model.states.splice(++model.at, Infinity, next)
      if (kind === 'flip') {
        current.editor.apply((form) => editDim(form, dim, { flip: !form.dims[dim].flip }))
        become({ ...now, flips: now.flips.with(dim, !now.flips[dim]) })
      } else if (kind === 'take') {
        const enter = type(current, text, take(dim))
        if (end === 'enter') enter()
        else if (end === 'escape') current.editor.discard()
        else await (tab.app.navigation.showStart(), tab.go(-1))
        if (end === 'enter' && ['1:3', '0,2,1'].includes(text)) become({ ...now, takes: now.takes.with(dim, text) })
      } else if (kind === 'reset') {
        current.edits.setColumn(current.firstColumn, { recipe: {} })
        become(plain())
      } else if (kind === 'undo' || kind === 'redo') {
        current.edits[kind]()
        model.at = Math.min(Math.max(model.at + (kind === 'undo' ? -1 : 1), 0), model.states.length - 1)
      } else if (kind === 'open') {
        await tab.drop(files[file])
        if (file !== trail.at(-1)) trail.push(file)
      } else if (trail.length > 1) {
        await tab.go(-1)
        trail.pop()
      }
      const { states, at } = models[trail.at(-1)]
      expect([tab.current.info.name, applied(tab.current), shown(tab.current)]).toEqual([
        files[trail.at(-1)].name,
        flags(states[at]),
        flags(states[at]),
      ])
    }
  })
  await fc.assert(property, { numRuns: 15 })
})

test.each([
  [[8, 10, 3], 'torch.Size([3, 8, 10]) (1, 30, 3)', 'take=0=2:6&flip=1', /--take 1=2:6 --flip 2$/],
  [[3, 8, 10], '8,10,3', 'flip=0', /--flip 2$/],
  [[3, 8, 12], '12,24,1', 'take=1=2:6&flip=2', /--take 0=2:6 --flip 1$/],
  [[8, 10, 3], '10,8,3', 'flip=1', /--flip 1$/],
])('crops and flips of %j keep their meaning under %s', async (shape, text, query, expected) => {
  const { current } = await editing(shape, query)
  current.editor.apply((form) => readShape(form, text))
  expect(applied(current)).toMatch(expected)
})
