import { Fragment, type ReactNode } from 'react'
import { shortLabel } from '../../core/tensor/dim-names.ts'
import { type DType, DTYPE_NAMES, itemSize } from '../../core/tensor/dtype.ts'
import { identity } from '../../core/tensor/permutation.ts'
import { editDim, setDtype, setPermutation, setSkipBytes } from '../../core/recipe/edit.ts'
import { RECIPE_FLAGS, selectionText } from '../../core/recipe/flags.ts'
import { namesOf } from '../../core/recipe/form.ts'
import { parseDtype } from '../../core/recipe/parse-dtype.ts'
import { parseInteger, parseIntegers, parseMixedSelection } from '../../core/recipe/parse.ts'
import { pictureDims } from '../../core/recipe/presets.ts'
import { Select } from '../common/Select.tsx'
import { dimLabel } from './dim-label.ts'
import styles from './editor.module.css'
import { TextField } from './TextField.tsx'
import type { Editor } from './editor.ts'

const BIG_ENDIAN = DTYPE_NAMES.filter((dtype) => itemSize(dtype) > 1).map(
  (dtype) => [`>${dtype}`, `${dtype}, big-endian`] as const,
)

/** The rarer parts of a recipe: selections, the permutation and element types. */
export function MoreEdits({ editor }: { editor: Editor }): ReactNode {
  const { form, apply } = editor
  const channels = pictureDims(form).C

  return (
    <div className={styles.fields}>
      {form.dims.map(({ takes }, dim) => (
        <Fragment key={dim}>
          <span>Take from {shortLabel(namesOf(form), dim)}</span>
          <TextField
            editor={editor}
            label={`Take from ${dimLabel(form, dim)}`}
            placeholder={dim === channels ? 'all, or pick as 2,1,0' : 'all, or crop as 2:30:2'}
            value={takes.map((take) => selectionText({ dim, ...take })).join('; ')}
            edit={(start, text) => {
              const parts = text.split(';').filter((part) => part.trim() !== '')
              return editDim(start, dim, { takes: parts.map(parseMixedSelection) })
            }}
          />
        </Fragment>
      ))}
      <span data-kind="reinterpret">Permutation</span>
      <TextField
        editor={editor}
        label="Permutation"
        title="Logical dimension i is physical dimension permutation[i]. The bytes stay"
        placeholder={`none, or as ${identity(form.dims.length).reverse().join(',')}`}
        value={form.permutation?.join(',') ?? ''}
        edit={(start, text) => setPermutation(start, text.trim() ? parseIntegers(text) : undefined)}
      />
      <span data-kind="reinterpret">Skip bytes</span>
      <TextField
        editor={editor}
        label="Skip bytes"
        title="Leave out so many bytes at the row's start, whatever the dtype"
        placeholder="none, or a header's length"
        value={String(form.skipBytes ?? '')}
        edit={(start, text) => setSkipBytes(start, text.trim() ? parseInteger(text) : 0)}
      />
      <span data-kind="reinterpret">Read bytes as</span>
      <Select
        label="Read bytes as"
        options={[...DTYPE_NAMES, ...BIG_ENDIAN]}
        value={RECIPE_FLAGS['as-dtype'].write(form)[0] ?? form.layout.dtype}
        onChange={(name) => apply((start) => setDtype(start, parseDtype(name)))}
      />
      <span data-kind="reorder">Cast values to</span>
      <Select<DType | ''>
        label="Cast values to"
        options={[['', 'no cast'], ...DTYPE_NAMES]}
        value={form.cast}
        onChange={(cast) => apply((start) => ({ ...start, cast: cast || undefined }))}
      />
    </div>
  )
}
