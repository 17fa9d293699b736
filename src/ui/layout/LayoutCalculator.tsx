import { type ClipboardEvent, type ReactNode, useState } from 'react'
import { messageOf } from '../../core/errors.ts'
import type { Strided } from '../../core/memory/format.ts'
import { guessItemSize, parsePrintedLayout, typedLayout } from '../../core/memory/printed-layout.ts'
import { parseIntegers } from '../../core/recipe/parse.ts'
import { formatTuple } from '../../core/text/format.ts'
import { extent, makeView } from '../../core/tensor/view.ts'
import { Notice } from '../common/Notice.tsx'
import { Overview } from '../memory/Overview.tsx'
import { paletteFor } from '../memory/palette.ts'
import styles from './LayoutCalculator.module.css'
import { MemoryFormat } from './MemoryFormat.tsx'

interface Typed {
  shape: string
  strides: string
  /** 1 where the strides count elements. */
  itemSize: number
}

const EXAMPLES: Record<string, [shape: string, strides: string]> = {
  Contiguous: ['2, 3, 5, 7', '105, 35, 7, 1'],
  'Channels-last': ['2, 3, 5, 7', '105, 1, 21, 3'],
  Cropped: ['2, 3, 5, 4', '105, 1, 21, 3'],
  'One channel': ['2, 1, 5, 7', '35, 35, 7, 1'],
  Broadcast: ['2, 3, 5, 7', '35, 0, 7, 1'],
  '3-D': ['2, 3, 2, 4, 4', '96, 1, 48, 12, 3'],
}

const example = (name: string): Typed => ({ shape: EXAMPLES[name][0], strides: EXAMPLES[name][1], itemSize: 1 })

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

  const paste = (event: ClipboardEvent): void => {
    try {
      const printed = parsePrintedLayout(event.clipboardData.getData('text'))
      if (!printed) return
      event.preventDefault()
      change({
        shape: printed.shape.join(', '),
        strides: printed.strides?.join(', ') ?? '',
        itemSize: guessItemSize(printed),
      })
    } catch (problem) {
      setState({ ...state, error: messageOf(problem) })
    }
  }

  const view = makeView('uint8', tensor.shape, tensor.strides)
  const { first, last } = extent(view) ?? { first: 0, last: -1 }
  const dim = tensor.shape.length > 2 ? 1 : 0

  return (
    <>
      <p className="muted">
        Type a shape and strides, batch dimension first, or paste the output of <code>print(x.shape, x.stride())</code>{' '}
        or <code>print(x.shape, x.strides)</code>.
      </p>
      <div className={styles.fields} onPaste={paste}>
        <label>
          Shape
          <input spellCheck={false} value={typed.shape} onChange={(event) => change({ shape: event.target.value })} />
        </label>
        <label>
          Strides
          <input
            spellCheck={false}
            placeholder="row-major"
            value={typed.strides}
            onChange={(event) => change({ strides: event.target.value })}
          />
        </label>
        <label>
          Counted in
          <select value={typed.itemSize} onChange={(event) => change({ itemSize: Number(event.target.value) })}>
            <option value={1}>elements (PyTorch)</option>
            {[2, 4, 8].map((size) => (
              <option key={size} value={size}>
                bytes, {size} an element (numpy)
              </option>
            ))}
          </select>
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
      {error && <Notice tone="error">{error}. Below is the last layout that could be read.</Notice>}
      {last >= first && tensor.shape.length > 0 && (
        <figure className={styles.strip}>
          <figcaption className="muted">
            Memory with strides <code>{formatTuple(tensor.strides)}</code> in elements, coloured by dimension {dim}
          </figcaption>
          <Overview
            view={{ ...view, offset: -first }}
            elements={last - first + 1}
            dim={dim}
            palette={paletteFor(tensor.shape[dim], dim === 1)}
            slots={210}
          />
        </figure>
      )}
      <MemoryFormat tensor={tensor} />
    </>
  )
}
