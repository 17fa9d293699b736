import { RotateCcw } from 'lucide-react'
import type { ReactNode } from 'react'
import { DTYPES } from '../../core/tensor/dtype.ts'
import { wholeRegion } from '../../core/render/draw.ts'
import { shortNumber } from '../../core/render/exact.ts'
import { COLOUR_MAPS, DEFAULT_LOOK, type Look, type Range, RANGE_KINDS } from '../../core/render/look.ts'
import { sceneOf } from '../../core/render/scene.ts'
import { useDataset, useInfo } from '../../state/dataset.ts'
import { setLook, useDisplay, useLook } from '../../state/display.ts'
import { type Shown, useShown } from '../../state/shown.ts'
import { useStatistics } from '../../state/statistics.ts'
import { useNewest } from '../../state/use-newest.ts'
import { Section } from '../common/Section.tsx'
import styles from './DisplayPanel.module.css'
import { Histogram } from './Histogram.tsx'
import { layerOf } from './layer.ts'
import { rampGradient } from './Legend.tsx'
import { Field, NumberField, parseNumber } from './NumberField.tsx'
import { viewFor } from './views.tsx'

export function DisplayPanel(): ReactNode {
  const shown = useShown((state) => state.shown)
  const generation = useDataset((state) => state.generation)
  return shown && <Settings key={`${generation} ${shown.column}`} shown={shown} />
}

function Settings({ shown }: { shown: Shown }): ReactNode {
  const look = useLook(shown.column)
  const { statistics, current } = useStatistics(shown, look)
  const { arrangement } = viewFor(
    useDisplay((state) => state.view),
    sceneOf(shown.plan, look, 'picture'),
    useInfo(),
  )
  const { scene, request } = layerOf({ shown, look, arrangement, statistics })
  // Drawing one pixel tells the ranges that the picture has, whichever view is open.
  const pixel = { ...request, region: wholeRegion({ width: 1, height: 1 }), clearZero: false, withTexts: false }
  const ranges = useNewest('drawPicture', current ? { request: pixel } : null).done?.answer.ranges.slice(0, 3) ?? []
  const drawn: Range =
    ranges.length > 0
      ? [Math.min(...ranges.map(([low]) => low)), Math.max(...ranges.map(([, high]) => high))]
      : look.fixed
  const range = look.range === 'fixed' ? look.fixed : drawn

  const change = (part: Partial<Look>): void => setLook(shown.column, part)
  const fix = (fixed: Range): void => change({ range: 'fixed', fixed })
  const mapped = scene.mode === 'single'
  const measured = ['auto', 'extremes', 'percentile'].includes(look.range)

  const reset = (
    <button
      className="quiet icon"
      aria-label="Default display"
      title="Back to the default display"
      disabled={JSON.stringify(look) === JSON.stringify(DEFAULT_LOOK)}
      onClick={() => change(DEFAULT_LOOK)}
    >
      <RotateCcw />
    </button>
  )
  return (
    <Section title="Display" actions={reset}>
      <div className={styles.plot}>
        {statistics && ranges.length > 0 && (
          <Histogram
            distribution={statistics}
            range={range}
            ramp={rampGradient(mapped ? scene.map : 'grey')}
            whole={DTYPES[shown.plan.output.dtype].kind !== 'float'}
            onChange={fix}
          />
        )}
      </div>
      <div className={styles.fields}>
        <span>Range</span>
        <Choice
          label="Range"
          choices={RANGE_KINDS}
          value={look.range}
          onChange={(kind) => (kind === 'fixed' ? fix(range) : change({ range: kind }))}
        />
        <NumberField
          label="Low end"
          value={range[0]}
          text={shortNumber(range[0])}
          accepts={(low) => low < range[1]}
          onChange={(low) => fix([low, range[1]])}
        />
        <NumberField
          label="High end"
          value={range[1]}
          text={shortNumber(range[1])}
          accepts={(high) => high > range[0]}
          onChange={(high) => fix([range[0], high])}
        />
        {look.range === 'percentile' && (
          <label className={styles.wide}>
            <span>Clip %</span>
            <NumberField
              label="Clip % at each end"
              value={look.percent}
              accepts={(percent) => percent >= 0 && percent <= 49}
              onChange={(percent) => change({ percent })}
            />
          </label>
        )}
        {look.range === 'typed' && (
          <>
            <List label="Mean" values={look.mean} above={-Infinity} onChange={(mean) => change({ mean })} />
            <List label="Deviation" values={look.deviation} above={0} onChange={(deviation) => change({ deviation })} />
          </>
        )}
        <span>Colours</span>
        <Choice
          label="Colour map"
          choices={COLOUR_MAPS}
          value={scene.map}
          onChange={(map) => change({ map, alone: look.alone || !mapped })}
        />
        <span className={styles.second}>No data</span>
        <Field
          label="No data"
          placeholder="none"
          text={String(look.noData ?? '')}
          parse={(text) => (text.trim() === '' ? null : parseNumber(text))}
          onChange={(noData) => change({ noData })}
        />
      </div>
      <div className={styles.switches}>
        <label title="Each channel, slice and tile gets a range of its own">
          <input
            type="checkbox"
            disabled={!measured}
            checked={measured && look.perSlice}
            onChange={({ target }) => change({ perSlice: target.checked })}
          />
          Range for each slice
        </label>
        <label>
          <input
            type="checkbox"
            checked={look.markClipped}
            onChange={({ target }) => change({ markClipped: target.checked })}
          />
          Mark clipped values
        </label>
      </div>
    </Section>
  )
}

function Choice<Key extends string>(props: {
  label: string
  choices: Record<Key, string>
  value: Key
  onChange: (key: Key) => void
}): ReactNode {
  return (
    <select aria-label={props.label} value={props.value} onChange={({ target }) => props.onChange(target.value as Key)}>
      {Object.entries<string>(props.choices).map(([key, text]) => (
        <option key={key} value={key}>
          {text}
        </option>
      ))}
    </select>
  )
}

/** One number for all channels or one for each, as Python prints them or bare. */
function List({
  label,
  values,
  above,
  onChange,
}: {
  label: string
  values: number[]
  above: number
  onChange: (values: number[]) => void
}): ReactNode {
  const parse = (text: string): number[] | undefined => {
    const numbers = text.match(/[^\s,()[\]]+/g)?.map((part) => parseNumber(part) ?? NaN)
    return numbers?.every((number) => number > above) ? numbers : undefined
  }
  return (
    <label className={styles.wide}>
      <span>{label}</span>
      <Field label={label} text={values.join(', ')} parse={parse} onChange={onChange} />
    </label>
  )
}
