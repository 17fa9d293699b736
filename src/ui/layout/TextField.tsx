import type { ReactNode } from 'react'
import type { Form } from '../../core/recipe/form.ts'
import { Field, type FieldProps } from '../common/Field.tsx'
import type { Editor } from './editor.ts'

export interface TextFieldProps extends Omit<FieldProps, 'onCommit'> {
  editor: Editor
  edit: (form: Form, text: string) => Form
}

/** A field that edits the form. */
export function TextField({ editor, edit, ...props }: TextFieldProps): ReactNode {
  return (
    <Field
      onPreview={(text) => editor.preview((form) => edit(form, text))}
      onCommit={(text) => editor.apply((form) => edit(form, text))}
      onRestore={editor.discard}
      {...props}
    />
  )
}
