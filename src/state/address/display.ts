import * as v from 'valibot'
import { UserError } from '../../core/errors.ts'
import {
  ANNOTATION_KINDS,
  BOX_FORMATS,
  COLOUR_MAPS,
  COLOUR_MODES,
  DEFAULT_LOOK,
  RANGE_KINDS,
  UNITS,
} from '../../core/render/look.ts'
import { ROLE_LABELS } from '../../core/render/roles.ts'
import { DEFAULT_DISPLAY, type Display } from '../dataset/display.ts'

const LOOK = 'look.'

const keyOf = <Table extends object>(table: Table) => v.picklist(Object.keys(table) as (keyof Table & string)[])
const between = (min: number, max: number) => v.pipe(v.number(), v.minValue(min), v.maxValue(max))
const finite = between(-Number.MAX_VALUE, Number.MAX_VALUE)
const indices = v.array(v.pipe(v.number(), v.safeInteger()))

const lookSchema = v.partial(
  v.object({
    roles: v.object({ roles: v.array(keyOf(ROLE_LABELS)), names: v.nullable(v.array(v.string())) }),
    at: indices,
    mode: keyOf(COLOUR_MODES),
    alone: v.boolean(),
    bands: v.pipe(indices, v.length(3)),
    map: keyOf(COLOUR_MAPS),
    range: keyOf(RANGE_KINDS),
    fixed: v.pipe(
      v.strictTuple([finite, finite]),
      v.check(([low, high]) => low < high),
    ),
    percent: between(0, 49),
    mean: v.pipe(v.array(finite), v.nonEmpty()),
    deviation: v.pipe(v.array(between(Number.MIN_VALUE, Number.MAX_VALUE)), v.nonEmpty()),
    perSlice: v.boolean(),
    noData: finite,
    markClipped: v.boolean(),
    drawAs: keyOf(ANNOTATION_KINDS),
    outline: v.boolean(),
    hidden: indices,
    threshold: between(0, 1),
    heat: v.pipe(v.number(), v.safeInteger(), v.minValue(-1)),
    boxFormat: keyOf(BOX_FORMATS),
    units: keyOf(UNITS),
  }),
)
const cameraSchema = v.partial(v.object({ zoom: between(1e-3, 1e9), x: between(0, 1), y: between(0, 1) }))
const comparisonSchema = v.partial(v.object({ column: v.string(), overlay: v.boolean(), opacity: between(0, 1) }))

function writeChanges<Settings extends object>(
  params: URLSearchParams,
  name: string,
  settings: Settings,
  usual: Settings,
): void {
  const differs = ([key, value]: [string, unknown]): boolean =>
    JSON.stringify(value) !== JSON.stringify(usual[key as keyof Settings])
  const changes = Object.entries(settings).filter(differs)
  if (changes.length > 0) params.set(name, JSON.stringify(Object.fromEntries(changes)))
}

function readChanges<Changes>(
  params: URLSearchParams,
  name: string,
  schema: v.GenericSchema<unknown, Changes>,
): Changes {
  const result = v.safeParse(v.pipe(v.string(), v.parseJson(), schema), params.get(name) ?? '{}')
  if (!result.success) throw new UserError(`The display setting "${name}" is not valid`)
  return result.output
}

export function writeDisplay(params: URLSearchParams, { view, camera, comparison, looks, caption }: Display): void {
  if (view) params.set('view', view)
  if (caption !== null) params.set('caption', caption)
  writeChanges(params, 'camera', camera, DEFAULT_DISPLAY.camera)
  writeChanges(params, 'compare', comparison, DEFAULT_DISPLAY.comparison)
  for (const [column, look] of looks) writeChanges(params, LOOK + column, look, DEFAULT_LOOK)
}

export function readDisplay(params: URLSearchParams): Display {
  const names = [...params.keys()].filter((name) => name.startsWith(LOOK))
  return {
    view: params.get('view'),
    caption: params.get('caption'),
    camera: { ...DEFAULT_DISPLAY.camera, ...readChanges(params, 'camera', cameraSchema) },
    comparison: { ...DEFAULT_DISPLAY.comparison, ...readChanges(params, 'compare', comparisonSchema) },
    looks: new Map(
      names.map((name) => [name.slice(LOOK.length), { ...DEFAULT_LOOK, ...readChanges(params, name, lookSchema) }]),
    ),
  }
}
