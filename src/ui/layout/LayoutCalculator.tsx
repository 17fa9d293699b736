import { type ClipboardEvent, type ReactNode, useState } from 'react'
import { messageOf } from '../../core/errors.ts'
import type { Strided } from '../../core/memory/format.ts'
import type { Role } from '../../core/memory/console-text.ts'
import { ITEM_SIZES, possibleItemSizes, readPrinted, typedLayout } from '../../core/memory/printed-layout.ts'
import { parseIntegers } from '../../core/recipe/parse.ts'
import { formatTuple } from '../../core/text/format.ts'
import { extent, makeView } from '../../core/tensor/view.ts'
import { Field } from '../common/Field.tsx'
import { Notice } from '../common/Notice.tsx'
import { Select } from '../common/Select.tsx'
import { Overview } from '../memory/Overview.tsx'
import { paletteFor } from '../memory/palette.ts'
import styles from './LayoutCalculator.module.css'
import { MemoryFormat } from './MemoryFormat.tsx'

interface Typed {
  shape: string
  strides: string
  /** 1 where the strides count elements. */
  itemSize: number
  /** The item sizes to choose from, where a paste did not say. No verdict is given until then. */
  undecided?: number[]
}

const unitLabel = (size: number): string =>
  size === 1 ? 'elements (PyTorch), or single bytes' : `bytes, ${size} an element (numpy)`

const EXAMPLES: Record<string, [shape: string, strides: string]> = {
  Contiguous: ['2, 3, 5, 7', '105, 35, 7, 1'],
  'Channels-last': ['2, 3, 5, 7', '105, 1, 21, 3'],
  Cropped: ['2, 3, 5, 4', '105, 1, 21, 3'],
  'One channel': ['2, 1, 5, 7', '35, 35, 7, 1'],
  Broadcast: ['2, 3, 5, 7', '35, 0, 7, 1'],
  '3-D': ['2, 3, 2, 4, 4', '96, 1, 48, 12, 3'],
}

const example = (name: string): Typed => ({
  shape: EXAMPLES[name][0],
  strides: EXAMPLES[name][1],
  itemSize: 1,
  undecided: undefined,
})

function read({ shape, strides, itemSize }: Typed): Strided {
  return typedLayout(parseIntegers(shape), strides.trim() ? parseIntegers(strides) : null, itemSize)
}

/** The verdicts and the memory strip for a typed shape and strides, with no file. */
export default function LayoutCalculator(): ReactNode {
  const [state, setState] = useState(() => {
    const typed = example('Channels-last')
    return { typed, tensor: read(typed), error: null as string | null }
  })
  const { typed, tensor, error } = state

  const change = (part: Partial<Typed>): void => {
    const next = { ...typed, ...part }
    try {
      setState({ typed: next, tensor: read(next), error: null })
    } catch (problem) {
      setState({ typed: next, tensor, error: messageOf(problem) })
    }
  }

  const paste = (event: ClipboardEvent, field: Role): void => {
    try {
      const printed = readPrinted(event.clipboardData.getData('text'), field)
      if (!printed) return
      event.preventDefault()
      // numpy's interface says `None` for row-major strides; any other shape leaves those that are there.
      if (!printed.strides && printed.unit !== 'bytes') return change({ shape: printed.shape!.join(', ') })
      const sizes = possibleItemSizes(printed)
      change({
        shape: printed.shape?.join(', ') ?? typed.shape,
        strides: printed.strides?.join(', ') ?? '',
        itemSize: sizes[0],
        undecided: sizes.length > 1 ? sizes : undefined,
      })
    } catch (problem) {
      event.preventDefault()
      setState({ ...state, error: messageOf(problem) })
    }
  }

  const countIn = (itemSize: number): void => change({ itemSize, undecided: undefined })

  const view = makeView('uint8', tensor.shape, tensor.strides)
  const { first, last } = extent(view) ?? { first: 0, last: -1 }
  const dim = tensor.shape.length > 2 ? 1 : 0

  return (
    <>
      <p className="muted">
        Type a shape and strides, batch dimension first, or paste the output of <code>print(x.shape, x.stride())</code>{' '}
        or <code>print(x.shape, x.strides)</code>.
      </p>
      <div className={styles.fields}>
        <label>
          Shape
          <Field
            label="Shape"
            value={typed.shape}
            onPaste={(event) => paste(event, 'shape')}
            onPreview={(shape) => change({ shape })}
          />
        </label>
        <label>
          Strides
          <Field
            label="Strides"
            placeholder="row-major"
            value={typed.strides}
            onPaste={(event) => paste(event, 'strides')}
            onPreview={(strides) => change({ strides })}
          />
        </label>
        <label>
          Counted in
          <Select
            options={[...new Set([...ITEM_SIZES, typed.itemSize])].map((size) => [size, unitLabel(size)] as const)}
            value={typed.undecided ? null : typed.itemSize}
            placeholder="choose…"
            onChange={countIn}
          />
        </label>
      </div>
      <div className={styles.examples} role="group" aria-label="Examples">
        <span className="muted">Try</span>
        {Object.keys(EXAMPLES).map((name) => (
          <button
            key={name}
            aria-pressed={JSON.stringify(example(name)) === JSON.stringify(typed)}
            onClick={() => change(example(name))}
          >
            {name}
          </button>
        ))}
      </div>
      {error && (
        <Notice tone="error">
          {error}.{!typed.undecided && ' Below is the last layout that could be read.'}
        </Notice>
      )}
      {typed.undecided && (
        <Notice tone="info">
          The verdicts depend on what these strides count, and the text does not say.
          <div className={styles.examples} role="group" aria-label="What the strides count">
            {typed.undecided.map((size) => (
              <button key={size} onClick={() => countIn(size)}>
                {unitLabel(size)}
              </button>
            ))}
          </div>
        </Notice>
      )}
      {!typed.undecided && last >= first && tensor.shape.length > 0 && (
        <figure className={styles.strip}>
          <figcaption className="muted">
            Memory with strides <code>{formatTuple(tensor.strides)}</code> in elements, coloured by dimension {dim}
          </figcaption>
          <Overview
            view={{ ...view, offset: -first }}
            elements={last - first + 1}
            dim={dim}
            palette={paletteFor(tensor.shape[dim], dim === 1)}
          />
        </figure>
      )}
      {!typed.undecided && <MemoryFormat tensor={tensor} />}
    </>
  )
}
