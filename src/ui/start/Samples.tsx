import type { ReactNode } from 'react'
import { useApp } from '../../state/hooks/app.ts'
import channelsLast from './pictures/channels-last.webp'
import photos from './pictures/photos.webp'
import ported from './pictures/ported.webp'
import reshaped from './pictures/reshaped.webp'
import variableShapes from './pictures/variable-shapes.webp'
import styles from './StartPage.module.css'

interface Sample {
  verb: 'See' | 'Check' | 'Repair' | 'Compare'
  /** In public/samples, where scripts/make-samples.py writes it. */
  file: string
  /** As in an address. */
  view?: Record<string, string>
  picture: string
  title: string
  text: string
}

const SAMPLES: Sample[] = [
  {
    verb: 'See',
    file: 'variable-shapes.arrow',
    picture: variableShapes,
    title: 'Variable shapes',
    text: 'Pictures of several sizes, each with its mask.',
  },
  {
    verb: 'See',
    file: 'channels-last.parquet',
    picture: channelsLast,
    title: 'Channels-last',
    text: 'Stored as HWC, and read as CHW.',
  },
  {
    verb: 'Check',
    file: 'photos',
    view: { overview: '1' },
    picture: photos,
    title: 'Three hidden faults',
    text: 'Two splits that load without an error.',
  },
  {
    verb: 'Repair',
    file: 'reshaped.parquet',
    picture: reshaped,
    title: 'Reshaped by mistake',
    text: 'HWC bytes under a CHW shape.',
  },
  {
    verb: 'Compare',
    file: 'channels-last.parquet',
    view: { 'with-sample': 'ported.parquet' },
    picture: ported,
    title: 'Before and after a port',
    text: 'Are these two files the same data?',
  },
]

export function Samples(): ReactNode {
  const { openLink } = useApp().opening
  return (
    <section className={styles.samples} aria-labelledby="samples">
      <h2 id="samples">Or try a sample</h2>
      {SAMPLES.map(({ verb, file, view, picture, title, text }) => (
        <button key={title} onClick={() => openLink(['sample', file], view && new URLSearchParams(view))}>
          <img src={picture} alt="" width={192} height={144} draggable={false} />
          <span className={styles.verb}>{verb}</span>
          <span>
            <b>{title}</b> <span className="muted">{text}</span>
          </span>
        </button>
      ))}
    </section>
  )
}
