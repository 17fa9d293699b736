import { MoveHorizontal, Plus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { itemSize } from '../../core/tensor/dtype.ts'
import { isIdentity } from '../../core/tensor/permutation.ts'
import { addDim, byteOffsetOf, setByteOffset, setOffset, shrinkToFit } from '../../core/recipe/edit.ts'
import { namesOf, sourceOf } from '../../core/recipe/form.ts'
import { followerOf, type Preset, presetOrder, reinterpretAs } from '../../core/recipe/presets.ts'
import { usePreference } from '../../state/hooks/app.ts'
import { IconButton } from '../common/IconButton.tsx'
import { Select } from '../common/Select.tsx'
import { DimRow } from './DimRow.tsx'
import { Divisors } from './Divisors.tsx'
import { EditCard } from './EditCard.tsx'
import styles from './editor.module.css'
import { Problem } from './Problem.tsx'
import { ScrubField } from './ScrubField.tsx'
import { ShapeField } from './ShapeField.tsx'
import type { Editor } from './editor.ts'

const HINTS: Record<Preset, string> = {
  HWC: "Read the bytes as interleaved: each pixel's channels together. Like reshape, it changes the picture",
  CHW: 'Read the bytes as planar: one whole channel after another. Like reshape, it changes the picture',
}

export function Reinterpret({ editor }: { editor: Editor }): ReactNode {
  const { form, apply } = editor
  const [strideUnit, setStrideUnit] = usePreference('strideUnit')
  const [sizedDim, setSizedDim] = useState(Infinity)
  const unit = strideUnit === 'bytes' ? itemSize(sourceOf(form).dtype) : 1
  const offset = strideUnit === 'bytes' ? byteOffsetOf(form) : (form.offset ?? 0)
  const withOffset = strideUnit === 'bytes' ? setByteOffset : setOffset

  return (
    <EditCard
      kind="reinterpret"
      preset={(preset) => ({
        pressed: namesOf(form) !== null && isIdentity(presetOrder(form, preset) ?? [-1]),
        title: HINTS[preset],
        onClick: () => apply((start) => reinterpretAs(start, preset)),
      })}
    >
      <table className={styles.dims} aria-label="Dimensions in stored order">
        <thead>
          <tr>
            <th>Name</th>
            <th>
              Size <MoveHorizontal />
            </th>
            <th>
              Stride <MoveHorizontal />
            </th>
            <th>Role</th>
            <th>Flip</th>
            <td>
              <IconButton Icon={Plus} label="Add a dimension" onClick={() => apply(addDim)} />
            </td>
          </tr>
        </thead>
        <tbody>
          {form.dims.map((_, dim) => (
            <DimRow key={dim} editor={editor} dim={dim} unit={unit} onSize={() => setSizedDim(dim)} />
          ))}
          <tr>
            <th scope="row" colSpan={2}>
              Offset
            </th>
            <td>
              <ScrubField
                editor={editor}
                label="Offset"
                value={offset}
                step={unit}
                least={0}
                derived={offset === 0}
                type={withOffset}
                scrub={(start, value) => shrinkToFit(withOffset(start, value), followerOf(start, null))}
              />
            </td>
            <td colSpan={3}>
              <Select
                label="Unit of strides and offset"
                title="PyTorch counts strides in elements, and numpy in bytes"
                options={{ elements: 'in elements', bytes: 'in bytes' }}
                value={strideUnit}
                onChange={setStrideUnit}
              />
            </td>
          </tr>
        </tbody>
      </table>
      <ShapeField editor={editor} />
      {sizedDim < form.dims.length && form.dims.length > 1 && <Divisors editor={editor} dim={sizedDim} />}
      <Problem editor={editor} />
    </EditCard>
  )
}
