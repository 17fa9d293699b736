import type { ReactNode } from 'react'
import styles from './Lesson.module.css'
import reshaped from './pictures/reshaped.webp'
import transposed from './pictures/transposed.webp'

const INTERLEAVED = 'RGBRGBRGBRGB'
const PLANAR = 'RRRRGGGGBBBB'

/** The mistake that most people come to find. */
export function Lesson(): ReactNode {
  return (
    <section className={styles.lesson} aria-labelledby="lesson">
      <h2 id="lesson">Two ways from HWC to CHW. The shapes agree; one is wrong.</h2>
      <div className={styles.source}>
        <Bytes channels={INTERLEAVED} perGroup={3} />
        <span className="muted">
          <code>x</code> is stored pixel by pixel
        </span>
      </div>
      <div className={styles.fork} />
      <figure data-kind="reinterpret">
        <code>x.reshape(3, H, W)</code>
        <Bytes channels={INTERLEAVED} perGroup={4} />
        <img src={reshaped} alt="Nine small grey copies of a cat" width={336} height={252} draggable={false} />
        <figcaption>
          <b>Reinterprets.</b> The bytes stay, so each “channel” is a mix of all three.
        </figcaption>
      </figure>
      <figure data-kind="reorder">
        <code>x.transpose(2, 0, 1)</code>
        <Bytes channels={PLANAR} perGroup={4} />
        <img src={transposed} alt="The cat, in colour" width={336} height={252} draggable={false} />
        <figcaption>
          <b>Reorders.</b> Every value keeps its meaning, and moves when it is saved.
        </figcaption>
      </figure>
    </section>
  )
}

function Bytes({ channels, perGroup }: { channels: string; perGroup: number }): ReactNode {
  return (
    <div className={styles.bytes} aria-hidden>
      {channels.split('').map((channel, index) => (
        <i key={index} data-channel={channel} data-starts={index > 0 && index % perGroup === 0} />
      ))}
    </div>
  )
}
