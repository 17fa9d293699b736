import type { Draft, EditorActions } from '../../state/dataset/editor.ts'

/** What the layout's controls are handed. */
export type Editor = Draft & EditorActions
