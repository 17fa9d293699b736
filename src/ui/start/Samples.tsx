import type { ReactNode } from 'react'
import { useApp } from '../../state/hooks/app.ts'
import channelsLast from './pictures/channels-last.webp'
import ported from './pictures/ported.webp'
import reshaped from './pictures/reshaped.webp'
import variableShapes from './pictures/variable-shapes.webp'
import styles from './StartPage.module.css'

/** The files are in public/samples, and scripts/make-samples.py writes them. */
const SAMPLES = [
  {
    file: 'reshaped.parquet',
    picture: reshaped,
    title: 'Reshaped by mistake',
    text: 'HWC bytes under a CHW shape. Find the fault and repair it.',
  },
  {
    file: 'channels-last.parquet',
    picture: channelsLast,
    title: 'Channels-last',
    text: 'Stored as HWC, and read as CHW through a permutation.',
  },
  {
    file: 'variable-shapes.arrow',
    picture: variableShapes,
    title: 'Variable shapes',
    text: 'Pictures of several sizes, each with its mask.',
  },
  {
    file: 'channels-last.parquet',
    other: 'ported.parquet',
    picture: ported,
    title: 'Before and after a port',
    text: 'Is it the same data? Find the recipe between two files.',
  },
]

export function Samples(): ReactNode {
  const { openLink } = useApp().opening
  return (
    <section className={styles.samples} aria-labelledby="samples">
      <h2 id="samples">Or try a sample</h2>
      {SAMPLES.map(({ file, other, picture, title, text }) => (
        <button
          key={title}
          onClick={() => openLink(['sample', file], other ? new URLSearchParams({ 'with-sample': other }) : undefined)}
        >
          <img src={picture} alt="" width={96} height={72} draggable={false} />
          <span>
            <b>{title}</b> <span className="muted">{text}</span>
          </span>
        </button>
      ))}
    </section>
  )
}
