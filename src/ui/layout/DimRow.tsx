import { ArrowDownUp, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { stridesFromBytes } from '../../core/memory/printed-layout.ts'
import { editDim, removeDim, scrubSize, setSize, setStrides, shrinkToFit } from '../../core/recipe/edit.ts'
import type { Form } from '../../core/recipe/form.ts'
import { followerOf } from '../../core/recipe/presets.ts'
import { ROLE_LABELS } from '../../core/render/roles.ts'
import { rowMajorStrides } from '../../core/tensor/view.ts'
import { useDataset, useEdits, useRoles, useShown, useTarget } from '../../state/hooks/dataset.ts'
import { IconButton } from '../common/IconButton.tsx'
import { Select } from '../common/Select.tsx'
import { dimLabel } from './dim-label.ts'
import { ScrubField } from './ScrubField.tsx'
import { TextField } from './TextField.tsx'
import type { Editor } from './editor.ts'

interface DimRowProps {
  editor: Editor
  dim: number
  /** What a stride of one element is shown as. */
  unit: number
  onSize: () => void
}

export function DimRow({ editor, dim, unit, onSize }: DimRowProps): ReactNode {
  const { form, sizes, plan, apply } = editor
  const { setRole } = useDataset().display
  const shown = useShown((state) => state.shown)
  const isPreviewingFix = useEdits(({ preview }) => preview?.of === 'fix')
  const { roles } = useRoles()
  const [{ name, size, flip }, label] = [form.dims[dim], dimLabel(form, dim)]
  // Roles belong to the picture. A rule's dimensions are the picture's only while it moves none.
  const isRule = useTarget(({ rows }) => rows !== null)
  const axes = isRule ? (form.to || form.permutation ? null : shown?.plan.axes) : plan?.axes
  const logical = !isPreviewingFix && axes?.length === form.dims.length ? axes.indexOf(dim) : -1
  const strides = form.strides ?? rowMajorStrides(sizes)
  const withStride = (start: Form, stride: number): Form =>
    setStrides(start, strides.with(dim, stridesFromBytes([stride], unit)[0]))

  return (
    <tr>
      <td>
        <TextField
          editor={editor}
          label={`Name of dimension ${dim}`}
          value={name}
          placeholder={`d${dim}`}
          title={name}
          edit={(start, text) => editDim(start, dim, { name: text.trim() })}
        />
      </td>
      <td>
        <ScrubField
          editor={editor}
          label={`Size of ${label}`}
          value={sizes[dim]}
          least={1}
          derived={size === -1}
          type={(start, value) => setSize(start, dim, value)}
          scrub={(start, value) => scrubSize(start, dim, value, followerOf(start, dim))}
          onTouch={onSize}
        />
      </td>
      <td>
        <ScrubField
          editor={editor}
          label={`Stride of ${label}`}
          value={(strides[dim] ?? 0) * unit}
          step={unit}
          derived={!form.strides}
          type={withStride}
          scrub={(start, value) => shrinkToFit(withStride(start, value), followerOf(start, null))}
        />
      </td>
      <td>
        <Select
          label={`Role of ${label}`}
          options={ROLE_LABELS}
          value={roles[logical]}
          disabled={!roles[logical] || roles.length < 2}
          onChange={(role) => setRole(shown!, logical, role)}
        />
      </td>
      <td>
        <IconButton
          Icon={ArrowDownUp}
          label={`Flip ${label}`}
          title={`Reverse ${label}`}
          aria-pressed={flip}
          onClick={() => apply((start) => editDim(start, dim, { flip: !flip }))}
        />
      </td>
      <td>
        <IconButton
          Icon={X}
          label={`Remove ${label}`}
          title={form.strides ? `Remove ${label}` : `Merge ${label} into its neighbour`}
          onClick={() => apply((start) => removeDim(start, dim))}
        />
      </td>
    </tr>
  )
}
