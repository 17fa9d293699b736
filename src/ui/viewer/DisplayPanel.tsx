import { RotateCcw } from 'lucide-react'
import type { ReactNode } from 'react'
import { DTYPES } from '../../core/tensor/dtype.ts'
import { wholeRegion } from '../../core/render/draw.ts'
import { numberWithin } from '../../core/render/exact.ts'
import { COLOUR_MAPS, DEFAULT_LOOK, type Look, type Range, RANGE_KINDS } from '../../core/render/look.ts'
import { sceneOf } from '../../core/render/scene.ts'
import type { Shown } from '../../state/dataset/shown.ts'
import { useDataset, useDisplay, useInfo, useLook, useShown } from '../../state/hooks/dataset.ts'
import { useNewest } from '../../state/hooks/use-newest.ts'
import { useStatistics } from '../../state/hooks/use-statistics.ts'
import { Checkbox } from '../common/Checkbox.tsx'
import { IconButton } from '../common/IconButton.tsx'
import { Section } from '../common/Section.tsx'
import { Select } from '../common/Select.tsx'
import { BakeButtons } from '../layout/BakeButtons.tsx'
import styles from './DisplayPanel.module.css'
import { Histogram } from './Histogram.tsx'
import { layerOf } from './layer.ts'
import { rampGradient } from './Legend.tsx'
import { LookField, NumberField, parseNumber } from './LookField.tsx'
import { viewFor } from './views.tsx'

export function DisplayPanel(): ReactNode {
  const shown = useShown((state) => state.shown)
  if (shown) return <Settings key={shown.column} shown={shown} />
  return (
    <Section title="Display">
      <p className="muted">There are no values to show.</p>
    </Section>
  )
}

function Settings({ shown }: { shown: Shown }): ReactNode {
  const { column } = shown
  const { setLook } = useDataset().display
  const look = useLook(column)
  const { statistics, current } = useStatistics(shown, look)
  const { arrangement } = viewFor(
    useDisplay((state) => state.view),
    sceneOf(shown.plan, look, 'picture'),
    useInfo(),
  )
  const { scene, request } = layerOf({ shown, look, arrangement, statistics })
  // Drawing one pixel tells the ranges that the picture has, whichever view is open.
  const pixel = { ...request, region: wholeRegion({ width: 1, height: 1 }) }
  const ranges = useNewest('drawPicture', current ? { request: pixel } : null).done?.answer.ranges.slice(0, 3) ?? []
  const drawn: Range =
    ranges.length > 0
      ? [Math.min(...ranges.map(([low]) => low)), Math.max(...ranges.map(([, high]) => high))]
      : look.fixed
  const range = look.range === 'fixed' ? look.fixed : drawn
  const isFloat = DTYPES[shown.plan.output.dtype].kind === 'float'

  const change = (part: Partial<Look>): void => setLook(column, part)
  const fix = (fixed: Range): void => change({ range: 'fixed', fixed })
  const mapped = scene.mode === 'single'
  const measured = ['auto', 'extremes', 'percentile'].includes(look.range)

  const usual = { ...DEFAULT_LOOK, at: look.at }
  const reset = (
    <IconButton
      Icon={RotateCcw}
      label="Default display"
      title="Back to the default display"
      disabled={JSON.stringify(look) === JSON.stringify(usual)}
      onClick={() => change(usual)}
    />
  )
  return (
    <Section title="Display" actions={reset}>
      <div className={styles.plot}>
        {statistics && ranges.length > 0 && (
          <Histogram
            distribution={statistics}
            range={range}
            ramp={rampGradient(mapped ? scene.map : 'grey')}
            whole={!isFloat}
            onChange={fix}
          />
        )}
      </div>
      <div className={styles.fields} data-long={isFloat}>
        <span>Range</span>
        <Select
          label="Range"
          options={RANGE_KINDS}
          value={look.range}
          onChange={(kind) => (kind === 'fixed' ? fix(range) : change({ range: kind }))}
        />
        {['Low end', 'High end'].map((label, end) => (
          <NumberField
            key={label}
            column={column}
            label={label}
            value={range[end]}
            text={numberWithin(range[end], range)}
            expects="a number"
            change={(value) => withEnd(range, end, value)}
          />
        ))}
        {look.range === 'percentile' && (
          <label className={styles.wide}>
            <span>Clip %</span>
            <NumberField
              label="Clip % at each end"
              value={look.percent}
              column={column}
              expects="a number from 0 to 49"
              change={(percent) => percent >= 0 && percent <= 49 && { percent }}
            />
          </label>
        )}
        {look.range === 'typed' && (
          <>
            <List column={column} label="Mean" name="mean" above={-Infinity} />
            <List column={column} label="Deviation" name="deviation" above={0} />
          </>
        )}
        <span>Colours</span>
        <Select
          label="Colour map"
          options={COLOUR_MAPS}
          value={scene.map}
          onChange={(map) => change({ map, alone: look.alone || !mapped })}
        />
        <span className={styles.second}>No data</span>
        <LookField
          column={column}
          label="No data"
          placeholder="none"
          text={String(look.noData ?? '')}
          expects="a number, or nothing"
          change={(text) =>
            (text.trim() === '' || parseNumber(text) !== undefined) && { noData: parseNumber(text) ?? null }
          }
        />
      </div>
      <BakeButtons shown={shown} />
      <div className={styles.switches}>
        {measured && (
          <Checkbox
            title="Each channel, slice and tile gets a range of its own"
            checked={look.perSlice}
            onChange={(perSlice) => change({ perSlice })}
          >
            Range for each slice
          </Checkbox>
        )}
        <Checkbox checked={look.markClipped} onChange={(markClipped) => change({ markClipped })}>
          Mark clipped values
        </Checkbox>
      </div>
    </Section>
  )
}

/** An end that passes the other takes it along, so that the two can be typed in either order. */
function withEnd([low, high]: Range, end: number, value: number): Partial<Look> | false {
  const width = high - low
  const fixed: Range =
    end === 0 ? [value, value < high ? high : value + width] : [value > low ? low : value - width, value]
  return fixed.every(Number.isFinite) && fixed[0] < fixed[1] && { range: 'fixed', fixed }
}

interface ListProps {
  column: string
  label: string
  name: 'mean' | 'deviation'
  above: number
}

/** One number for all channels or one for each, as Python prints them or bare. */
function List({ column, label, name, above }: ListProps): ReactNode {
  const values = useLook(column)[name]
  const change = (text: string): Partial<Look> | false => {
    const numbers = text.match(/[^\s,()[\]]+/g)?.map((part) => parseNumber(part) ?? NaN)
    return Boolean(numbers?.every((number) => number > above)) && { [name]: numbers }
  }
  const expects = `one number${above === 0 ? ' above 0' : ''}, or one for each channel`
  return (
    <label className={styles.wide}>
      <span>{label}</span>
      <LookField column={column} label={label} text={values.join(', ')} expects={expects} change={change} />
    </label>
  )
}
